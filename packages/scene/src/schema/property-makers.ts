// Exported as the namespace `property`, of which a bundle keeps only the functions that it calls.
import type { ColorInput } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import {
  ColorProperty,
  DataProperty,
  DictionaryProperty,
  ListProperty,
  type Properties,
  RecordProperty,
  VectorProperty,
} from './compound-properties.js';
import type { ClassOf, Property, PropertyOptions } from './property.js';
import {
  BooleanProperty,
  ChoiceProperty,
  NumberProperty,
  type NumberRange,
  ReferenceProperty,
  StringProperty,
} from './scalar-properties.js';

/** A number within a range. With no default it must be given, and a default of null makes it nullable. */
export function number(defaultValue?: number | null, options?: NumberRange & PropertyOptions<number>): NumberProperty {
  return new NumberProperty(defaultValue as number, { nullable: defaultValue === null, ...options });
}

/** True or false. A default of null makes it nullable. */
export function boolean(defaultValue: boolean | null, options?: PropertyOptions<boolean>): BooleanProperty {
  return new BooleanProperty(defaultValue as boolean, { nullable: defaultValue === null, ...options });
}

/** Any text. With no default it must be given, and a default of null makes it nullable. */
export function string(defaultValue?: string | null, options?: PropertyOptions<string>): StringProperty {
  return new StringProperty(defaultValue as string, { nullable: defaultValue === null, ...options });
}

/** One of some strings or numbers. The first is the default, or null if it is nullable. */
export function choice<const Choice extends string | number>(
  choices: readonly Choice[],
  options?: PropertyOptions<Choice>,
): ChoiceProperty<Choice> {
  return new ChoiceProperty(choices, options?.nullable ? (null as never) : choices[0], options);
}

/** A colour. A default of null makes it nullable. */
export function color(defaultValue: ColorInput | null, options?: PropertyOptions<ColorInput | null>): ColorProperty {
  return new ColorProperty(defaultValue, { nullable: defaultValue === null, ...options });
}

/** As many numbers as its default has. One that is nullable has that many too, and is null by default. */
export function vector(
  defaultValue: ReadonlyNumberArray,
  options?: PropertyOptions<ReadonlyNumberArray>,
): VectorProperty {
  return new VectorProperty(defaultValue, options);
}

/** A mask of 32 layers. By default the first. */
export function mask(): NumberProperty {
  return number(1, { integer: true, min: -(2 ** 31), max: 2 ** 32 - 1, unit: 'as a mask such as 1 << 3' });
}

/** A number from 0 to 1. */
export function fraction(defaultValue: number): NumberProperty {
  return number(defaultValue, { min: 0, max: 1 });
}

/** An instance of the class that `target` returns, which may be one that is defined later. By default null. */
export function reference<Target extends object>(
  target: () => ClassOf<Target>,
  options?: PropertyOptions<Target | null>,
): ReferenceProperty<Target> {
  return new ReferenceProperty(target, options);
}

/** Any number of values of one kind. By default none. */
export function list<Item>(item: Property<Item>, options?: PropertyOptions<readonly Item[]>): ListProperty<Item> {
  return new ListProperty(item, options);
}

/** A plain object with known fields. */
export function record(fields: Properties, options?: PropertyOptions<Record<string, unknown>>): RecordProperty {
  return new RecordProperty(fields, options);
}

/** A plain object with any keys, whose values are of one kind. By default empty. */
export function dictionary<Item>(
  item: Property<Item>,
  options?: PropertyOptions<Record<string, Item>>,
): DictionaryProperty<Item> {
  return new DictionaryProperty(item, options);
}

/** Any value, unchecked. */
export function data(defaultValue: unknown = null, options?: PropertyOptions): DataProperty {
  return new DataProperty(defaultValue, options);
}
