// Exported as the namespace `property`, of which a bundle keeps only the functions that it calls.
import type { ColorInput } from '../math/color.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import {
  ColorProperty,
  DataProperty,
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

/** A number within a range. With no default it must be given. */
export function number(defaultValue?: number, options?: NumberRange & PropertyOptions<number>): NumberProperty {
  return new NumberProperty(defaultValue, options);
}

/** True or false. */
export function boolean(defaultValue: boolean, options?: PropertyOptions<boolean>): BooleanProperty {
  return new BooleanProperty(defaultValue, options);
}

/** Any text. With no default it must be given. */
export function string(defaultValue?: string, options?: PropertyOptions<string>): StringProperty {
  return new StringProperty(defaultValue, options);
}

/** One of some strings or numbers. The first is the default. */
export function choice<const Choice extends string | number>(
  choices: readonly Choice[],
  options?: PropertyOptions<Choice>,
): ChoiceProperty<Choice> {
  return new ChoiceProperty(choices, choices[0], options);
}

/** A colour. A default of null makes it nullable. */
export function color(defaultValue: ColorInput | null, options?: PropertyOptions<ColorInput | null>): ColorProperty {
  return new ColorProperty(defaultValue, { nullable: defaultValue === null, ...options });
}

/** As many numbers as its default has. */
export function vector(
  defaultValue: ReadonlyNumberArray,
  options?: PropertyOptions<ReadonlyNumberArray>,
): VectorProperty {
  return new VectorProperty(defaultValue, options);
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

/** Any value, unchecked. */
export function data(defaultValue: unknown = null, options?: PropertyOptions): DataProperty {
  return new DataProperty(defaultValue, options);
}
