// One scene's transforms in typed arrays. Setters mark bits, and `resolve` recomputes only what they marked, so a frame
// costs what changed. The world matrices here are the drawn ones, in float32; a node's own getters work from the local
// transforms in float64 and never wait for a resolve.
import { $hooks, $page, $slot } from '../keys.js';
import { TRS_LENGTH } from '../math/trs.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from './pose-store.js';
import { hasCancelled, PrecisePlacer } from './precise-placer.js';
import { clearBit, createBits, hasBit, lowestSlot, nextWord, setBit, withLength, writeBit } from './slot-bits.js';
import { TransformPage } from './transform-page.js';
import { applyParent, composeRows, isIdentity, WORLD_LENGTH } from './world-rows.js';

const INITIAL_CAPACITY = 64;
/** A store that has never been larger keeps its memory. */
const SMALLEST_TRIMMED = 16_384;
const ROOT_SLOT = 0;
const NO_PARENT = -1;

/** One consumer's own place in a scene's changes. The store sets bits, and the consumer clears them. */
export interface ChangeFeed {
  /** Slots whose world matrix was recomputed. */
  moved: Int32Array;
  /** Slots whose node came, went, or changed in any other way that affects drawing. */
  changed: Int32Array;
  /** For a consumer that follows motion: told of each slot whose node is new, teleported or has a new parent. */
  onJump?(slot: number): void;
}

export class TransformStore {
  /** The most slots that there has been room for. Bit sets keep that size; the large arrays shrink after a peak. */
  capacity = INITIAL_CAPACITY;
  readonly page: TransformPage = new TransformPage(INITIAL_CAPACITY);
  world: Float32Array = new Float32Array(INITIAL_CAPACITY * WORLD_LENGTH);
  readonly nodes: (SceneNode | null)[] = [];
  /** Slots whose world matrix turns space inside out. */
  mirrored: Int32Array = createBits(INITIAL_CAPACITY);

  #parents: Int32Array = new Int32Array(INITIAL_CAPACITY);
  /** Slots that may have children; only these pass a change on. */
  #branches: Int32Array = createBits(INITIAL_CAPACITY);
  /** Slots whose parent is not the root. */
  #nested: Int32Array = createBits(INITIAL_CAPACITY);
  /** Slots that were last drawn between two poses. */
  #blended: Int32Array = createBits(INITIAL_CAPACITY);
  #hasBlended = false;
  /** The work list of both passes, which do not recurse. No chain is longer than the capacity. */
  #stack: Int32Array = new Int32Array(INITIAL_CAPACITY);
  /** While it is, the root's matrix need not be multiplied in. */
  #isRootIdentity = false;
  /** It may list slots that {@link trim} has cut off since. */
  #freeSlots: number[] = [];
  readonly #feeds: ChangeFeed[] = [];
  readonly #placer = new PrecisePlacer();

  /** Words of a bit set that can hold a used slot. */
  get wordCount(): number {
    return (this.page.end + 31) >> 5;
  }

  /** Starts a feed in which everything that is in the scene counts as new. */
  openFeed(): ChangeFeed {
    const feed = { moved: createBits(this.capacity), changed: createBits(this.capacity) };
    for (let slot = 0; slot < this.page.end; slot++) {
      setBit(feed.moved, slot);
      setBit(feed.changed, slot);
    }
    this.#feeds.push(feed);
    return feed;
  }

  closeFeed(feed: ChangeFeed): void {
    const index = this.#feeds.indexOf(feed);
    if (index >= 0) this.#feeds.splice(index, 1);
  }

