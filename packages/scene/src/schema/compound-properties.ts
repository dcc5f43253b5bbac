import { type ColorInput, parseColor } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { Property, type PropertyOptions, type ReferenceMap } from './property.js';

/** Properties by name. */
export type Properties = Readonly<Record<string, Property>>;

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object(value) === value && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function areListsEqual<Item>(
  one: ArrayLike<Item> | null,
  another: ArrayLike<Item> | null,
  isSame: (first: Item, second: Item) => boolean,
): boolean {
  if (!one || !another) return one === another;
  if (one.length !== another.length) return false;
  for (let index = 0; index < one.length; index++) if (!isSame(one[index], another[index])) return false;
  return true;
}

/** As many finite numbers as its default has. */
export class VectorProperty extends Property<ReadonlyNumberArray> {
  readonly type = 'vector';

  /** How many numbers it has. */
  readonly length: number;

  constructor(defaultValue: ReadonlyNumberArray, options?: PropertyOptions<ReadonlyNumberArray>) {
    super(options?.nullable ? (null as never) : defaultValue, options);
    this.length = defaultValue.length;
  }

  get expected(): string {
    return `${this.length} finite numbers`;
  }

  override copy(value: ReadonlyNumberArray): ReadonlyNumberArray {
    return value && [...(value as number[])];
  }

  override equals(one: ReadonlyNumberArray, another: ReadonlyNumberArray): boolean {
    return areListsEqual(one, another, Object.is);
  }

  protected isValid(value: unknown): boolean {
    return isList(value) && value.length === this.length && Array.from(value).every(Number.isFinite);
  }
}

/** A colour, in any form that the engine takes. */
export class ColorProperty extends Property<ColorInput | null> {
  readonly type = 'color';

  get expected(): string {
    return 'a colour';
  }

  override copy(value: ColorInput | null): ColorInput | null {
    return isList(value) ? [...(value as number[])] : value;
  }

  override equals(one: ColorInput | null, another: ColorInput | null): boolean {
    if (isList(one) && isList(another) && one.length === another.length) return areListsEqual(one, another, Object.is);
    const [first, second] = [one, another].map((color) => (color === null ? null : parseColor(color)));
    return areListsEqual(first, second, Object.is);
  }

  protected isValid(value: unknown): boolean {
    try {
      parseColor(value as ColorInput);
      return true;
    } catch {
      return false;
    }
  }

  /** The parser's own error lists the forms that it reads. */
  protected override refuse(value: unknown, label: string): never {
    parseColor(value as ColorInput);
    return super.refuse(value, label);
  }
}

/** Any number of values of one kind. */
export class ListProperty<Item> extends Property<readonly Item[]> {
  readonly type = 'list';
  /** What each value is. */
  readonly item: Property<Item>;

  constructor(item: Property<Item>, options?: PropertyOptions<readonly Item[]>) {
    super([], options);
    this.item = item;
  }

  get expected(): string {
    return 'a list';
  }

  override copy(value: readonly Item[], map?: ReferenceMap): readonly Item[] {
    return value && Array.from(value, (item) => this.item.copy(item, map));
  }

  override equals(one: readonly Item[], another: readonly Item[]): boolean {
    return areListsEqual(one, another, (first, second) => this.item.equals(first, second));
  }

  protected isValid(value: unknown): boolean {
    return isList(value) && Array.from(value).every((item) => this.item.accepts(item));
  }

  protected override refuse(value: unknown, label: string): never {
    if (isList(value)) for (let at = 0; at < value.length; at++) this.item.check(value[at], `${label}[${at}]`);
    return super.refuse(value, label);
  }
}

/** A plain object with known fields, of which those that have a default may be left out. */
export class RecordProperty extends Property<Record<string, unknown>> {
  readonly type = 'record';
  /** What it may have. */
  readonly fields: Properties;

  constructor(fields: Properties, options?: PropertyOptions<Record<string, unknown>>) {
    const needsFields = Object.values(fields).some((field) => field.default === undefined);
    super(options?.nullable ? (null as never) : needsFields ? undefined : {}, options);
    this.fields = fields;
  }

  get expected(): string {
    return `an object with no other fields than: ${Object.keys(this.fields).join(', ')}`;
  }

  override copy(value: Record<string, unknown>, map?: ReferenceMap): Record<string, unknown> {
    const copyField = ([name, field]: [string, unknown]): unknown[] => [name, this.fields[name].copy(field, map)];
    return value && Object.fromEntries(Object.entries(value).map(copyField));
  }

  override equals(one: Record<string, unknown>, another: Record<string, unknown>): boolean {
    if (!one || !another) return one === another;
    return Object.entries(this.fields).every(([name, field]) =>
      field.equals(givenOrDefault(one[name], field), givenOrDefault(another[name], field)),
    );
  }

  protected isValid(value: unknown): boolean {
    return (
      isRecord(value) &&
      Object.keys(value).every((name) => Object.hasOwn(this.fields, name)) &&
      Object.entries(this.fields).every(([name, field]) => field.accepts(givenOrDefault(value[name], field)))
    );
  }

  protected override refuse(value: unknown, label: string): never {
    for (const [name, field] of isRecord(value) ? Object.entries(this.fields) : []) {
      field.check(givenOrDefault((value as Record<string, unknown>)[name], field), `${label}.${name}`);
    }
    return super.refuse(value, label);
  }
}

/** A plain object with any keys, whose values are of one kind. */
export class DictionaryProperty<Item> extends Property<Record<string, Item>> {
  readonly type = 'dictionary';
  /** What each value is. */
  readonly item: Property<Item>;

  constructor(item: Property<Item>, options?: PropertyOptions<Record<string, Item>>) {
    super({}, options);
    this.item = item;
  }

  get expected(): string {
    return `an object in which each value is ${this.item.expected}`;
  }

  override copy(value: Record<string, Item>, map?: ReferenceMap): Record<string, Item> {
    return value && Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.item.copy(item, map)]));
  }

  override equals(one: Record<string, Item>, another: Record<string, Item>): boolean {
    if (!one || !another) return one === another;
    const keys = Object.keys(one);
    const isSame = (key: string): boolean => Object.hasOwn(another, key) && this.item.equals(one[key], another[key]);
    return keys.length === Object.keys(another).length && keys.every(isSame);
  }

  protected isValid(value: unknown): boolean {
    return isRecord(value) && Object.values(value).every((item) => this.item.accepts(item));
  }
}

/** Anything. Copies share what it holds. */
export class DataProperty extends Property<unknown> {
  readonly type = 'data';

  get expected(): string {
    return 'any value';
  }

  override equals(one: unknown, another: unknown): boolean {
    if (isList(one) && isList(another))
      return areListsEqual(one, another, (first, second) => this.equals(first, second));
    return isRecord(one) && isRecord(another)
      ? this.equals(Object.entries(one), Object.entries(another))
      : Object.is(one, another);
  }

  override accepts(): boolean {
    return true;
  }

  protected isValid(): boolean {
    return true;
  }
}

/** `value`, unless it is undefined. Null is a value. */
export function givenOrDefault(value: unknown, { default: defaultValue }: Property): unknown {
  return value === undefined ? defaultValue : value;
}
