import { withLength } from '@tickwork/scene/internal';
import type { ResidentGeometry } from '../residency/geometry-residency.js';
import type { MaterialGroup } from '../residency/material-residency.js';
import type { Pipeline } from '../residency/material-variant.js';
import { formatIndex, type TargetFormat } from '../residency/render-target.js';

/** The meshes of a scene that one instanced draw can show. It lasts from frame to frame. */
export class Batch {
  /** The first `count` are its meshes, in no order. */
  slots: Int32Array = new Int32Array(1);
  count = 0;
  readonly isBlended: boolean;
  /** What {@link refresh} last saw. */
  #geometryVersion: number;
  #groupVersion: number;
  /** By kind of target and winding, to spare a frame the look-up by key. */
  #pipelines: (Pipeline | undefined)[] = [];
  /** The geometry's key that they were chosen for. */
  #pipelineKey = '';

  constructor(
    readonly geometry: ResidentGeometry,
    readonly group: MaterialGroup,
    /** Mirrored meshes have their triangles wound the other way, and so need another pipeline. */
    readonly isMirrored: boolean,
    readonly renderOrder: number,
  ) {
    this.isBlended = group.variant.state.alphaMode === 'blend';
    this.#geometryVersion = geometry.version;
    this.#groupVersion = group.version;
  }

  /** Adds a mesh and returns its index in {@link slots}. */
  add(slot: number): number {
    if (this.count === this.slots.length) this.slots = withLength(this.slots, this.count + (this.count >> 1) + 4);
    this.slots[this.count] = slot;
    return this.count++;
  }

  /** Removes the mesh at an index by moving the last one there, and returns that one's slot. */
  removeAt(index: number): number {
    this.slots[index] = this.slots[--this.count];
    return this.slots[index];
  }

  /** Returns whether its geometry or materials changed in a way that makes its meshes need another look. */
  refresh(): boolean {
    if (this.#geometryVersion === this.geometry.version && this.#groupVersion === this.group.version) return false;
    this.#geometryVersion = this.geometry.version;
    this.#groupVersion = this.group.version;
    if (this.#pipelineKey !== this.geometry.pipelineKey) this.#pipelines = [];
    return true;
  }

  pipelineFor(target: TargetFormat, isViewMirrored: boolean, inBackground: boolean): Pipeline {
    const isFlipped = this.isMirrored !== isViewMirrored;
    const index = 2 * formatIndex(target) + Number(isFlipped);
    this.#pipelineKey = this.geometry.pipelineKey;
    this.#pipelines[index] ??= this.group.variant.pipelineFor(this.geometry, target, isFlipped, inBackground);
    return this.#pipelines[index];
  }
}

/** The order of drawing: as the user asks, then cut-outs after solids, then so that the costliest state changes least. */
export function compareBatches(first: Batch, second: Batch): number {
  const firstVariant = first.group.variant;
  const secondVariant = second.group.variant;
  return (
    first.renderOrder - second.renderOrder ||
    Number(firstVariant.state.alphaMode === 'mask') - Number(secondVariant.state.alphaMode === 'mask') ||
    firstVariant.id - secondVariant.id ||
    first.group.id - second.group.id ||
    Number(first.isMirrored) - Number(second.isMirrored) ||
    first.geometry.id - second.geometry.id
  );
}
