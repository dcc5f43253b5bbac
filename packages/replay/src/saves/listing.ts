import { nodeState, SceneNode } from '@tickwork/scene';
import { byName } from '../data/checksum.js';
import { Reference } from '../data/packing.js';
import { type Contents, forEachLink, type Hold, isData, type Kind, kindOf } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { ObjectPart } from '../state/state-part.js';
import { keyAt, POOL_KEY, unwrap } from './members.js';
import type { Need } from './save.js';

/** An object of an image, and the way by which it was first reached. */
export interface Item {
  readonly target: object;
  readonly kind: Kind;
  readonly contents: Contents | undefined;
  /** Data that is restored by making a copy, and so has no identity. */
  readonly isCopied: boolean;
  readonly need: Need;
  /** Another item, the name of a part, or null. */
  readonly owner: Item | string | null;
  readonly key: string;
  mentions: number;
  /** A plain object that runs as a behaviour, for which no copy will do. */
  isBehavior: boolean;
  /** Whether a part refers to it weakly, as one does to the handles of what it runs. */
  isListed: boolean;
  /** Part of a schema's property, whose resources a file may leave out. */
  readonly isLoose: boolean;
}

export interface Listing {
  /** What each part saved, by name. */
  readonly roots: ReadonlyMap<string, unknown>;
  /** In an order that depends on the state alone. */
  readonly items: ReadonlyMap<object, Item>;
}

type Mention = [
  target: object,
  owner: Item['owner'],
  key: string,
  isLoose: boolean,
  isBehavior: boolean,
  isListed: boolean,
];

/** Lists all that an image refers to. The game's objects go first, so that what they hold is known by their fields. */
export function listImage(image: Image): Listing {
  const roots = new Map(image.parts.map(({ name, saved, capture }) => [name, capture ? capture.save() : saved]));
  const items = new Map<object, Item>();
  const queues: Record<Need, Mention[]> = { required: [], wanted: [], weak: [] };
  const mention = (value: unknown, need: Need, owner: Item['owner'], key = '', isLoose = false): void => {
    const target = unwrap(value);
    if (target === undefined) return;
    const mayLack = isLoose && need === 'required' && !(target instanceof SceneNode) && !isData(kindOf(target));
    const queue = queues[value instanceof WeakRef ? 'weak' : mayLack ? 'wanted' : need];
    queue.push([target, owner, key, isLoose, value instanceof Reference, value instanceof WeakRef]);
  };
  const mentionLink = (value: object, hold: Hold, index: number, item: Item): void => {
    const isLoose = hold === 'loose' || hold === 'property' || (item.isLoose && item.isCopied);
    mention(value, item.need, item, keyAt(item.contents as Contents, index, item.isCopied), isLoose);
  };
  const drain = (need: Need): void => {
    for (const [target, owner, key, isLoose, isBehavior, isListed] of queues[need]) {
      const known = items.get(target);
      if (known) {
        known.mentions++;
        known.isBehavior ||= isBehavior;
        known.isListed ||= isListed;
        continue;
      }
      const kind = kindOf(target);
      const contents = isData(kind) ? image.contentsOf(target) : image.find(target);
      const isCopied = isData(kind) && (image.copied.has(target) || !image.find(target));
      const item: Item = {
        target,
        kind,
        contents,
        isCopied,
        need,
        owner,
        key,
        mentions: 1,
        isBehavior,
        isListed,
        isLoose,
      };
      items.set(target, item);
      if (contents) forEachLink(contents, mentionLink, item);
      if (!(target instanceof SceneNode)) continue;
      mention(image.placeOf(target)?.parent, need, null);
      const pool = nodeState.poolOf(target);
      if (pool && image.find(pool)) mention(pool, need === 'weak' ? need : 'wanted', item, POOL_KEY);
    }
    queues[need] = [];
  };

  const names = image.parts.map(({ name, part }): [string, boolean] => [name, part instanceof ObjectPart]).sort(byName);
  for (const areObjects of [true, false]) {
    for (const [name, isObjectPart] of names)
      if (isObjectPart === areObjects) mention(roots.get(name), 'required', name);
    drain('required');
  }
  for (const { node, isWeak } of image.places) if (!items.has(node)) mention(node, isWeak ? 'weak' : 'wanted', null);
  for (const extra of image.extras) mention(extra, 'wanted', null);
  drain('wanted');
  drain('weak');
  return { roots, items };
}

/** The nearest holder of an item that passes a test, or else its part, and the keys that lead from there to it. */
export function pathTo(item: Item, isOwner: (holder: Item) => boolean): [owner: Item | string | null, path: string[]] {
  const path: string[] = [];
  let at = item;
  for (; typeof at.owner === 'object' && at.owner !== null; at = at.owner) {
    path.push(at.key);
    if (isOwner(at.owner)) break;
  }
  return [at.owner, path.reverse()];
}
