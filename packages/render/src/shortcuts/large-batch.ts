import { createBits, hasBit, SphereTree, setBit, withLength } from '@tickwork/scene/internal';
import type { Batch } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import { Table } from '../buffers/table.js';
import type { Device } from '../device/device.js';
import { touchesSphere } from '../visibility/frustum.js';
import { CullJob } from './gpu-culling.js';

/** How many evenly spread members stand for the batch. */
const SAMPLES = 64;
/** A batch is busy in a frame in which more than this share of it changes. Keeping a tree up then costs more than it saves. */
const BUSY_SHARE = 1 / 16;
/** How many frames in a row a batch must be calm for, so that one that is still being filled is not sorted each time. */
const CALM_FRAMES = 8;
const MOST_CALM_FRAMES = 512;

/** What a batch of many meshes gains: a lasting copy of its slots on the GPU, and a tree while few of them change. */
export class LargeBatch {
  /** A run of it can be drawn as it stands, with nothing listed or uploaded. */
  readonly slotTable: Table;
  tree: SphereTree | null = null;
  /** Whether a view has had to cull it since its last upkeep. Only then is a tree worth building. */
  wasCulled = false;
  /** The frame of its last upkeep. */
  lastFrame = -1;

  #changedMembers: Int32Array;
  #changes = 0;
  #calmFrames = 0;
  /** It doubles when a tree is given up early, so that a batch that is busy on and off is not sorted over and over. */
  #calmFramesNeeded = CALM_FRAMES;
  readonly #jobs: CullJob[] = [];
  #jobCount = 0;

  constructor(
    device: Device,
    readonly scene: ResidentScene,
    readonly batch: Batch,
  ) {
    this.slotTable = new Table(device, 'batch slots', 1, 'storage');
    this.#changedMembers = createBits(batch.count);
  }

  /** Returns whether a tree follows the member. */
  noteMoved(member: number): boolean {
    const { tree, scene, batch } = this;
    if (tree === null || member >= tree.capacity) return false;
    const slot = batch.slots[member];
    this.#changes++;
    scene.freshen(slot, batch);
    tree.include(member, slot, scene.spheres);
    return true;
  }

  noteReplaced(member: number): void {
    if (member >> 5 >= this.#changedMembers.length)
      this.#changedMembers = withLength(this.#changedMembers, (member >> 4) + 1);
    setBit(this.#changedMembers, member);
    if (this.noteMoved(member)) setBit(this.scene.watchedSlots, this.batch.slots[member]);
    else this.#changes++;
  }

  /** Runs once in each frame, before the batch is first culled. Returns whether it built a tree, which takes a while. */
  keepUp(maySort: boolean): boolean {
    const { batch, tree } = this;
    const { count } = batch;
    this.lastFrame = this.scene.lastFrame;
    // Without a tree nobody counts the moves.
    const changedShare = this.#changes / count + (tree === null ? this.#countMovedSamples() / SAMPLES : 0);
    const isCalm = changedShare <= BUSY_SHARE && batch.deform === null;
    if (tree !== null && (!isCalm || count > tree.capacity || tree.growths > count)) {
      const hasPaid = this.#calmFrames > 4 * this.#calmFramesNeeded;
      this.#calmFramesNeeded = hasPaid ? CALM_FRAMES : Math.min(MOST_CALM_FRAMES, 2 * this.#calmFramesNeeded);
      this.#calmFrames = 0;
      this.tree = null;
    }
    this.#calmFrames = isCalm ? this.#calmFrames + 1 : 0;
    const sorts = maySort && this.tree === null && this.wasCulled && this.#calmFrames >= this.#calmFramesNeeded;
    if (sorts) this.#buildTree();
    this.slotTable.upload(batch.slots, count, this.#changedMembers);
    this.wasCulled = false;
    this.#changes = this.#jobCount = 0;
    return sorts;
  }

  /** Whether every sample is in view. Then about one mesh in 64 is not, and drawing those costs less than finding them. */
  looksWhollyVisible(planes: Float64Array): boolean {
    const { scene, batch } = this;
    for (let sample = 0; sample < SAMPLES; sample++) {
      if (!touchesSphere(planes, scene.spheres, scene.freshen(this.#slotOfSample(sample), batch))) return false;
    }
    return true;
  }

  /** A job that no other view has taken in this frame. */
  takeJob(device: Device): CullJob {
    this.#jobs[this.#jobCount] ??= new CullJob(device);
    return this.#jobs[this.#jobCount++];
  }

  dispose(): void {
    for (const job of this.#jobs) job.dispose();
    this.slotTable.dispose();
    this.batch.large = null;
  }

  #slotOfSample(sample: number): number {
    const { slots, count } = this.batch;
    return slots[((sample * (count - 1)) / (SAMPLES - 1)) | 0];
  }

  #countMovedSamples(): number {
    const { scene, batch } = this;
    let moved = 0;
    for (let sample = 0; sample < SAMPLES; sample++) {
      const slot = this.#slotOfSample(sample);
      if (hasBit(scene.staleSlots, slot)) moved++;
      scene.freshen(slot, batch);
    }
    return moved;
  }

  /** Reorders the batch's slots. */
  #buildTree(): void {
    const { scene, batch } = this;
    const { slots, count } = batch;
    for (let member = 0; member < count; member++) scene.freshen(slots[member], batch);
    this.tree = new SphereTree(slots, count, scene.spheres);
    for (let member = 0; member < count; member++) {
      scene.indexInBatch[slots[member]] = member;
      setBit(scene.watchedSlots, slots[member]);
    }
    this.#changedMembers.fill(-1, 0, (count + 31) >> 5);
    for (const job of this.#jobs.splice(0)) job.dispose();
  }
}
