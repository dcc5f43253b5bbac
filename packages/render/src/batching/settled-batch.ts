import { createBits, setBit } from '@tickwork/scene/internal';
import { Table } from '../buffers/table.js';
import type { Device } from '../device/device.js';
import type { Batch } from './batch.js';
import { BatchTree, type SlotData } from './batch-tree.js';

/** Below this, testing each mesh is as quick as walking a tree. */
const FEWEST_MESHES = 512;
/** A batch is busy in a frame in which more than this share of it changes. Keeping a tree up then costs more than it saves. */
const BUSY_SHARE = 1 / 16;
/** How many frames in a row a batch must be calm for, so that one that is still being filled is not sorted each time. */
const CALM_FRAMES = 8;

/** What a large batch gains while few of its meshes change: a tree, and a lasting copy of its slots on the GPU. */
export class SettledBatch {
  readonly tree: BatchTree;
  /** A run of it can be drawn as it stands, with nothing listed or uploaded. */
  readonly slotTable: Table;

  readonly #batch: Batch;
  readonly #data: SlotData;
  readonly #changedMembers: Int32Array;

  /** Reorders the batch's slots. */
  constructor(device: Device, batch: Batch, data: SlotData) {
    this.#batch = batch;
    this.#data = data;
    this.tree = new BatchTree(batch.slots, batch.count, data);
    this.slotTable = new Table(device, 'batch slots', 1, 'vertex');
    this.#changedMembers = createBits(this.tree.capacity);
  }

  /** Whether it has outlived its use, or its tree has grown too loose or too small. */
  get isSpent(): boolean {
    const { count } = this.#batch;
    return this.#batch.calmFrames === 0 || count > this.tree.capacity || this.tree.growths > count;
  }

  noteMoved(member: number): void {
    if (member < this.tree.capacity) this.tree.include(member, this.#batch.slots[member], this.#data);
  }

  noteReplaced(member: number): void {
    if (member < this.tree.capacity) setBit(this.#changedMembers, member);
    this.noteMoved(member);
  }

  upload(): void {
    this.slotTable.upload(this.#batch.slots, this.#batch.count, this.#changedMembers);
  }
}

/** Ends a batch's frame, and returns whether it should now be settled. */
export function countCalmFrame(batch: Batch): boolean {
  const isCalm = batch.count >= FEWEST_MESHES && batch.changes <= batch.count * BUSY_SHARE;
  batch.calmFrames = isCalm ? Math.min(CALM_FRAMES, batch.calmFrames + 1) : 0;
  batch.changes = 0;
  return batch.calmFrames === CALM_FRAMES;
}
