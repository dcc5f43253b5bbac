import type { Batch } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import type { FrameStream } from '../buffers/frame-stream.js';
import { touchesSphere } from './frustum.js';

/** Tests a batch's members from `first` up to `end`, and appends the slots of those that reach inside the planes. */
export function listVisible(
  scene: ResidentScene,
  batch: Batch,
  planes: Float64Array,
  first: number,
  end: number,
  instances: FrameStream<Uint32Array>,
): void {
  const { slots } = batch;
  const { spheres } = scene;
  const visible = instances.reserve(end - first);
  let { length } = instances;
  for (let member = first; member < end; member++) {
    const slot = slots[member];
    if (touchesSphere(planes, spheres, scene.freshen(slot, batch))) visible[length++] = slot;
  }
  instances.length = length;
}
