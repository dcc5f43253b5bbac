// Tells shaders where things were in the last frame. Each node that has moved, and each deformed mesh, gets four of the
// frame's rows, which its row of the object table points to:
//   three rows of its last matrix, counted from the last anchor
//   the way from that anchor to the present one | its deformer's row, in a copy of the last frame's
// So a frame costs what moved, and a node without such rows is taken to be still.
import { clearBit, hasBit, lowestSlot, nextWord, setBit, withLength } from '../../transforms/slot-bits.js';
import type { ChangeFeed, TransformStore } from '../../transforms/transform-store.js';
import { WORLD_LENGTH } from '../../transforms/world-rows.js';
import type { FrameRows } from '../view-planner.js';

/** A scene as a renderer has just brought it up to date. */
export interface MovingScene {
  readonly store: TransformStore;
  readonly anchor: Float64Array;
  readonly world: Float32Array;
  /** What each slot's mesh is drawn with. It differs when the deformer's shader or the primitive does. */
  readonly batchOf: readonly (object | null)[];
  readonly deformedSlots: Int32Array;
  /** The object table, and the slots whose row is to be uploaded. */
  readonly objects: Float32Array;
  readonly changedObjects: Int32Array;
  readonly rows: FrameRows;
  readonly firstDeformerRow: number;
  readonly endDeformerRow: number;
}

const ROW_LENGTH = 4;
// In a row of the object table. The lowest bit of the second is not ours.
const DEFORMER_ROW = 2;
const MOTION_ROW = 3;

export class MotionRows {
  readonly #scene: MovingScene;
  readonly #feed: ChangeFeed;
  readonly #anchor: Float64Array;

  // The last frame's.
  #world = new Float32Array(0);
  #deformerRows = new Float32Array(0);
  #deformerRowCount = 0;
  /** By slot, counted within {@link #deformerRows}. */
  #deformerRowOf = new Int32Array(0);
  /** By slot; null for one that was not deformed. */
  readonly #deformedBatches: (object | null)[] = [];
  #shown = new Int32Array(0);
  /** The slots that have rows. */
  #pointing = new Int32Array(0);

  #jumped = new Int32Array(0);
  #hasJumps = false;

  constructor(scene: MovingScene) {
    this.#scene = scene;
    this.#anchor = scene.anchor.slice();
    this.#feed = scene.store.openFeed();
    this.#feed.onJump = (slot) => {
      // A slot beyond these has not been shown, and so has no past anyway.
      if (slot >> 5 < this.#jumped.length) setBit(this.#jumped, slot);
      this.#hasJumps = true;
    };
  }

