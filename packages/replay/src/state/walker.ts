// Follows references from the parts, and so never passes scenery. What it read of each object stays beside that object,
// and goes into the next image too unless the object has changed.
import { Disposable } from '@tickwork/lifetime';
import { type NodePool, nodeState, SceneNode } from '@tickwork/scene';
import { Reference } from '../data/packing.js';
import { isSubclassed } from '../data/subclasses.js';
import {
  type Contents,
  forEachLink,
  type Hold,
  isData,
  isObject,
  isStateless,
  type Kind,
  kindOf,
  readContents,
} from './contents.js';
import { Image } from './image.js';
import { type Place, TRANSFORM_LENGTH } from './placement.js';
import { describeUnsaved, warnIfUnreadable } from './private-fields.js';
import { ObjectPart, type StatePart } from './state-part.js';

class Entry {
  contents: Contents | null = null;
  place: Place | null = null;
  /** The last walks in which it was met, read, placed, and searched for descendants. */
  metIn = 0;
  readIn = 0;
  placedIn = 0;
  searchedIn = 0;
  isKept = false;
  isWeak = false;
  unsaved: string | null = null;

  constructor(
    readonly target: object,
    readonly kind: Kind,
    readonly pool: NodePool | undefined,
  ) {}
}

export interface WalkOptions {
  /** Use the parts' fast forms. The image's captures must then be disposed. */
  usesCaptures: boolean;
  /** Include what is below bodies. */
  includesDescendants: boolean;
  /** More objects, which are state whether or not a part refers to them. */
  extras: Iterable<object>;
  /** More nodes, which are state while they are in a scene. */
  nodes: readonly SceneNode[];
}

const MOST_SPARE_BUFFERS = 16;

export class Walker {
  readonly #entries = new WeakMap<object, Entry>();
  readonly #lists = new WeakMap<readonly SceneNode[], Entry[]>();
  readonly #spareBuffers: Float64Array[] = [];
  #walk = 0;
  #met: Entry[] = [];
  #unread: Entry[] = [];
  /** Nodes whose descendants are state. */
  #tops: Entry[] = [];
  #assets: object[] = [];
  #includesDescendants = false;
  #hasWarned = false;

  walk(parts: ReadonlyMap<string, StatePart>, options: WalkOptions): Image {
    const image = new Image();
    this.#walk++;
    this.#assets = image.assets;
    try {
      for (const [name, part] of parts) {
        this.#includesDescendants = options.includesDescendants && part.includesDescendants === true;
        const capture = options.usesCaptures ? part.capture?.() : undefined;
        const saved = part instanceof ObjectPart ? part.target : capture ? undefined : part.save();
        image.parts.push({ name, part, saved, capture });
        if (isObject(saved)) this.#meetValue(saved, part instanceof ObjectPart, this.#includesDescendants);
        if (capture) this.#meetNodes(capture.nodes, false);
        if (capture?.weakNodes) this.#meetNodes(capture.weakNodes, true);
        for (const target of part.held?.() ?? []) {
          if (target instanceof SceneNode) this.#meet(this.#entryOf(target), true, false);
          else image.held.push(target);
        }
        this.#readAll(image);
      }
      this.#includesDescendants = false;
      for (const extra of options.extras) {
        image.extras.push(extra);
        this.#meet(this.#entryOf(extra), true, true);
      }
      for (const top of this.#tops) this.#meetDescendants(top);
      for (const entry of this.#entriesOf(options.nodes)) {
        if ((entry.target as SceneNode).inScene) this.#meet(entry, true, false);
      }
      this.#readAll(image);
      this.#finish(image, parts);
      return image;
    } catch (error) {
      for (const { capture } of image.parts) capture?.dispose();
      throw error;
    } finally {
      this.#met = [];
      this.#unread = [];
      this.#tops = [];
      this.#assets = [];
    }
  }

  /** Whether an object is in the latest image. */
  hasMet(target: object): boolean {
    return this.#entries.get(target)?.metIn === this.#walk;
  }

  /** Takes back the buffers of an image that will not be used again. */
  recycle(image: Image): void {
    for (const { capture } of image.parts) capture?.dispose();
    if (this.#spareBuffers.length < MOST_SPARE_BUFFERS) this.#spareBuffers.push(image.transforms);
  }

  #entryOf(target: object): Entry {
    let entry = this.#entries.get(target);
    if (!entry) {
      entry = new Entry(target, kindOf(target), target instanceof SceneNode ? nodeState.poolOf(target) : undefined);
      const isLookedInto =
        (!isData(entry.kind) || isSubclassed(target)) && entry.kind !== 'opaque' && !isStateless(target);
      if (isLookedInto) entry.unsaved = describeUnsaved(target);
      else if (entry.kind === 'opaque') this.#hasWarned ||= warnIfUnreadable(target);
      this.#entries.set(target, entry);
    }
    return entry;
  }

  #entriesOf(nodes: readonly SceneNode[]): Entry[] {
    if (!this.#lists.has(nodes))
      this.#lists.set(
        nodes,
        nodes.map((node) => this.#entryOf(node)),
      );
    return this.#lists.get(nodes) as Entry[];
  }

  #meetNodes(nodes: readonly SceneNode[], isWeak: boolean): void {
    for (const entry of this.#entriesOf(nodes)) {
      this.#meet(entry, true, isWeak);
      if (this.#includesDescendants && (entry.target as SceneNode).firstChild !== null) this.#tops.push(entry);
    }
  }

  #meetValue(value: object, isKept: boolean, isTop: boolean): void {
    const isWeak = value instanceof WeakRef;
    const target = isWeak ? value.deref() : value instanceof Reference ? value.target : value;
    if (!isObject(target)) return;
    const isConstant = !isKept && target === value && Object.isFrozen(value) && isData(kindOf(value));
    if (isConstant && !(value instanceof Map || value instanceof Set)) return;
    const entry = this.#entryOf(target);
    this.#meet(entry, isKept || target !== value, isWeak);
    if (isTop && entry.kind === 'node') this.#tops.push(entry);
  }

