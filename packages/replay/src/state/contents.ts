// Reads what one object holds, and writes it back in place. Nothing here follows a reference.
import { nodeState, type Property, Resource, Scene, SceneNode, type Schema, schemaOf } from '@tickwork/scene';
import { copyArray, isPlainObject, isSameData, isTypedArray, services, type TypedArray } from '../data/packing.js';
import { isSubclassed, readExtras, writeExtras } from '../data/subclasses.js';

/** Kinds that are nothing but their contents, so that a copy is as good as the original. */
export const DATA_KINDS = ['object', 'array', 'map', 'set', 'typed', 'buffer', 'view', 'date'] as const;
/** An opaque object is kept by identity and never looked into: a function, a host object or a service. */
export const IDENTITY_KINDS = ['instance', 'node', 'resource', 'opaque'] as const;
export type Kind = (typeof DATA_KINDS)[number] | (typeof IDENTITY_KINDS)[number];

export const isData = (kind: Kind): boolean =>
  kind !== 'node' && kind !== 'resource' && kind !== 'instance' && kind !== 'opaque';
export const isObject = (value: unknown): value is object =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';
/** Whether a kind's values are keys and values in turns. */
export const hasFields = (kind: Kind): boolean => kind === 'object' || !isData(kind);

/** What a class's instances hold beside their own fields. */
export interface Layout {
  readonly schema: Schema | null;
  /** The properties that are saved, which come first among the values. */
  readonly properties: readonly (readonly [name: string, property: Property])[];
  readonly hasOwnFields: boolean;
}

/** What an object held at one moment. It never changes, so snapshots share it until the object does. */
export interface Contents {
  readonly target: object;
  readonly kind: Kind;
  readonly layout: Layout;
  readonly values: readonly unknown[];
  /** The fields of a subclass of a collection, as keys and values in turns. */
  readonly extras?: readonly unknown[];
  /** What its `saveState` gave; absent if it has none. */
  readonly state?: { readonly saved: unknown };
}

export interface Stateful {
  saveState(): unknown;
  loadState(saved: unknown): void;
  checkState?(saved: unknown): void;
}

type Fields = Record<string, unknown>;

/** A node's place is kept apart, in flat arrays. */
const PLACE = new Set(['position', 'rotation', 'scale', 'visible']);
const PLAIN: Layout = { schema: null, properties: [], hasOwnFields: true };
const NOTHING: Layout = { ...PLAIN, hasOwnFields: false };
const layouts = /* @__PURE__ */ new WeakMap<object, Layout>();

export function isStateful(target: object): target is Stateful {
  const { saveState, loadState } = target as Partial<Stateful>;
  return typeof saveState === 'function' && typeof loadState === 'function';
}

export const isStateless = (target: object): boolean =>
  (target.constructor as { stateless?: true })?.stateless === true;

export function kindOf(target: object): Kind {
  if (typeof target !== 'object' || services.has(target)) return 'opaque';
  if (isSubclassed(target) && isStateful(target)) return 'instance';
  if (Array.isArray(target)) return 'array';
  if (isPlainObject(target)) return isStateful(target) ? 'instance' : 'object';
  if (target instanceof SceneNode) return 'node';
  if (isTypedArray(target)) return 'typed';
  if (target instanceof Map) return 'map';
  if (target instanceof Set) return 'set';
  if (target instanceof Date) return 'date';
  if (target instanceof ArrayBuffer) return 'buffer';
  if (target instanceof DataView) return 'view';
  if (target instanceof Resource)
    return isStateful(target) || (schemaOf(target) && !isStateless(target)) ? 'resource' : 'opaque';
  if (isStateful(target)) return 'instance';
  // Each of the host's classes has a tag of its own, and a user's has that of its base.
  const tag = Object.prototype.toString.call(target);
  const isHost =
    (tag !== (target instanceof EventTarget ? '[object EventTarget]' : '[object Object]') && !hasUsersTag(target)) ||
    target.constructor === EventTarget;
  return isHost || isStateless(target) ? 'opaque' : 'instance';
}

/** The host's tags are read-only values. A getter or a field is a user's. */
function hasUsersTag(target: object): boolean {
  let owner: object | null = target;
  while (owner !== null && !Object.hasOwn(owner, Symbol.toStringTag)) owner = Object.getPrototypeOf(owner);
  return owner !== null && Object.getOwnPropertyDescriptor(owner, Symbol.toStringTag)?.writable !== false;
}

export function layoutOf(target: object, kind: Kind): Layout {
  if (isData(kind) || isPlainObject(target)) return PLAIN;
  if (kind === 'opaque' || target instanceof Scene || isStateless(target)) return NOTHING;
  const prototype = Object.getPrototypeOf(target);
  if (!layouts.has(prototype)) {
    const schema = schemaOf(target);
    const properties = [...(schema?.properties ?? [])].filter(
      ([name, { options }]) => !options.readOnly && !options.transient && !(kind === 'node' && PLACE.has(name)),
    );
    layouts.set(prototype, { schema, properties, hasOwnFields: true });
  }
  return layouts.get(prototype) as Layout;
}

