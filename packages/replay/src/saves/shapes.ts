// What a file must say of an object beside its values, for a new one to be like it.
import { ARRAY_TYPES, arrayTypeOf, isPlainObject, type TypedArray } from '../data/packing.js';
import { type Contents, isObject } from '../state/contents.js';
import type { Item } from './listing.js';

/** Whether data is of a user's class. Node's `Buffer` is just bytes. */
export function hasClass({ target, kind, contents }: Item): boolean {
  if (kind !== 'typed') return contents?.extras !== undefined;
  return target.constructor.name !== arrayTypeOf(target as TypedArray) && !('readUInt8' in target);
}

export const hasAccessors = ({ target, kind }: Item): boolean =>
  kind === 'object' && Object.values(Object.getOwnPropertyDescriptors(target)).some(({ get }) => get);

export const isBare = ({ target, kind }: Item): boolean => kind === 'object' && !Object.getPrototypeOf(target);

const spanOf = (target: object): DataView | Uint8Array =>
  target instanceof ArrayBuffer ? new Uint8Array(target) : (target as DataView);

/** For each view that lies in other bytes of the state, those and its offset in them. */
export function findViews(items: Iterable<Item>): Map<object, [whole: object, byteOffset: number]> {
  const sharers = new Map<ArrayBufferLike, object[]>();
  for (const { target, kind, isCopied } of items) {
    if (isCopied || (kind !== 'typed' && kind !== 'view' && kind !== 'buffer')) continue;
    const { buffer } = spanOf(target);
    if (!sharers.has(buffer)) sharers.set(buffer, []);
    sharers.get(buffer)?.[kind === 'buffer' ? 'unshift' : 'push'](target);
  }
  const views = new Map<object, [object, number]>();
  for (const targets of sharers.values()) {
    const spans = targets.map((target) => ({ target, at: spanOf(target).byteOffset, size: spanOf(target).byteLength }));
    let whole: (typeof spans)[number] | undefined;
    for (const span of spans.sort((one, another) => one.at - another.at || another.size - one.size)) {
      if (whole && span.at + span.size <= whole.at + whole.size)
        views.set(span.target, [whole.target, span.at - whole.at]);
      else whole = span;
    }
  }
  return views;
}

/** A view like `own` of the bytes of `whole`, or `own` itself if it does not fit there. */
export function viewInto(whole: object | null, byteOffset: number, own: object): object {
  if (!ArrayBuffer.isView(own) || !(ArrayBuffer.isView(whole) || whole instanceof ArrayBuffer)) return own;
  const { buffer, byteOffset: start, byteLength } = spanOf(whole);
  const { BYTES_PER_ELEMENT: size = 1 } = own as TypedArray;
  if (byteOffset + own.byteLength > byteLength || (start + byteOffset) % size !== 0) return own;
  const type = own instanceof DataView ? DataView : ARRAY_TYPES[arrayTypeOf(own as TypedArray)];
  return new (type as DataViewConstructor)(buffer as ArrayBuffer, start + byteOffset, own.byteLength / size);
}

/** For each object that has replaced a like one in a field, as `{ ...old }` does, the one that the field began with. */
export function findForerunners(
  items: Iterable<Item>,
  birthOf: (target: object) => Contents | undefined,
): Map<object, object> {
  const forerunners = new Map<object, object>();
  const fields = new Map<object, Map<string, unknown>>();
  const fieldsAtBirth = (target: object): Map<string, unknown> => {
    if (!fields.has(target)) fields.set(target, toFields(birthOf(target)?.values ?? []));
    return fields.get(target) as Map<string, unknown>;
  };
  for (const { target, kind, contents, isCopied, owner, key } of items) {
    if ((kind !== 'object' && kind !== 'instance') || isCopied || !contents || birthOf(target)) continue;
    if (!isObject(owner) || !(isPlainObject(owner.target) || owner.kind === 'instance' || owner.kind === 'node'))
      continue;
    const former = fieldsAtBirth(forerunners.get(owner.target) ?? owner.target).get(key);
    if (!isObject(former) || Object.getPrototypeOf(former) !== Object.getPrototypeOf(target)) continue;
    const [theirs, ours] = [[...fieldsAtBirth(former).keys()], toFields(contents.values)];
    if (theirs.length > 0 && theirs.every((name) => ours.has(name))) forerunners.set(target, former);
  }
  return forerunners;
}

/** From keys and values in turns. */
export const toFields = (list: readonly unknown[]): Map<string, unknown> =>
  new Map(Array.from({ length: list.length / 2 }, (_, at) => [list[at * 2] as string, list[at * 2 + 1]]));
