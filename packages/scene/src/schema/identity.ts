// Ids are kept beside their objects, so a node that never needs one pays nothing, and a subclass may have an `id` of its own.
import { refuseArgument } from '@tickwork/core';

const ids = /* @__PURE__ */ new WeakMap<object, string>();
let lastSerial = 0;

/**
 * The id of a node, a resource or any other object. One that has none gets `#` and a number, which this process never
 * gives again and which means nothing in another.
 */
export function idOf(object: object): string {
  if (!ids.has(object)) ids.set(object, `#${++lastSerial}`);
  return ids.get(object) as string;
}

/** The id that {@link setId} gave an object, which is the same in every process; null if it has none. */
export function stableIdOf(object: object): string | null {
  const id = ids.get(object);
  return id === undefined || id.startsWith('#') ? null : id;
}

/** Gives an object an id that is the same in every process, and returns the object. A clone does not get it. */
export function setId<Target extends object>(object: Target, id: string): Target {
  if (typeof id !== 'string' || !/^[^#]/.test(id))
    refuseArgument('setId', 'id', id, 'a string that does not start with "#"');
  ids.set(object, id);
  return object;
}
