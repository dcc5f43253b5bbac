// One scene as one device draws it. It follows the scene's change feed, so nothing here walks the hierarchy and a
// frame's work is in proportion to what changed.
import { Light, Mesh, type PoseStore, type Scene } from '@tickwork/scene';
import {
  type ChangeFeed,
  clearBit,
  lowestSlot,
  setBit,
  type TransformStore,
  WORLD_LENGTH,
  withLength,
} from '@tickwork/scene/internal';
import { ROW_LENGTH, Table } from '../buffers/table.js';
import type { GpuResources } from '../residency/gpu-resources.js';
import type { MaterialGroup } from '../residency/material-residency.js';
import type { Batch } from './batch.js';
import { BatchSet } from './batch-set.js';
import { isMirroring, placeSphere, SPHERE_LENGTH } from './world-sphere.js';

export class ResidentScene {
  readonly store: TransformStore;
  readonly batches = new BatchSet();
  readonly transformTable: Table;
  /** A row for each slot, whose x is the first row of the mesh's material. */
  readonly objectTable: Table;

  // By slot.
  readonly batchOf: (Batch | null)[] = [];
  spheres: Float32Array = new Float32Array(0);
  layers: Int32Array = new Int32Array(0);
  // Sets of slots.
  blendedSlots: Int32Array = new Int32Array(0);
  lightSlots: Int32Array = new Int32Array(0);
  /** The number of the last frame that brought it up to date. */
  lastFrame = -1;

  readonly #resources: GpuResources;
  readonly #feed: ChangeFeed;
  #indexInBatch: Int32Array = new Int32Array(0);
  #objects: Float32Array = new Float32Array(0);
  #changedObjects: Int32Array = new Int32Array(0);

  constructor(
    readonly scene: Scene,
    resources: GpuResources,
  ) {
    this.store = scene.transforms;
    this.#resources = resources;
    this.#feed = this.store.openFeed();
    this.transformTable = new Table(resources.device, 'node transforms', WORLD_LENGTH);
    this.objectTable = new Table(resources.device, 'node rows', ROW_LENGTH);
  }

  /** Takes in all that changed in the scene, and uploads it. */
  update(poses: PoseStore | null): void {
    const { store } = this;
    store.resolve(poses);
    this.#matchCapacity();
    this.#markStaleBatches();
    this.#visitChanged();
    this.#visitMoved();
    this.batches.tidy();
    this.transformTable.upload(store.world, store.page.end, this.#feed.moved);
    this.objectTable.upload(this.#objects, store.page.end, this.#changedObjects);
  }

  dispose(): void {
    this.store.closeFeed(this.#feed);
    this.transformTable.dispose();
    this.objectTable.dispose();
  }

  #matchCapacity(): void {
    const { capacity } = this.store;
    if (capacity === this.layers.length) return;
    while (this.batchOf.length < capacity) this.batchOf.push(null);
    this.spheres = withLength(this.spheres, capacity * SPHERE_LENGTH);
    this.layers = withLength(this.layers, capacity);
    this.#indexInBatch = withLength(this.#indexInBatch, capacity);
    this.#objects = withLength(this.#objects, capacity * ROW_LENGTH);
    const wordCount = this.#feed.changed.length;
    this.blendedSlots = withLength(this.blendedSlots, wordCount);
    this.lightSlots = withLength(this.lightSlots, wordCount);
    this.#changedObjects = withLength(this.#changedObjects, wordCount);
  }

  #markStaleBatches(): void {
    const { list } = this.batches;
    for (let index = 0; index < list.length; index++) {
      const batch = list[index];
      if (!batch.refresh()) continue;
      for (let member = 0; member < batch.count; member++) setBit(this.#feed.changed, batch.slots[member]);
    }
  }

  #visitChanged(): void {
    const { changed } = this.#feed;
    for (let word = 0, wordCount = this.store.wordCount; word < wordCount; word++) {
      for (; changed[word] !== 0; changed[word] &= changed[word] - 1) this.#place(lowestSlot(word, changed[word]));
    }
  }

  #visitMoved(): void {
    const { moved } = this.#feed;
    const { world } = this.store;
    const { batchOf, spheres } = this;
    for (let word = 0, wordCount = this.store.wordCount; word < wordCount; word++) {
      for (let bits = moved[word]; bits !== 0; bits &= bits - 1) {
        const slot = lowestSlot(word, bits);
        const batch = batchOf[slot];
        if (batch === null) continue;
        placeSphere(spheres, slot * SPHERE_LENGTH, batch.geometry.sphere, world, slot * WORLD_LENGTH);
        if (isMirroring(world, slot * WORLD_LENGTH) !== batch.isMirrored) this.#place(slot);
      }
    }
  }

  /** Puts whatever is now in a slot where it belongs: in a batch, among the lights, or nowhere. */
  #place(slot: number): void {
    const node = this.store.nodes[slot];
    const isShown = node?.shown === true;
    this.layers[slot] = node?.layers ?? 0;
    if (isShown && node instanceof Light) setBit(this.lightSlots, slot);
    else clearBit(this.lightSlots, slot);
    if (!(isShown && node instanceof Mesh) || node.primitive.disposed || node.material.disposed) {
      this.#moveToBatch(slot, null);
      return;
    }

    const { world } = this.store;
    const geometry = this.#resources.geometries.get(node.primitive);
    const material = this.#resources.materials.get(node.material);
    const isMirrored = isMirroring(world, slot * WORLD_LENGTH);
    this.#moveToBatch(
      slot,
      this.batches.obtain(geometry, material.group as MaterialGroup, isMirrored, node.renderOrder),
    );
    placeSphere(this.spheres, slot * SPHERE_LENGTH, geometry.sphere, world, slot * WORLD_LENGTH);
    if (this.#objects[slot * ROW_LENGTH] !== material.row) {
      this.#objects[slot * ROW_LENGTH] = material.row;
      setBit(this.#changedObjects, slot);
    }
  }

  #moveToBatch(slot: number, batch: Batch | null): void {
    const previous = this.batchOf[slot];
    if (previous === batch) return;
    if (previous !== null) {
      const index = this.#indexInBatch[slot];
      this.#indexInBatch[previous.removeAt(index)] = index;
      if (previous.count === 0) this.batches.noteEmptied();
    }
    this.batchOf[slot] = batch;
    if (batch !== null) this.#indexInBatch[slot] = batch.add(slot);
    if (batch?.isBlended) setBit(this.blendedSlots, slot);
    else clearBit(this.blendedSlots, slot);
  }
}
