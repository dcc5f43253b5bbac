// Kinds of property that frames and 2D nodes have in common.
import { type Property, type PropertyOptions, property } from '@tickwork/scene';

type Fields = Record<string, unknown>;

const size = (): Property => property.number(undefined, { min: 0 });

/** A rectangle, or null. */
export function rectangleProperty(options?: PropertyOptions<Fields>): Property {
  const fields = { x: property.number(), y: property.number(), width: size(), height: size() };
  return property.record(fields, { nullable: true, ...options });
}

/** A nine-slice's borders, or null. */
export function bordersProperty(options?: PropertyOptions<Fields>): Property {
  return property.record({ left: size(), top: size(), right: size(), bottom: size() }, { nullable: true, ...options });
}
