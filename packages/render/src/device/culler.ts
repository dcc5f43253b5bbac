// Culling on the GPU, for a device that can.
import type { BufferHandle } from './handles.js';

export interface DeviceCuller {
  createJob(): CullJob;
  /** Forgets the jobs of a frame that was never begun. */
  cancel(): void;
}

/** The culling of one list of instances, which can be scheduled once in each frame. */
export interface CullJob {
  /**
   * Has the next frame, before its first pass, keep those of the first `count` slots whose sphere reaches inside all
   * planes, in their order. Returns an instance buffer: the next draw after it is set draws `range` for the slots that were kept,
   * whatever numbers it is given.
   * @param transforms A table with three rows for each slot.
   * @param slots A buffer of the usage `instances`.
   * @param sphere The centre and radius that the transforms place.
   * @param planes Six times a unit normal and an offset.
   */
  schedule(
    transforms: BufferHandle,
    slots: BufferHandle,
    count: number,
    sphere: Float64Array,
    planes: Float64Array,
    range: { readonly first: number; readonly count: number },
  ): BufferHandle;
  dispose(): void;
}