  update(): void {
    const { world, anchor, rows, deformedSlots, store } = this.#scene;
    const { moved, changed } = this.#feed;
    this.#matchCapacity();
    // The row before the copy keeps any pointer from being 0.
    const copyRow = rows.append(1 + this.#deformerRowCount) + 1;
    copyNumbers(this.#deformerRows, 0, rows.data, copyRow * ROW_LENGTH, this.#deformerRowCount * ROW_LENGTH);

    const pointing = this.#pointing;
    for (let word = 0; word < store.wordCount; word++) {
      const moving = moved[word] | deformedSlots[word];
      for (let bits = moving | changed[word] | pointing[word]; bits !== 0; bits &= bits - 1) {
        const slot = lowestSlot(word, bits);
        const hasPast = (moving & (1 << slot)) !== 0 && hasBit(this.#shown, slot) && !this.#hasJumped(slot);
        this.#point(slot, hasPast ? this.#appendPast(slot, copyRow) : 0);
        this.#remember(slot);
      }
    }
    for (let word = nextWord(changed, 0); word < changed.length; word = nextWord(changed, word + 1)) {
      for (; changed[word] !== 0; changed[word] &= changed[word] - 1) this.#noteShown(lowestSlot(word, changed[word]));
    }
    moved.fill(0);
    if (this.#hasJumps) this.#jumped.fill(0);
    this.#hasJumps = false;
    this.#rememberDeformerRows();
    if (anchor[0] === this.#anchor[0] && anchor[1] === this.#anchor[1] && anchor[2] === this.#anchor[2]) return;
    this.#anchor.set(anchor);
    this.#world = world.slice();
  }

  dispose(): void {
    this.#scene.store.closeFeed(this.#feed);
  }

  #matchCapacity(): void {
    const { world, batchOf } = this.#scene;
    const wordCount = this.#feed.moved.length;
    this.#world = withLength(this.#world, world.length);
    this.#deformerRowOf = withLength(this.#deformerRowOf, batchOf.length);
    while (this.#deformedBatches.length < batchOf.length) this.#deformedBatches.push(null);
    this.#shown = withLength(this.#shown, wordCount);
    this.#pointing = withLength(this.#pointing, wordCount);
    this.#jumped = withLength(this.#jumped, wordCount);
  }

  #hasJumped(slot: number): boolean {
    const { store } = this.#scene;
    if (!this.#hasJumps || !store.nodes[slot]) return false;
    for (let at = slot; at >= 0; at = store.parentOf(at)) if (hasBit(this.#jumped, at)) return true;
    return false;
  }

  /** Returns the first of the slot's rows, or 0 if its deformer has none from the last frame. */
  #appendPast(slot: number, copyRow: number): number {
    const { rows, anchor, batchOf, deformedSlots } = this.#scene;
    if (hasBit(deformedSlots, slot) && batchOf[slot] !== this.#deformedBatches[slot]) return 0;
    const row = rows.append(4);
    const { data } = rows;
    const at = row * ROW_LENGTH + WORLD_LENGTH;
    copyNumbers(this.#world, slot * WORLD_LENGTH, data, row * ROW_LENGTH, WORLD_LENGTH);
    for (let axis = 0; axis < 3; axis++) data[at + axis] = anchor[axis] - this.#anchor[axis];
    data[at + 3] = Math.max(copyRow + this.#deformerRowOf[slot], 0);
    return row;
  }

  #point(slot: number, row: number): void {
    const { objects, changedObjects } = this.#scene;
    if (row === 0) clearBit(this.#pointing, slot);
    else setBit(this.#pointing, slot);
    const at = slot * ROW_LENGTH + MOTION_ROW;
    const value = (objects[at] & 1) + 2 * row;
    if (objects[at] === value) return;
    objects[at] = value;
    setBit(changedObjects, slot);
  }

  #remember(slot: number): void {
    const { world, objects, batchOf, deformedSlots, firstDeformerRow } = this.#scene;
    copyNumbers(world, slot * WORLD_LENGTH, this.#world, slot * WORLD_LENGTH, WORLD_LENGTH);
    this.#deformedBatches[slot] = hasBit(deformedSlots, slot) ? batchOf[slot] : null;
    this.#deformerRowOf[slot] = objects[slot * ROW_LENGTH + DEFORMER_ROW] - firstDeformerRow;
  }

  /** What comes out of hiding has not been seen on its way. */
  #noteShown(slot: number): void {
    if (this.#scene.store.nodes[slot]?.shown) setBit(this.#shown, slot);
    else clearBit(this.#shown, slot);
  }

  #rememberDeformerRows(): void {
    const { rows, firstDeformerRow, endDeformerRow } = this.#scene;
    this.#deformerRowCount = endDeformerRow - firstDeformerRow;
    const length = this.#deformerRowCount * ROW_LENGTH;
    if (length > this.#deformerRows.length) this.#deformerRows = new Float32Array(2 * length);
    copyNumbers(rows.data, firstDeformerRow * ROW_LENGTH, this.#deformerRows, 0, length);
  }
}

/** `set` needs a view of the source, which allocates. */
function copyNumbers(source: Float32Array, from: number, target: Float32Array, to: number, count: number): void {
  for (let index = 0; index < count; index++) target[to + index] = source[from + index];
}
