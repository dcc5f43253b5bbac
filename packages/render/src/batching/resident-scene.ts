// One scene as one device draws it. It follows the scene's change feed, so nothing here walks the hierarchy and a
// frame's work is in proportion to what changed.

import {
  type Deformer,
  type DeformFrame,
  type FrameRows,
  Light,
  Mesh,
  type PoseStore,
  type Scene,
  type ViewFeature,
} from '@tickwork/scene';
import {
  $lighting,
  $transforms,
  $values,
  AnchoredRows,
  type ChangeFeed,
  clearBit,
  hasBit,
  lowestSlot,
  type MotionRows,
  type MovingScene,
  nextWord,
  placeSphere,
  SPHERE_LENGTH,
  setBit,
  type TransformStore,
  WORLD_LENGTH,
  withLength,
  writeBit,
} from '@tickwork/scene/internal';
import { isOversized, ROW_LENGTH, Table } from '../buffers/table.js';
import type { GpuResources } from '../residency/gpu-resources.js';
import { MESH_VALUE_ROWS } from '../residency/material-residency.js';
import type { Batch, BatchKey } from './batch.js';
import { BatchSet } from './batch-set.js';

// A slot's row of the object table; shaders/view.wgsl reads it.
const MATERIAL_ROW = 0;
const VALUES_ROW = 1;
const DEFORMER_ROW = 2;
const IGNORES_SHADOWS = 3;

/** A scene can gain this many point and spot lights before it pays for the shaders of clustered lighting. */
const MOST_UNCLUSTERED_LAMPS = 4;
/** Motion is followed until no view has asked for it for so many frames. */
const MOTION_FRAMES = 8;

let nextDeformFrame = 0;

export class ResidentScene implements MovingScene {
  readonly store: TransformStore;
  /** The point of the world from which {@link world} and {@link spheres} count positions. */
  readonly anchor: Float64Array = new Float64Array(3);
  /** The drawn matrices. */
  world: Float32Array;
  readonly batches = new BatchSet();
  readonly transformTable: Table;

  readonly objectTable: Table;

  // By slot.
  readonly batchOf: (Batch | null)[] = [];
  /** Read one only after {@link freshen}. */
  spheres: Float32Array = new Float32Array(0);
  indexInBatch: Int32Array = new Int32Array(0);
  // Sets of slots.
  /** Those that moved since their sphere was placed. A batch that is drawn whole never needs most of its spheres. */
  staleSlots: Int32Array = new Int32Array(0);
  /** Those that may be in a tree, which must hear of each move. */
  watchedSlots: Int32Array = new Int32Array(0);
  blendedSlots: Int32Array = new Int32Array(0);
  lightSlots: Int32Array = new Int32Array(0);
  /** The number of the last frame that brought it up to date. */
  lastFrame = -1;
  deformedSlots: Int32Array = new Int32Array(0);
  objects: Float32Array = new Float32Array(0);
  changedObjects: Int32Array = new Int32Array(0);
  /** The run of {@link rows} that deformers have written in this frame. */
  firstDeformerRow = 0;
  endDeformerRow = 0;

  readonly #resources: GpuResources;
  readonly #feed: ChangeFeed;
  readonly #deformFrame: { -readonly [Key in keyof DeformFrame]: DeformFrame[Key] };
  /** Null while the anchor is the origin, and the store's own matrices serve. */
  #anchored: AnchoredRows | null = null;
  /** Rewritten for each look-up. */
  readonly #key = {} as BatchKey;
  /** Point and spot lights, and the feature that they bring. */
  #lampSlots: Int32Array = new Int32Array(0);
  #lampCount = 0;
  #lampLighting: ViewFeature | null = null;
  #motion: MotionRows | null = null;
  #motionFrame = -1;

