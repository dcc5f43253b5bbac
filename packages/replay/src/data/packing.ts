// Turns state into JSON, typed arrays and a list of the objects that are kept by identity, and back.
import { describeValue, TickworkError } from '@tickwork/core';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export const ARRAY_TYPES = {
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

export type ArrayType = keyof typeof ARRAY_TYPES;
export type TypedArray = InstanceType<(typeof ARRAY_TYPES)[ArrayType]>;

/** Keeps a plain object by identity, where it would otherwise be copied. */
export class Reference<Target extends object> {
  constructor(readonly target: Target) {}
}

/** Plain objects that are kept by identity and never looked into, such as the clock. */
export const services: WeakSet<object> = /* @__PURE__ */ new WeakSet();

/** No input is this deep, unless it contains itself. */
export const DEEPEST = 200;

export function requireShallow(call: string, depth: number): void {
  if (depth <= DEEPEST) return;
  throw new TickworkError('INVALID_STATE', `${call}: the data contains itself. Refer to its parts by index or name.`);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

export function arrayTypeOf(array: TypedArray): ArrayType {
  return array[Symbol.toStringTag];
}

/** Not `slice`, with which Node's Buffer shares its memory. */
export function copyArray(array: TypedArray): TypedArray {
  return new ARRAY_TYPES[arrayTypeOf(array)](array as never);
}

/** Packs any number of values of plain data, which share one list of arrays. */
export class Packer {
  readonly arrays: TypedArray[] = [];
  readonly #arrayIndices = new Map<TypedArray, number>();

  /** @param references Takes functions and class instances, which are otherwise refused. */
  constructor(
    readonly call: string,
    readonly references?: object[],
  ) {}

  /** Plain objects stay as they are; all else that JSON lacks, and arrays, become an array that starts with a tag. */
  pack(value: unknown, depth = 0): Json {
    requireShallow(this.call, depth);
    if (value === null || typeof value === 'boolean' || typeof value === 'string') return value;
    if (typeof value === 'number') {
      if (Object.is(value, -0)) return ['number', '-0'];
      return Number.isFinite(value) ? value : ['number', String(value)];
    }
    if (value === undefined) return ['undefined'];
    if (typeof value === 'bigint') return ['bigint', String(value)];
    const packInner = (inner: unknown): Json => this.pack(inner, depth + 1);
    if (Array.isArray(value)) return ['array', ...Array.from(value, packInner)];
    if (isPlainObject(value)) return Object.fromEntries(Object.keys(value).map((key) => [key, packInner(value[key])]));
    if (value instanceof Map) return ['map', ...Array.from(value, packInner)];
    if (value instanceof Set) return ['set', ...Array.from(value, packInner)];
    if (isTypedArray(value)) {
      if (!this.#arrayIndices.has(value)) this.#arrayIndices.set(value, this.arrays.push(copyArray(value)) - 1);
      return ['typed', this.#arrayIndices.get(value) as number];
    }
    const isUncopied = value instanceof ArrayBuffer || value instanceof DataView || value instanceof Date;
    if (typeof value === 'symbol' || isUncopied || !this.references) this.#refuse(value);
    return ['reference', this.references.push(value as object) - 1];
  }

  #refuse(value: unknown): never {
    throw new TickworkError(
      'INVALID_STATE',
      `${this.call}: ${describeValue(value)} cannot be stored. Use numbers, strings, arrays, typed arrays, maps, sets and plain objects.`,
    );
  }
}

/** Gives an unpacked array the holes that the packed one marks. */
export function punchHoles(values: unknown[], packed: readonly Json[]): unknown[] {
  for (let at = 0; at < values.length; at++) {
    if (values[at] === undefined && (packed[at] as Json[])[0] === 'hole') delete values[at];
  }
  return values;
}

/** Makes a function that unpacks values. They share nothing with the packed data. */
export function createUnpacker(
  arrays: readonly TypedArray[],
  references: readonly (object | null)[] = [],
  onLack?: () => void,
): (packed: Json) => unknown {
  const copies: TypedArray[] = [];
  const unpack = (packed: Json): unknown => {
    if (typeof packed !== 'object' || packed === null) return packed;
    if (!Array.isArray(packed)) return Object.fromEntries(Object.keys(packed).map((key) => [key, unpack(packed[key])]));
    const [tag, ...items] = packed;
    const index = items[0] as number;
    if ((tag === 'reference' || tag === 'identity') && !references[index]) onLack?.();
    switch (tag) {
      case 'array':
        return punchHoles(items.map(unpack), items);
      case 'map':
        return new Map(items.map(unpack) as [unknown, unknown][]);
      case 'set':
        return new Set(items.map(unpack));
      case 'number':
        return Number(items[0]);
      case 'bigint':
        return BigInt(items[0] as string);
      case 'typed':
        copies[index] ??= copyArray(arrays[index]);
        return copies[index];
      case 'reference':
        return references[index];
      case 'identity':
        return new Reference(references[index] as object);
      case 'weak':
        return Object(references[index]) === references[index] ? new WeakRef(references[index] as object) : null;
      default:
        return undefined;
    }
  };
  return unpack;
}

/** Unpacks a value that holds no references and is not needed again. It takes half the memory that a copy would. */
export function unpackInPlace(packed: Json, arrays: readonly TypedArray[]): unknown {
  const unpackLeaf = createUnpacker(arrays);
  const unpack = (value: Json): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (!Array.isArray(value)) {
      for (const key of Object.keys(value)) value[key] = unpack(value[key]) as Json;
      return value;
    }
    const [tag] = value;
    if (tag === 'typed') return arrays[value[1] as number];
    if (tag !== 'array' && tag !== 'map' && tag !== 'set') return unpackLeaf(value);
    const items: unknown[] = value;
    for (let index = 1; index < value.length; index++) items[index - 1] = unpack(value[index]);
    items.pop();
    return tag === 'array' ? items : tag === 'set' ? new Set(items) : new Map(items as [unknown, unknown][]);
  };
  return unpack(packed);
}

/** A deep copy, in which nodes, functions and other class instances stay themselves or are refused. */
export function copyData<Data>(call: string, data: Data, allowsReferences = true): Data {
  if (Object(data) !== data && typeof data !== 'symbol') return data;
  const packer = new Packer(call, allowsReferences ? [] : undefined);
  const packed = packer.pack(data);
  return createUnpacker(packer.arrays, packer.references)(packed) as Data;
}

/** Compares data with a copy, without allocating. Other maps and sets always count as different. */
export function isSameData(data: unknown, copy: unknown): boolean {
  if (typeof data !== 'object' || typeof copy !== 'object' || !data || !copy) return Object.is(data, copy);
  if (data === copy) return true;
  if (Array.isArray(copy) || isTypedArray(copy)) {
    const items = data as unknown[];
    if (items.constructor !== copy.constructor || items.length !== copy.length) return false;
    for (let index = 0; index < copy.length; index++) if (!isSameData(items[index], copy[index])) return false;
    return true;
  }
  if (!isPlainObject(data) || !isPlainObject(copy)) return false;
  for (const key in data) if (!(key in copy)) return false;
  for (const key in copy) if (!(key in data) || !isSameData(data[key], copy[key])) return false;
  return true;
}
