// Properties' values as JSON, and back. Where a schema says that a value is a reference it is a bare id. Free data has no
// schema, so there a reference, a typed array and a number that JSON lacks are objects with a key that starts with `$`.
import { type Property, parseColor } from '@tickwork/scene';
import { type Fields, isFields, isList, mapFields } from './format.js';

const ARRAYS = [
  Float32Array,
  Float64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Uint8Array,
  Uint8ClampedArray,
  Uint16Array,
  Uint32Array,
];
const ODD_NUMBERS: readonly unknown[] = ['Infinity', '-Infinity', 'NaN'];
/** As deep as the asset manager reads by default, with room for the entry around it. */
const DEEPEST = 120;

type Compound = Property & { item?: Property; fields?: Record<string, Property> };

/** What is inside a list, a dictionary or a record. */
export function innerOf(property: Compound | undefined, key: string): Property | undefined {
  return property?.item ?? (property?.fields && Object.hasOwn(property.fields, key) ? property.fields[key] : undefined);
}

/** Thrown for a value that no file can hold. Its message says what the value is. */
export class Unsavable extends Error {}

/** `refer` gives what stands for an object's id. Without a `property` the value is free data. */
export function encode(
  value: unknown,
  property: Property | undefined,
  refer: (target: object) => unknown,
  outer: unknown[] = [],
): unknown {
  if (value === null || value === undefined) return null;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') {
    return Number.isFinite(value) ? value : property?.type === 'number' ? String(value) : { $number: String(value) };
  }
  if (typeof value !== 'object') throw new Unsavable(`is or has a ${typeof value}`);
  if (property?.type === 'reference') return refer(value);
  if (property?.type === 'color') return encodeColor(Array.from(value as number[]));
  if (outer.includes(value) || outer.length > DEEPEST) throw new Unsavable('contains itself, or is nested too deep');

  const path = [...outer, value];
  const inner = (item: unknown, key = ''): unknown => encode(item, innerOf(property, key), refer, path);
  if (isList(value)) {
    const type = ARRAYS.find((each) => value instanceof each);
    const items = Array.from(value, (item) => inner(type === Float32Array ? shortestFloat(item as number) : item));
    return type && property?.type !== 'list' && property?.type !== 'vector'
      ? { $array: type.name, values: items }
      : items;
  }
  if (!isFields(value)) return { $ref: refer(value) };
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key.replace(/^\$/, '$$$$'), inner(item, key)]));
}

/** `find` gives the object that has an id. A value of the wrong kind is left for its property to refuse. */
export function decode(json: unknown, property: Property | undefined, find: (id: string) => object): unknown {
  if (typeof json === 'string') {
    if (property?.type === 'reference') return find(json);
    return property?.type === 'number' && ODD_NUMBERS.includes(json) ? Number(json) : json;
  }
  if (Array.isArray(json)) return json.map((item) => decode(item, innerOf(property, ''), find));
  if (!isFields(json)) return json;
  if (property?.type === 'reference') throw new TypeError('a reference is an id, but this is an object.');
  if (typeof json.$ref === 'string') return find(json.$ref);
  if (ODD_NUMBERS.includes(json.$number)) return Number(json.$number);
  if (json.$array !== undefined) return decodeArray(json, find);
  const fields = mapFields(json, (item, key) => decode(item, innerOf(property, key), find));
  return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key.replace(/^\$\$/, '$$'), item]));
}

function decodeArray({ $array, values }: Fields, find: (id: string) => object): unknown {
  const type = ARRAYS.find(({ name }) => name === $array);
  const numbers = Array.isArray(values) ? (decode(values, undefined, find) as number[]) : null;
  if (type && numbers?.every((item) => typeof item === 'number')) return new type(numbers);
  throw new TypeError('a typed array is { "$array": "Float32Array", "values": [...] }, with numbers only.');
}

/** The number with the fewest digits that is the same in 32 bits. */
function shortestFloat(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return shorter;
  }
  return Number(value.toPrecision(9));
}

/** As `#rrggbb` where that reads back as the same colour, and else as its linear numbers. */
function encodeColor(color: number[]): unknown {
  const [red, green, blue, alpha = 1] = color;
  const toSrgb = (linear: number): number =>
    linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
  const bytes = [...[red, green, blue].map(toSrgb), ...(alpha === 1 ? [] : [alpha])].map((share) =>
    Math.round(share * 255),
  );
  if (bytes.some((byte) => !(byte >= 0 && byte <= 255))) return color;
  const hex = `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
  const read = parseColor(hex);
  return color.every((channel, index) => Math.fround(channel) === Math.fround(read[index])) ? hex : color;
}

/** Whether two values are the same data. `matches` decides for instances of classes. */
export function isSame(one: unknown, other: unknown, matches: (one: object, other: object) => boolean): boolean {
  if (one === other || Object.is(one, other)) return true;
  if (!one || !other || typeof one !== 'object' || typeof other !== 'object') return false;
  if (isList(one) && isList(other)) {
    if (one.length !== other.length) return false;
    for (let at = 0; at < one.length; at++) if (!isSame(one[at], other[at], matches)) return false;
    return true;
  }
  if (!isFields(one) || !isFields(other)) return matches(one, other);
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => isSame(one[key], other[key], matches));
}
