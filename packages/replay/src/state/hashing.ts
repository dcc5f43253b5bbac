// A part has two hashes. The first is of its data, in which nodes and instances count only by being there; the second
// is of what those hold. Recordings keep them apart, so one that has only the first is still checked by it.
import { NodePool, Scene, type SceneNode } from '@tickwork/scene';
import { byName, Checksum } from '../data/checksum.js';
import { type Contents, isData, kindOf, readContents } from './contents.js';
import { createCopier } from './copying.js';
import type { Image } from './image.js';
import type { StatePart } from './state-part.js';

/** Hashes by name. 0 stands for nothing to hash. */
export type Hashes = [name: string, hash: number][];

const FIELDS = '\0fields';
/** The engine's own fields of nodes, which only affect drawing. */
const DRAWING = new Set(['name', 'castShadow']);

/** The name of the part that a hash belongs to. */
export const partOfHash = (name: string): string => (name.endsWith(FIELDS) ? name.slice(0, -FIELDS.length) : name);

/** Games change how things look in `update`, so a node counts by its user's fields and its private state alone. */
function simulatedFields({ target, kind, values: own, extras, state }: Contents): [string, unknown][] {
  const values = extras ?? own;
  const fields: [string, unknown][] = state ? [['', state.saved]] : [];
  for (let at = 0; at < values.length; at += 2) {
    const [key, value] = [values[at] as string, values[at + 1]];
    const isUserData = kind === 'node' && key === 'userData';
    const isField = kind !== 'node' || (!DRAWING.has(key) && (Object.hasOwn(target, key) || !(key in target)));
    if (isUserData ? value !== null : isField) fields.push([key, value]);
  }
  return fields.sort(byName);
}

function hashBoth(name: string, add: (checksum: Checksum) => void, fieldsOf: (target: object) => unknown[]): Hashes {
  const checksum = new Checksum();
  const met = new Set<object>();
  let order: object[] = [];
  checksum.onReference = (target) => order.push(target);
  add(checksum);
  const hash = checksum.value || 1;
  checksum.reset();
  let hasAny = false;
  while (order.length > 0) {
    const layer = order;
    const fields: unknown[] = [];
    order = [];
    for (const target of layer) {
      const kind = kindOf(target);
      // Whether a node that has left is disposed yet depends on the frame rate, and idle nodes affect nothing.
      const counts = kind === 'node' || (kind !== 'resource' && kind !== 'opaque' && !(target instanceof NodePool));
      const own = counts && !met.has(target) ? fieldsOf(target) : [];
      hasAny ||= own.length > 0;
      met.add(target);
      fields.push(own);
    }
    checksum.add(fields);
  }
  return [
    [name, hash],
    [name + FIELDS, hasAny ? checksum.value || 1 : 0],
  ];
}

const liveFieldsOf = (target: object): unknown[] =>
  kindOf(target) === 'node' && !(target as SceneNode).inScene ? [] : simulatedFields(readContents(target));

const hashNothing = (name: string): Hashes => [
  [name, 0],
  [name + FIELDS, 0],
];

export function hashPart(name: string, part: StatePart): Hashes {
  if (part.isEmpty) return hashNothing(name);
  return hashBoth(name, (checksum) => (part.hash ? part.hash(checksum) : checksum.add(part.save())), liveFieldsOf);
}

/** Hashes now what only the live parts can hash, and returns a function that does the rest from the image. */
export function deferHashes(image: Image): () => Hashes {
  const isDeferred = ({ part, capture }: Image['parts'][number]): boolean =>
    !part.isEmpty && (capture?.hash !== undefined || !part.hash);
  const deferred = image.parts.filter(isDeferred);
  const hashes = image.parts.flatMap((each) => (isDeferred(each) ? [] : hashPart(each.name, each.part)));
  return () => {
    const wasInScene = createSceneTest(image);
    const rest = deferred.flatMap(({ name, saved, capture }) => {
      const copy = createCopier((target) => image.find(target));
      const fieldsOf = (target: object): unknown[] => {
        // Data is here as a copy, whose fields are copies too.
        if (isData(kindOf(target))) return simulatedFields(readContents(target));
        const contents = image.find(target);
        if (!contents || (contents.kind === 'node' && !wasInScene(target as SceneNode))) return [];
        return simulatedFields(contents).map(([key, value]) => [key, copy(value)]);
      };
      const add = (checksum: Checksum): void =>
        capture?.hash ? capture.hash(checksum) : checksum.add(capture ? capture.save() : copy(saved));
      return hashBoth(name, add, fieldsOf);
    });
    return [...hashes, ...rest];
  };
}

function createSceneTest(image: Image): (node: SceneNode) => boolean {
  const answers = new Map<SceneNode, boolean>();
  return (node) => {
    const chain: SceneNode[] = [];
    let top = node;
    for (let up = image.placeOf(top)?.parent; up && !answers.has(top); up = image.placeOf(top)?.parent) {
      chain.push(top);
      top = up;
    }
    const answer = answers.get(top) ?? top instanceof Scene;
    for (const link of chain) answers.set(link, answer);
    return answer;
  };
}
