import { $detailLevels, withLength } from '@tickwork/scene/internal';
import type { ShaderChunk } from '../device/descriptors.js';
import type { ResidentGeometry } from '../residency/geometry-residency.js';
import type { MaterialGroup } from '../residency/material-residency.js';
import type { Pipeline } from '../residency/pipeline-compiler.js';
import type { PassState } from '../shaders/shading-set.js';

import type { DetailBatches } from '../shortcuts/detail-batches.js';
import type { LargeBatch } from '../shortcuts/large-batch.js';

/** Below this, testing each mesh is as quick as any shortcut. */
export const LARGE_BATCH = 512;

/** What the meshes of a batch have in common. */
export interface BatchKey {
  geometry: ResidentGeometry;
  group: MaterialGroup;
  deform: readonly ShaderChunk[] | null;
  /** Mirrored meshes have their triangles wound the other way, and so need another pipeline. */
  isMirrored: boolean;
  castsShadow: boolean;
  renderOrder: number;
  layers: number;
}

/** The meshes of a scene that one instanced draw can show. It lasts from frame to frame. */
export class Batch implements BatchKey {
  readonly geometry: ResidentGeometry;
  readonly group: MaterialGroup;
  readonly deform: readonly ShaderChunk[] | null;
  readonly isMirrored: boolean;
  readonly castsShadow: boolean;
  readonly renderOrder: number;
  readonly layers: number;
  readonly isBlended: boolean;
  /** The centre and radius of each mesh in its own space, with room for what the material displaces. */
  readonly sphere: Float64Array = new Float64Array(4);
  /** The first `count` are its meshes, in no order. */
  slots: Int32Array = new Int32Array(1);
  count = 0;
  // What the shortcuts keep about it.
  large: LargeBatch | null = null;
  details: DetailBatches | null = null;

  // What `refresh` last saw.
  #geometryVersion = -1;
  #groupVersion = -1;
  #pipelineKey = '';
  /** By pass state and winding, to spare a frame the look-up by key. */
  #pipelines: (Pipeline | undefined)[] = [];

  constructor(key: BatchKey) {
    this.geometry = key.geometry;
    this.group = key.group;
    this.deform = key.deform;
    this.isMirrored = key.isMirrored;
    this.castsShadow = key.castsShadow;
    this.renderOrder = key.renderOrder;
    this.layers = key.layers;
    this.isBlended = key.group.variant.state.alphaMode === 'blend';
    this.refresh();
  }

  matches(key: BatchKey): boolean {
    return (
      this.geometry === key.geometry &&
      this.group === key.group &&
      this.deform === key.deform &&
      this.isMirrored === key.isMirrored &&
      this.castsShadow === key.castsShadow &&
      this.renderOrder === key.renderOrder &&
      this.layers === key.layers
    );
  }

  /** Adds a mesh, and returns its index in {@link slots}. */
  add(slot: number): number {
    if (this.count === this.slots.length) this.slots = withLength(this.slots, this.count + (this.count >> 1) + 4);
    this.slots[this.count] = slot;
    this.large?.noteReplaced(this.count);
    return this.count++;
  }

  /** Removes the mesh at an index by moving the last one there, and returns that one's slot. */
  removeAt(index: number): number {
    this.slots[index] = this.slots[--this.count];
    if (index < this.count) this.large?.noteReplaced(index);
    return this.slots[index];
  }

  get takesShortcuts(): boolean {
    return this.count >= LARGE_BATCH || this.large !== null || this.geometry.primitive[$detailLevels] !== null;
  }

  /** Returns whether its geometry or materials changed in a way that makes its meshes need another look. */
  refresh(): boolean {
    const { geometry, group } = this;
    if (this.#geometryVersion === geometry.version && this.#groupVersion === group.version) return false;
    this.#geometryVersion = geometry.version;
    this.#groupVersion = group.version;
    if (this.#pipelineKey !== geometry.pipelineKey) this.#pipelines = [];
    this.#pipelineKey = geometry.pipelineKey;
    this.sphere.set(geometry.sphere);
    this.sphere[3] += group.boundsMargin;
    return true;
  }

  pipelineFor(pass: PassState, isViewMirrored: boolean, inBackground: boolean): Pipeline {
    const isFlipped = this.isMirrored !== isViewMirrored;
    const index = 2 * pass.id + Number(isFlipped);
    this.#pipelines[index] ??= this.group.variant.pipelineFor(this, pass, isFlipped, inBackground);
    return this.#pipelines[index];
  }
}

/**
 * The order of drawing: as the user asks, then what ignores depth after the rest, then cut-outs after solids, then so
 * that the costliest state changes least.
 */
export function compareBatches(first: Batch, second: Batch): number {
  const firstVariant = first.group.variant;
  const secondVariant = second.group.variant;
  return (
    first.renderOrder - second.renderOrder ||
    Number(secondVariant.state.depthTest) - Number(firstVariant.state.depthTest) ||
    Number(firstVariant.state.alphaMode === 'mask') - Number(secondVariant.state.alphaMode === 'mask') ||
    firstVariant.id - secondVariant.id ||
    first.group.id - second.group.id ||
    Number(first.isMirrored) - Number(second.isMirrored) ||
    first.geometry.id - second.geometry.id
  );
}