  /** Gives a node, whose parent already has one, a slot. */
  allocate(node: SceneNode): number {
    let slot = this.#freeSlots.pop();
    while (slot !== undefined && slot >= this.page.end) slot = this.#freeSlots.pop();
    slot ??= this.page.end++;
    if (slot === this.#parents.length) this.#grow();
    this.nodes[slot] = node;
    this.setParent(slot, node.parent === null ? NO_PARENT : node.parent[$slot]);
    this.markChanged(slot);
    return slot;
  }

  free(slot: number): void {
    this.nodes[slot] = null;
    clearBit(this.page.dirty, slot);
    clearBit(this.#branches, slot);
    clearBit(this.#blended, slot);
    this.markChanged(slot);
    this.#freeSlots.push(slot);
  }

  /** Gives back the memory of a peak. Slots never move, so only the unused ones at the end can go, a word at a time. */
  trim(): void {
    const { page, nodes } = this;
    if (this.#parents.length < SMALLEST_TRIMMED) return;
    for (let slot = page.end - 1; slot >= INITIAL_CAPACITY && nodes[slot] === null; slot--) {
      if ((slot & 31) === 0) page.end = slot;
    }
    if (page.end * 8 > this.#parents.length) return;
    this.#resizeRows(this.wordCount * 64);
    this.#freeSlots = this.#freeSlots.filter((slot) => slot < page.end);
  }

  /** -1 for the root. */
  parentOf(slot: number): number {
    return this.#parents[slot];
  }

  setParent(slot: number, parentSlot: number): void {
    this.#parents[slot] = parentSlot;
    if (parentSlot !== NO_PARENT) setBit(this.#branches, parentSlot);
    writeBit(this.#nested, slot, parentSlot !== ROOT_SLOT);
    setBit(this.page.dirty, slot);
    this.markJumped(slot);
  }

  markJumped(slot: number): void {
    for (let index = 0; index < this.#feeds.length; index++) this.#feeds[index].onJump?.(slot);
  }

  markChanged(slot: number): void {
    for (let index = 0; index < this.#feeds.length; index++) setBit(this.#feeds[index].changed, slot);
  }

  /** Brings `world` up to date, with the moving nodes of `poses` between their two poses, and tells every feed. */
  resolve(poses: PoseStore | null): void {
    this.#markBlended(poses);
    this.#markDescendants();
    this.#placer.begin(poses);
    const { dirty } = this.page;
    if (hasBit(dirty, ROOT_SLOT)) {
      this.#resolveSlot(ROOT_SLOT);
      this.#isRootIdentity = isIdentity(this.world, ROOT_SLOT);
    }
    for (let word = nextWord(dirty, 0); word < dirty.length; word = nextWord(dirty, word + 1)) {
      if (this.#isRootIdentity) this.#resolveTopLevel(word);
      while (dirty[word] !== 0) this.#resolveChain(lowestSlot(word, dirty[word]));
    }
  }

  /** Writes a slot's drawn matrix to rows that hold its parent's. Returns whether the node's own transform mirrors. */
  place(world: Float32Array, slot: number, placer: PrecisePlacer): boolean {
    const parent = this.#parents[slot];
    const isBlended = hasBit(this.#blended, slot);
    const pose = isBlended ? this.nodes[slot]?.[$hooks]?.pose : null;
    const isMirrored = composeRows(world, slot, pose ? pose.values : this.page.local, pose ? 0 : slot * TRS_LENGTH);
    if (parent === ROOT_SLOT && this.#isRootIdentity && world === this.world) return isMirrored;
    if (parent >= 0) applyParent(world, slot, parent);
    if (parent < 0 || hasCancelled(world, slot, parent)) placer.place(world, this.nodes[slot] as SceneNode, isBlended);
    return isMirrored;
  }

  /** The commonest slots of a word: those whose world matrix is their local one. */
  #resolveTopLevel(word: number): void {
    const { world, page } = this;
    const { local } = page;
    const slots = page.dirty[word] & ~(this.#nested[word] | this.#blended[word]);
    let mirrored = 0;
    for (let bits = slots; bits !== 0; bits &= bits - 1) {
      const slot = lowestSlot(word, bits);
      if (composeRows(world, slot, local, slot * TRS_LENGTH)) mirrored |= 1 << slot;
    }
    this.#finish(word, slots, mirrored);
  }

  /** Slots are in no order, so stale ancestors are resolved first, while their descendants wait on the stack. */
  #resolveChain(last: number): void {
    const { dirty } = this.page;
    const stack = this.#stack;
    let depth = 0;
    for (let slot = last; hasBit(dirty, slot); slot = this.#parents[slot]) stack[depth++] = slot;
    while (depth > 0) this.#resolveSlot(stack[--depth]);
  }

  #resolveSlot(slot: number): void {
    const parent = this.#parents[slot];
    const isMirrored = this.place(this.world, slot, this.#placer) !== (parent >= 0 && hasBit(this.mirrored, parent));
    this.#finish(slot >> 5, 1 << slot, isMirrored ? 1 << slot : 0);
  }

  /** Tells the feeds that some slots of a word are resolved. One that turned inside out is drawn in another way. */
  #finish(word: number, slots: number, mirrored: number): void {
    const flipped = (this.mirrored[word] & slots) ^ mirrored;
    this.mirrored[word] ^= flipped;
    this.page.dirty[word] &= ~slots;
    for (let index = 0; index < this.#feeds.length; index++) {
      this.#feeds[index].moved[word] |= slots;
      if (flipped !== 0) this.#feeds[index].changed[word] |= flipped;
    }
  }

  /** What was blended last time must be recomputed too, since it may have come to rest. */
  #markBlended(poses: PoseStore | null): void {
    const dirty = this.page.dirty;
    const blended = this.#blended;
    for (let word = 0, wordCount = this.#hasBlended ? this.wordCount : 0; word < wordCount; word++) {
      dirty[word] |= blended[word];
      blended[word] = 0;
    }
    this.#hasBlended = poses !== null && poses.movingCount > 0;
    if (poses === null) return;
    for (let index = 0; index < poses.movingCount; index++) {
      const pose = poses.movingPose(index);
      if (pose.node[$page] !== this.page) continue;
      pose.blend();
      setBit(blended, pose.node[$slot]);
      setBit(dirty, pose.node[$slot]);
    }
  }

  #markDescendants(): void {
    const dirty = this.page.dirty;
    const branches = this.#branches;
    const stack = this.#stack;
    for (let word = nextWord(dirty, 0); word < dirty.length; word = nextWord(dirty, word + 1)) {
      for (let bits = dirty[word] & branches[word]; bits !== 0; bits &= bits - 1) {
        let depth = 0;
        stack[depth++] = lowestSlot(word, bits);
        while (depth > 0) {
          const parent = this.nodes[stack[--depth]] as SceneNode;
          for (let child = parent.firstChild; child !== null; child = child.nextSibling) {
            // A child that is dirty already has its own turn in the outer loop.
            if (hasBit(dirty, child[$slot])) continue;
            setBit(dirty, child[$slot]);
            if (hasBit(branches, child[$slot])) stack[depth++] = child[$slot];
          }
        }
      }
    }
  }

  #resizeRows(rows: number): void {
    const resize = <Rows extends Int32Array | Float32Array | Float64Array>(array: Rows, length: number): Rows =>
      length < array.length ? (array.slice(0, length) as Rows) : withLength(array, length);
    this.page.local = resize(this.page.local, rows * TRS_LENGTH);
    this.world = resize(this.world, rows * WORLD_LENGTH);
    this.#parents = resize(this.#parents, rows);
    this.#stack = new Int32Array(rows);
  }

  #grow(): void {
    // A large store grows by little, since the slack counts towards memory per node.
    const rows = this.#parents.length;
    const wordCount = Math.ceil((rows * (rows < 4096 ? 2 : 1.25)) / 32);
    this.#resizeRows(wordCount * 32);
    this.capacity = Math.max(this.capacity, wordCount * 32);
    this.page.dirty = withLength(this.page.dirty, wordCount);
    this.mirrored = withLength(this.mirrored, wordCount);
    this.#nested = withLength(this.#nested, wordCount);
    this.#branches = withLength(this.#branches, wordCount);
    this.#blended = withLength(this.#blended, wordCount);
    for (const feed of this.#feeds) {
      feed.moved = withLength(feed.moved, wordCount);
      feed.changed = withLength(feed.changed, wordCount);
    }
  }
}
