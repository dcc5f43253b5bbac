// Names the objects that another holds, so that they can be found through it.
import { nodeState, SceneNode } from '@tickwork/scene';
import { Reference } from '../data/packing.js';
import { type Contents, forEachLink, hasFields, isObject, type Kind, STATE } from '../state/contents.js';

/** An object as the holder of another. Data that is copied has no identity, so a path leads through it. */
export interface Membership {
  /** The object, or the name of a part. */
  readonly owner: object | string;
  readonly path: readonly string[];
}

export const POOL_KEY = '#pool';
/** Begins a path that leads through the state as it was before any level swap. */
export const FIRST_KEY = '#first';

/** The node of what may be a body, which replay knows only as an object that it does not look into. */
export function nodeOfBody({ target, kind }: { target: object; kind: Kind }): SceneNode | undefined {
  const node = kind === 'opaque' ? (target as { node?: unknown }).node : undefined;
  return node instanceof SceneNode ? node : undefined;
}

/** The object that a value stands for. A symbol counts, so that a file can refuse it by its place. */
export function unwrap(value: unknown): object | undefined {
  if (value instanceof WeakRef) return value.deref();
  if (value instanceof Reference) return value.target;
  return isObject(value) || typeof value === 'symbol' ? (value as object) : undefined;
}

/**
 * @param isCounted Put a list's length in the key. A part's own lists, such as that of timers, are in no order that a
 * game keeps from version to version, and one of another length must not pass for the same.
 */
export function keyAt({ kind, values, extras }: Contents, index: number, isCounted: boolean): string {
  if (index === STATE) return '#state';
  if (extras && index >= values.length) return `.${extras[index - values.length - 1]}`;
  if (hasFields(kind)) return values[index - 1] as string;
  const isNamed = kind === 'map' && index % 2 === 1 && unwrap(values[index - 1]) === undefined;
  if (isNamed) return `=${values[index - 1]}`;
  return isCounted ? `${index}/${values.length}` : String(index);
}

const indices = /* @__PURE__ */ new WeakMap<Contents, Map<string, unknown>>();

export function memberOf(contents: Contents, key: string): object | undefined {
  if (key === POOL_KEY && contents.target instanceof SceneNode) return nodeState.poolOf(contents.target);
  if (!indices.has(contents)) {
    const members = new Map<string, unknown>();
    const add = (value: object, _hold: unknown, index: number): void => {
      for (const isCounted of [false, true]) members.set(keyAt(contents, index, isCounted), value);
    };
    forEachLink(contents, add, null);
    indices.set(contents, members);
  }
  return unwrap(indices.get(contents)?.get(key));
}

/** The methods of an object's class and its bases, by name. No getter runs. */
export function methodsOf(target: object): Map<string, object> {
  const methods = new Map<string, object>();
  for (
    let base = Object.getPrototypeOf(target);
    base && base !== Object.prototype;
    base = Object.getPrototypeOf(base)
  ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(base))) {
      if (typeof value === 'function' && name !== 'constructor' && !methods.has(name)) methods.set(name, value);
    }
  }
  return methods;
}