  constructor(
    readonly scene: Scene,
    resources: GpuResources,
    readonly rows: FrameRows,
  ) {
    this.store = scene[$transforms];
    this.#resources = resources;
    this.#feed = this.store.openFeed();
    this.world = this.store.world;
    this.#deformFrame = {
      id: 0,
      anchor: this.anchor,
      world: this.world,
      rows,
      sphere: new Float32Array(SPHERE_LENGTH),
    };
    this.transformTable = new Table(resources.device, 'node transforms', WORLD_LENGTH);
    this.objectTable = new Table(resources.device, 'node rows', ROW_LENGTH);
  }

  /** Whether the scene has given back the room of a peak. Its tables only grow, so it is then made anew. */
  get isOversized(): boolean {
    return isOversized(this.batchOf.length * WORLD_LENGTH, this.store.world.length);
  }

  /** The next update then places every node again. */
  moveAnchor(anchor: Float64Array): void {
    this.anchor.set(anchor);
    this.#anchored = anchor.some(Boolean) ? new AnchoredRows(anchor) : null;
    for (let slot = 0; slot < this.store.page.end; slot++) setBit(this.#feed.moved, slot);
  }

  /** Takes in all that changed in the scene, and uploads it. */
  update(poses: PoseStore | null): void {
    const { store } = this;
    store.resolve(poses);
    this.#anchored?.update(store, this.#feed.moved, poses);
    this.world = (this.#anchored ?? store).world;
    this.#matchCapacity();
    this.#markStaleBatches();
    this.#visitChanged();
    this.#chooseLighting();
    // The last look-up would keep a removed mesh's vertices alive.
    const key: Partial<BatchKey> = this.#key;
    key.geometry = key.group = undefined;
    this.#visitMoved();
    this.firstDeformerRow = this.rows.append(0);
    this.#visitDeformed();
    this.endDeformerRow = this.rows.append(0);
    if (this.lastFrame - this.#motionFrame > MOTION_FRAMES) this.#dropMotion();

    this.batches.tidy();
    this.transformTable.upload(this.world, store.page.end, this.#feed.moved);
    this.objectTable.upload(this.objects, store.page.end, this.changedObjects);
  }

  /** Adds the rows that say where things were, once in a frame. */
  trackMotion(create: (scene: MovingScene) => MotionRows): void {
    if (this.#motionFrame === this.lastFrame) return;
    this.#motionFrame = this.lastFrame;
    this.#motion ??= create(this);
    this.#motion.update();
    this.objectTable.upload(this.objects, this.store.page.end, this.changedObjects);
  }

  /** Brings the sphere of a batch's mesh up to date, and returns where it is in {@link spheres}. */
  freshen(slot: number, batch: Batch): number {
    if (hasBit(this.staleSlots, slot)) {
      clearBit(this.staleSlots, slot);
      placeSphere(this.spheres, slot * SPHERE_LENGTH, batch.sphere, this.world, slot * WORLD_LENGTH);
    }
    return slot * SPHERE_LENGTH;
  }

  dispose(): void {
    for (let slot = 0; slot < this.batchOf.length; slot++) this.#storeValues(slot, null);
    for (const batch of this.batches.list) batch.large?.dispose();
    this.store.closeFeed(this.#feed);
    this.#dropMotion();
    this.transformTable.dispose();
    this.objectTable.dispose();
  }

  #dropMotion(): void {
    this.#motion?.dispose();
    this.#motion = null;
  }

  #matchCapacity(): void {
    const capacity = (this.store.world.length / WORLD_LENGTH) | 0;
    const wordCount = this.#feed.changed.length;
    if (capacity <= this.batchOf.length && wordCount === this.staleSlots.length) return;
    while (this.batchOf.length < capacity) this.batchOf.push(null);
    this.spheres = withLength(this.spheres, capacity * SPHERE_LENGTH);

    this.indexInBatch = withLength(this.indexInBatch, capacity);
    this.objects = withLength(this.objects, capacity * ROW_LENGTH);
    this.staleSlots = withLength(this.staleSlots, wordCount);
    this.watchedSlots = withLength(this.watchedSlots, wordCount);
    this.blendedSlots = withLength(this.blendedSlots, wordCount);
    this.lightSlots = withLength(this.lightSlots, wordCount);
    this.#lampSlots = withLength(this.#lampSlots, wordCount);
    this.deformedSlots = withLength(this.deformedSlots, wordCount);
    this.changedObjects = withLength(this.changedObjects, wordCount);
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
    for (let word = nextWord(changed, 0); word < changed.length; word = nextWord(changed, word + 1)) {
      for (; changed[word] !== 0; changed[word] &= changed[word] - 1) this.#place(lowestSlot(word, changed[word]));
    }
  }

  #visitMoved(): void {
    const { moved } = this.#feed;
    for (let word = nextWord(moved, 0); word < moved.length; word = nextWord(moved, word + 1)) {
      this.staleSlots[word] |= moved[word];
      for (let bits = moved[word] & this.watchedSlots[word]; bits !== 0; bits &= bits - 1) {
        this.#tellTree(lowestSlot(word, bits));
      }
    }
  }

  #visitDeformed(): void {
    const { world } = this;
    const { nodes } = this.store;
    const deformed = this.deformedSlots;
    const frame = this.#deformFrame;
    frame.id = nextDeformFrame++;
    frame.world = world;
    for (let word = nextWord(deformed, 0); word < deformed.length; word = nextWord(deformed, word + 1)) {
      for (let bits = deformed[word]; bits !== 0; bits &= bits - 1) {
        const slot = lowestSlot(word, bits);
        const mesh = nodes[slot] as Mesh;
        placeSphere(frame.sphere, 0, (this.batchOf[slot] as Batch).sphere, world, slot * WORLD_LENGTH);
        this.#setObject(slot, DEFORMER_ROW, (mesh.deformer as Deformer).update(mesh, frame));
        this.spheres.set(frame.sphere, slot * SPHERE_LENGTH);
        clearBit(this.staleSlots, slot);
      }
    }
  }

  #tellTree(slot: number): void {
    if (!this.batchOf[slot]?.large?.noteMoved(this.indexInBatch[slot])) clearBit(this.watchedSlots, slot);
  }

  /** Puts whatever is now in a slot where it belongs: in a batch, among the lights, or nowhere. */
  #place(slot: number): void {
    // Its node came and went between two frames, in a peak that is over.
    if (slot >= this.batchOf.length) return;
    const node = this.store.nodes[slot];
    const isShown = node?.shown === true;
    const mesh = isShown && node instanceof Mesh && !node.primitive.disposed && !node.material.disposed ? node : null;
    setBit(this.staleSlots, slot);
    const isLight = node instanceof Light;
    this.#countLamp(slot, isLight ? node[$lighting] : null);
    writeBit(this.lightSlots, slot, isShown && isLight);
    writeBit(this.deformedSlots, slot, mesh !== null && mesh.deformer !== null);
    this.#storeValues(slot, mesh?.[$values] ?? null);
    if (mesh === null) {
      this.#moveToBatch(slot, null);
      return;
    }

    const material = this.#resources.materials.get(mesh.material);
    const key = this.#key;
    key.geometry = this.#resources.geometries.get(mesh.primitive);
    key.group = this.#resources.materials.groupOf(mesh, material);
    key.deform = mesh.deformer?.shader ?? null;
    key.isMirrored = hasBit(this.store.mirrored, slot);
    key.castsShadow = mesh.castShadow;
    key.renderOrder = mesh.renderOrder;
    key.layers = mesh.layers | 0;
    const batch = this.batches.obtain(key);
    this.#moveToBatch(slot, batch);
    this.#tellTree(slot);
    if (batch.takesShortcuts) this.#resources.loadShortcuts();
    this.#setObject(slot, MATERIAL_ROW, material.row);
    this.#setObject(slot, IGNORES_SHADOWS, Number(!mesh.receiveShadow));
  }

  /** Hidden ones count too, so that showing them compiles nothing. */
  #countLamp(slot: number, lighting: ViewFeature | null): void {
    if (hasBit(this.#lampSlots, slot) === (lighting !== null)) return;
    writeBit(this.#lampSlots, slot, lighting !== null);
    this.#lampCount += lighting ? 1 : -1;
    this.#lampLighting ??= lighting;
  }

  /** In a scene's first frame nothing has been compiled yet, so one lamp is reason enough to be ready for many. */
  #chooseLighting(): void {
    const mostWithout = this.scene[$lighting] === undefined ? 0 : MOST_UNCLUSTERED_LAMPS;
    this.scene[$lighting] ??= this.#lampCount > mostWithout ? this.#lampLighting : null;
  }

  /** Only a mesh with a tint or custom values takes rows for them. The others point at row 0, which has the defaults. */
  #storeValues(slot: number, values: Float32Array | null): void {
    const { rows } = this.#resources.materials;
    let row = this.objects[slot * ROW_LENGTH + VALUES_ROW] | 0;
    if (values !== null) {
      row ||= rows.allocate(MESH_VALUE_ROWS);
      rows.write(row, values);
    } else if (row !== 0) {
      rows.free(row, MESH_VALUE_ROWS);
      row = 0;
    }
    this.#setObject(slot, VALUES_ROW, row);
  }

  #setObject(slot: number, field: number, value: number): void {
    if (this.objects[slot * ROW_LENGTH + field] === value) return;
    this.objects[slot * ROW_LENGTH + field] = value;
    setBit(this.changedObjects, slot);
  }

  #moveToBatch(slot: number, batch: Batch | null): void {
    const previous = this.batchOf[slot];
    if (previous === batch) return;
    if (previous !== null) {
      const index = this.indexInBatch[slot];
      this.indexInBatch[previous.removeAt(index)] = index;
      if (previous.count === 0) this.batches.noteEmptied();
    }
    this.batchOf[slot] = batch;
    if (batch !== null) this.indexInBatch[slot] = batch.add(slot);
    writeBit(this.blendedSlots, slot, batch?.isBlended === true);
  }
}