const isUserData = (target: object, name: string): target is SceneNode =>
  name === 'userData' && target instanceof SceneNode;

function readProperty(target: object, name: string, { options }: Property): unknown {
  if (!isUserData(target, name)) return options.get ? options.get(target as never) : (target as Fields)[name];
  // Reading `userData` makes one, so an empty one must count as none.
  const userData = nodeState.peekUserData(target);
  if (userData) for (const _ in userData) return userData;
  return null;
}

function bytesOf(target: object): Uint8Array {
  if (target instanceof ArrayBuffer) return new Uint8Array(target);
  const { buffer, byteOffset, byteLength } = target as DataView;
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function hasSameBytes(one: object, another: object): boolean {
  const [first, second] = [bytesOf(one), bytesOf(another)];
  let index = 0;
  while (index < first.length && first[index] === second[index]) index++;
  return index === first.length && index === second.length;
}

/** Returns `previous` itself, and allocates nothing, if the object still holds just that. */
function readFields(
  target: object,
  { schema, properties, hasOwnFields }: Layout,
  previous: readonly unknown[],
): readonly unknown[] {
  let changed: unknown[] | null = null;
  let at = 0;
  for (; at < properties.length * 2; at += 2) {
    const entry = properties[at >> 1];
    const value = readProperty(target, entry[0], entry[1]);
    const isSame =
      previous[at] === entry[0] &&
      (Object.is(value, previous[at + 1]) || (entry[1].type !== 'data' && isSameData(value, previous[at + 1])));
    if (!isSame) changed ??= previous.slice(0, at);
    changed?.push(entry[0], isSame ? previous[at + 1] : entry[1].copy(value));
  }
  if (hasOwnFields) {
    for (const key in target) {
      if (schema?.properties.has(key) || !Object.hasOwn(target, key)) continue;
      const value = (target as Fields)[key];
      if (previous[at] !== key || !Object.is(previous[at + 1], value)) changed ??= previous.slice(0, at);
      changed?.push(key, value);
      at += 2;
    }
  }
  return changed ?? (at === previous.length ? previous : previous.slice(0, at));
}

function readValues(target: object, kind: Kind, layout: Layout, previous: readonly unknown[]): readonly unknown[] {
  if (hasFields(kind)) return readFields(target, layout, previous);
  if (kind === 'typed' || kind === 'buffer' || kind === 'view') {
    if (previous.length > 0 && hasSameBytes(target, previous[0] as object)) return previous;
    return [kind === 'typed' ? copyArray(target as TypedArray) : bytesOf(target).slice()];
  }
  let items = target as unknown[];
  if (kind === 'date') items = [(target as Date).getTime()];
  else if (kind === 'set') items = [...Set.prototype.values.call(target)];
  else if (kind === 'map') {
    items = [];
    for (const [key, value] of Map.prototype.entries.call(target)) items.push(key, value);
  }
  let index = 0;
  for (; index < items.length && Object.is(items[index], previous[index]); index++) {
    if (items[index] === undefined && index in items !== index in previous) break;
  }
  if (index === items.length && index === previous.length) return previous;
  // Unlike `Array.from` it keeps holes, and unlike `slice` it makes no subclass.
  return items === target ? ([] as unknown[]).concat(items) : items;
}

const NO_VALUES: readonly unknown[] = [];

/** What an object holds now. That is `previous` itself if nothing has changed. */
export function readContents(target: object, previous?: Contents | null, readsState = true): Contents {
  const kind = previous?.kind ?? kindOf(target);
  const layout = previous?.layout ?? layoutOf(target, kind);
  const values = readValues(target, kind, layout, previous?.values ?? NO_VALUES);
  const hasState = previous
    ? previous.state !== undefined
    : readsState && !isData(kind) && kind !== 'opaque' && isStateful(target);
  const extras = (previous ? previous.extras : isData(kind) && isSubclassed(target))
    ? readExtras(target, previous?.extras)
    : undefined;
  if (previous && !hasState && values === previous.values && extras === previous.extras) return previous;
  return {
    target,
    kind,
    layout,
    values,
    extras,
    state: hasState ? { saved: (target as Stateful).saveState() } : undefined,
  };
}

function writeProperty(target: object, name: string, property: Property, value: unknown): void {
  const now = readProperty(target, name, property);
  if (Object.is(now, value) || (property.type !== 'data' && isSameData(now, value))) return;
  if (property.options.set) property.options.set(target as never, property.copy(value));
  else (target as Fields)[name] = property.copy(value);
}

function writeFields({ target, kind, layout, values }: Contents): void {
  const fields = new Map<string, unknown>();
  for (let at = 0; at < values.length; at += 2) fields.set(values[at] as string, values[at + 1]);
  for (const [name, property] of layout.properties) {
    if (fields.has(name)) writeProperty(target, name, property, fields.get(name));
  }
  if (!layout.hasOwnFields) return;
  const isField = (key: string): boolean => !layout.schema?.properties.has(key);
  const wanted = [...fields.keys()].filter(isField);
  // Games loop over plain objects, so from the first key that is out of order, all are set anew.
  let isInOrder = true;
  for (const [index, key] of Object.keys(target).filter(isField).entries()) {
    isInOrder &&= kind !== 'object' || key === wanted[index];
    const mustMove =
      !isInOrder && Object.isExtensible(target) && Object.getOwnPropertyDescriptor(target, key)?.writable;
    if (mustMove || !fields.has(key)) Reflect.deleteProperty(target, key);
  }
  for (const key of wanted) {
    const value = fields.get(key);
    if (Object.hasOwn(target, key)) {
      if (!Object.is((target as Fields)[key], value)) Reflect.set(target, key, value);
    } else if (kind === 'object' || kind === 'instance' || !(key in target)) {
      // Not assigned: a key from a file could be `__proto__`, or name a setter.
      Reflect.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
    }
  }
}

/** Makes an object hold what it held, but for its private state. */
export function writeContents(contents: Contents): void {
  const { target, kind, layout, values, extras } = contents;
  if (extras) writeExtras(target, extras);
  if (kind === 'typed' || kind === 'buffer' || kind === 'view') {
    bytesOf(target).set(bytesOf(values[0] as object));
  } else if (readValues(target, kind, layout, values) === values) {
    return;
  } else if (hasFields(kind)) {
    writeFields(contents);
  } else if (kind === 'date') {
    (target as Date).setTime(values[0] as number);
  } else if (target instanceof Map) {
    // Past a subclass's own methods, which may count or sort.
    Map.prototype.clear.call(target);
    for (let at = 0; at < values.length; at += 2) Map.prototype.set.call(target, values[at], values[at + 1]);
  } else if (target instanceof Set) {
    Set.prototype.clear.call(target);
    for (const value of values) Set.prototype.add.call(target, value);
  } else if (Array.isArray(target) && !Object.isFrozen(target)) {
    for (let at = 0; at < values.length; at++) {
      if (at in values) target[at] = values[at];
      else delete target[at];
    }
    target.length = values.length;
  }
}

/** A new object of a data kind, for {@link writeContents} to fill. Bytes come filled. */
export function createData(kind: Kind, values: readonly unknown[], like?: object): object {
  if (like && isSubclassed(like)) return Object.setPrototypeOf(createData(kind, values), Object.getPrototypeOf(like));
  if (kind === 'object') return like && !Object.getPrototypeOf(like) ? Object.create(null) : {};
  if (kind === 'array') return [];
  if (kind === 'map') return new Map();
  if (kind === 'set') return new Set();
  if (kind === 'date') return new Date(0);
  const bytes = copyArray(values[0] as TypedArray);
  return kind === 'typed' ? bytes : kind === 'view' ? new DataView(bytes.buffer) : bytes.buffer;
}

/**
 * How a value is held: `field` by identity; `copy` as data that its owner takes anew; `property` likewise, by a schema;
 * `loose` by identity, as a schema's reference, which a file may leave out.
 */
export type Hold = 'field' | 'copy' | 'property' | 'loose';

/** The place of private state among an object's links. */
export const STATE = -1;

/** Calls `visit` with each object that `contents` refer to, and its index among the values, which the extras follow. */
export function forEachLink<Context>(
  { kind, layout, values, extras, state }: Contents,
  visit: (value: object, hold: Hold, index: number, context: Context) => void,
  context: Context,
): void {
  if (kind === 'typed' || kind === 'buffer' || kind === 'view') return;
  const stride = hasFields(kind) ? 2 : 1;
  for (let at = stride - 1; at < values.length; at += stride) {
    const value = values[at];
    if (!isObject(value) && typeof value !== 'symbol') continue;
    const type = at < layout.properties.length * 2 ? layout.properties[at >> 1][1].type : 'data';
    if (type === 'vector' || type === 'color') continue;
    visit(value as object, type === 'data' ? 'field' : type === 'reference' ? 'loose' : 'property', at, context);
  }
  for (let at = 1; extras && at < extras.length; at += 2) {
    if (isObject(extras[at])) visit(extras[at] as object, 'field', values.length + at, context);
  }
  if (isObject(state?.saved)) visit(state.saved, 'copy', STATE, context);
}