  readonly #meetLink = (value: object, hold: Hold, index: number, owner: Entry): void => {
    const isProperty = index >= 0 && index < (owner.contents as Contents).layout.properties.length * 2;
    if (isProperty && value instanceof Disposable) this.#noteAsset(this.#entryOf(value));
    const isKept = owner.isKept && (hold === 'field' || hold === 'loose');
    this.#meetValue(value, isKept, this.#includesDescendants && !owner.isKept);
  };

  #noteAsset(entry: Entry): void {
    if (entry.kind !== 'opaque' || entry.metIn === this.#walk) return;
    entry.metIn = this.#walk;
    this.#assets.push(entry.target);
  }

  #meet(entry: Entry, isKept: boolean, isWeak: boolean): void {
    if (entry.kind === 'opaque') return;
    if (entry.metIn !== this.#walk) {
      entry.metIn = this.#walk;
      entry.isKept = isKept || !isData(entry.kind);
      entry.isWeak = isWeak;
      this.#met.push(entry);
      this.#unread.push(entry);
      return;
    }
    entry.isWeak &&= isWeak;
    if (entry.isKept || !isKept) return;
    // It was met as a part's data first. What it holds must now be kept too.
    entry.isKept = true;
    this.#unread.push(entry);
  }

  #meetDescendants(top: Entry): void {
    const stack = [top];
    for (let entry = stack.pop(); entry; entry = stack.pop()) {
      if (entry.searchedIn === this.#walk) continue;
      entry.searchedIn = this.#walk;
      for (let child = (entry.target as SceneNode).firstChild; child !== null; child = child.nextSibling) {
        const below = this.#entryOf(child);
        this.#meet(below, true, top.isWeak);
        stack.push(below);
      }
    }
  }

  #readAll(image: Image): void {
    for (let entry = this.#unread.pop(); entry; entry = this.#unread.pop()) {
      if (isDisposed(entry.target, entry.kind)) continue;
      if (entry.readIn !== this.#walk) entry.contents = readContents(entry.target, entry.contents);
      entry.readIn = this.#walk;
      forEachLink(entry.contents as Contents, this.#meetLink, entry);
      if (!entry.pool || entry.pool.disposed) continue;
      const pool = this.#entryOf(entry.pool);
      if (pool.metIn !== this.#walk) image.extras.push(entry.pool);
      this.#meet(pool, true, false);
    }
  }

  #finish(image: Image, parts: ReadonlyMap<string, StatePart>): void {
    const weak: Entry[] = [];
    for (const entry of this.#met) {
      if (entry.readIn !== this.#walk) continue;
      // One that is a part saves itself.
      if (entry.unsaved && ![...parts.values()].includes(entry.target as StatePart)) image.unsaved ??= entry.unsaved;
      if (entry.isKept) image.kept.push(entry.contents as Contents);
      else image.copied.set(entry.target, entry.contents as Contents);
      // A part's live data must not go on holding what it has let go of.
      if (!entry.isKept && entry.kind !== 'typed') entry.contents = null;
      if (entry.kind !== 'node') continue;
      if (entry.isWeak) weak.push(entry);
      else this.#placeWithAncestors(image, entry, false);
    }
    for (const entry of weak) this.#placeWithAncestors(image, entry, true);

    const { places } = image;
    const length = places.length * TRANSFORM_LENGTH;
    const spare = this.#spareBuffers.pop();
    image.transforms = spare && spare.length >= length ? spare : new Float64Array(length + (length >> 3));
    for (let index = 0; index < places.length; index++) {
      nodeState.readTransform(places[index].node, image.transforms, index * TRANSFORM_LENGTH);
    }
    image.arrivals = nodeState.countArrivals();
  }

  #placeWithAncestors(image: Image, first: Entry, isWeak: boolean): void {
    for (let entry = first; entry.placedIn !== this.#walk; ) {
      entry.placedIn = this.#walk;
      const node = entry.target as SceneNode;
      const { parent, nextSibling: next, visible } = node;
      const rank = nodeState.rankOf(node);
      const last = entry.place;
      const isSame =
        last?.parent === parent &&
        last.next === next &&
        last.rank === rank &&
        last.visible === visible &&
        last.isWeak === isWeak;
      if (!isSame) entry.place = { node, parent, next, rank, visible, isWeak, pool: entry.pool };
      image.places.push(entry.place as Place);
      if (parent === null) return;
      entry = this.#entryOf(parent);
    }
  }
}

/** Nothing can be read from or written to such an object. */
export function isDisposed(target: object, kind: Kind): boolean {
  return (kind === 'node' || kind === 'resource') && (target as SceneNode).disposed;
}
