import { SceneNode } from '@tickwork/scene';
import { type Contents, isObject, kindOf } from '../state/contents.js';
import type { Image } from '../state/image.js';
import { ObjectPart, type StatePart } from '../state/state-part.js';
import { type Item, pathTo } from './listing.js';
import { type Membership, memberOf, nodeOfBody } from './members.js';
import type { WeakImage } from './weak-image.js';

/** The key under which a node's body is found. */
const BODY_KEY = '#body';
/** Begins the key under which a node has the one entry of a list that holds it, and is followed by that entry's field. */
const ENTRY_KEY = '#entry.';

/** Which object held which when a start was marked. An object that is no node is known by the way to it from a part. */
export class Holdings {
  private constructor(
    readonly image: WeakImage,
    readonly bodies: WeakMap<object, object>,
    readonly memberships: WeakMap<object, Membership>,
    /** The keys of {@link memberships}. */
    readonly members: WeakRef<object>[],
    /** Null where several entries hold a node in the same field. */
    readonly entries: WeakMap<object, Map<string, object | null>>,
    /** A save may want an enemy back that has died since, so the game's own objects are kept alive, by part. */
    readonly kept: ReadonlyMap<StatePart | null, readonly object[]>,
  ) {}

  static of(image: Image, weakImage: WeakImage, items: Iterable<Item>): Holdings {
    const kept = new Map<StatePart | null, object[]>();
    const holdings = new Holdings(weakImage, new WeakMap(), new WeakMap(), [], new WeakMap(), kept);
    const keptWith = new Map<object, object[]>();
    for (const { part } of image.parts) {
      if (!(part instanceof ObjectPart)) continue;
      kept.set(part, []);
      keptWith.set(part.target, kept.get(part) as object[]);
    }
    const ofNodes: object[] = [];
    kept.set(null, ofNodes);
    for (const item of items) {
      const { target, kind, owner } = item;
      const list = kind === 'node' ? ofNodes : keptWith.get((owner as Item | null)?.target as object);
      if (list && !keptWith.has(target)) keptWith.set(target, list);
      list?.push(target);
      if (kind !== 'node' && !item.isCopied) holdings.#note(item, image);
      if (holdings.memberships.has(target)) holdings.members.push(new WeakRef(target));
    }
    return holdings;
  }

  /** The same lookups, without keeping a level's nodes and parts alive. */
  outlast(parts: ReadonlySet<StatePart>, lasts: (node: SceneNode) => boolean): Holdings {
    const kept = new Map([...this.kept].filter(([part]) => part && parts.has(part)));
    // Copies of a level share what its file holds, which would otherwise lead back to the first copy's nodes.
    const memberships = new WeakMap<object, Membership>();
    const members = this.members.filter((member) => {
      const target = member.deref();
      const membership = target && this.memberships.get(target);
      if (!membership) return false;
      const { owner } = membership;
      // An owner comes before its members.
      const isGone =
        owner instanceof SceneNode
          ? !lasts(owner)
          : isObject(owner) && this.memberships.has(owner) && !memberships.has(owner);
      if (!isGone) memberships.set(target, membership);
      return !isGone;
    });
    return new Holdings(this.image.outlast(parts), this.bodies, memberships, members, this.entries, kept);
  }

  rootOf(part: string): unknown {
    return this.image.parts.find(({ name }) => name === part)?.saved;
  }

  /** What an object held under a key then, or else what `otherwise` says that it holds. */
  memberOf(owner: object, key: string, otherwise: (owner: object) => Contents | undefined): object | undefined {
    if (key === BODY_KEY) return this.bodies.get(owner);
    if (key.startsWith(ENTRY_KEY)) return this.entries.get(owner)?.get(key) ?? undefined;
    const contents = this.image.find(owner) ?? otherwise(owner);
    return contents && memberOf(contents, key);
  }

  /** The ways to an object, the best first. A list may change its order, so an entry is better known by its node. */
  membershipsOf(target: object): Membership[] {
    const membership = this.memberships.get(target);
    if (!membership) return [];
    const [node, key] =
      nodesOf(this.image.find(target)).find(([each, field]) => this.entries.get(each)?.get(field) === target) ?? [];
    return node && key ? [{ owner: node, path: [key] }, membership] : [membership];
  }

  #note(item: Item, image: Image): void {
    const { target } = item;
    const node = nodeOfBody(item);
    if (node && image.indexOf(node) >= 0 && !this.bodies.has(node)) {
      this.bodies.set(node, target);
      this.memberships.set(target, { owner: node, path: [BODY_KEY] });
      return;
    }
    const [owner, path] = pathTo(item, ({ isCopied }) => !isCopied);
    if (owner === null || !isObject(target)) return;
    this.memberships.set(target, { owner: typeof owner === 'string' ? owner : owner.target, path });
    if (typeof owner === 'string' || (owner.kind !== 'array' && owner.kind !== 'set')) return;
    for (const [held, key] of nodesOf(item.contents)) {
      const entries = this.entries.get(held) ?? new Map();
      this.entries.set(held, entries.set(key, entries.has(key) ? null : target));
    }
  }
}

/** The nodes that an object has in its fields, themselves or by their bodies, each with its key among the entries. */
function nodesOf(contents: Contents | undefined): [node: SceneNode, key: string][] {
  if (contents?.kind !== 'object' && contents?.kind !== 'instance') return [];
  return contents.values.flatMap((target, at, values): [SceneNode, string][] => {
    const node =
      target instanceof SceneNode ? target : isObject(target) && nodeOfBody({ target, kind: kindOf(target) });
    return node ? [[node, ENTRY_KEY + values[at - 1]]] : [];
  });
}
