// Kinds of property that frames and 2D nodes have in common.
import { type Properties, type Property, type PropertyOptions, property } from '@tickwork/scene';

type Fields = Record<string, unknown>;

const SIZE = property.number(undefined, { min: 0 });

export const RECTANGLE: Properties = { x: property.number(), y: property.number(), width: SIZE, height: SIZE };
export const BORDERS: Properties = { left: SIZE, top: SIZE, right: SIZE, bottom: SIZE };

/** A rectangle, or null. */
export function rectangleProperty(options?: PropertyOptions<Fields>): Property {
  return property.record(RECTANGLE, { nullable: true, ...options });
}

/** A nine-slice's borders, or null. */
export function bordersProperty(options?: PropertyOptions<Fields>): Property {
  return property.record(BORDERS, { nullable: true, ...options });
}

/** A frozen copy of the checked `fields` of any object, such as a DOMRect. */
export function readFields<Result>(label: string, fields: Properties, given: Result): Readonly<Result> {
  const result: Fields = {};
  for (const name in fields) {
    const value = (given as Fields)[name];
    result[name] = fields[name].accepts(value) ? value : fields[name].check(value, `${label}.${name}`);
  }
  return Object.freeze(result) as Result;
}
