// What an object refers to, as far as that can be seen from outside. This package lies below the scene's, so it knows
// the engine's classes only by the names of their members.
import { Disposable } from '@tickwork/lifetime';

type Members = Record<string, unknown>;

/** Getters through which the engine's classes show what they hold. No other getter is called, since it may do work. */
const HOLDING_GETTERS = ['children', 'primitive', 'material', 'deformer', 'image', 'features', 'clips'];
const BUFFER_GETTERS = ['indices', 'vertexTable'];

/** How many arrays, collections and plain objects may lie between an object and what it refers to. */
const DEEPEST_NESTING = 4;

interface EngineMembers {
  readonly definition?: { readonly maps?: object };
  getMap?(name: string): unknown;
  readonly attributeNames?: readonly string[];
  getAttribute?(name: string): { readonly buffer: unknown } | null;
  /** Read instead of `scope` and `userData`, which would be made by the reading. */
}

/** Where a node keeps its scope and `userData`. Their getters would make them, and scene's key cannot be imported here. */
function hooksOf(object: object): { readonly scope?: unknown; readonly userData?: unknown } | null {
  const key = Object.getOwnPropertySymbols(object).find(({ description }) => description === 'hooks');
  return key ? Reflect.get(object, key) : null;
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** The parent of a scene node. */
export function parentOf(object: object): object | null {
  const parent = object instanceof Disposable && 'firstChild' in object ? (object as unknown as Members).parent : null;
  return isObject(parent) ? parent : null;
}

/** What one of the engine's classes is known to hold, each once. */
export function listHeldByEngine(object: object): Set<object> {
  if (!(object instanceof Disposable) || object.disposed) return new Set();
  const engine = object as EngineMembers;
  const members = object as unknown as Members;
  const isPrimitive = 'vertexCount' in object;
  const held = (isPrimitive ? BUFFER_GETTERS : HOLDING_GETTERS).flatMap((name) => members[name]);
  for (const name of engine.attributeNames ?? []) held.push(engine.getAttribute?.(name)?.buffer);
  for (const name of Object.keys(engine.definition?.maps ?? {})) held.push(engine.getMap?.(name));
  if (Symbol.iterator in object) for (const item of object as Iterable<unknown>) held.push(item);
  return new Set(held.filter(isObject));
}

/**
 * The instances in an object's public fields, directly or within collections. A collection in `seen` is skipped, so one
 * that many objects share is read once.
 */
export function listFields(object: object, seen: Set<object>): object[] {
  const hooks = hooksOf(object);
  const found: object[] = [];
  let values = [...fieldValues(object), hooks?.scope, hooks?.userData];
  for (let depth = 0; depth <= DEEPEST_NESTING; depth++) {
    values = values.filter(isObject).flatMap((value) => {
      const contents = seen.has(value) ? [] : contentsOf(value);
      if (contents === null) found.push(value);
      else seen.add(value);
      return contents ?? [];
    });
  }
  return found;
}

function fieldValues(object: object): unknown[] {
  return Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }) => value);
}

/** Null for what is no collection. */
function contentsOf(value: object): unknown[] | null {
  if (Array.isArray(value) || value instanceof Set) return [...value];
  if (value instanceof Map) return [...value.keys(), ...value.values()];
  return Object.getPrototypeOf(value) === Object.prototype && !('dispose' in value) ? fieldValues(value) : null;
}
