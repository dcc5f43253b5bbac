import type { ResidentScene } from '../batching/resident-scene.js';
import type { Viewpoint } from './viewpoint.js';

const MOST_REACH = 1 << 20;

/** The distance from a viewpoint to the far side of the farthest mesh, rounded up: a fraction would be allocated. */
export function measureReach(scene: ResidentScene, { origin, layers }: Viewpoint): number {
  const { spheres } = scene;
  const { list } = scene.batches;
  let reach = 0;
  for (let index = 0; index < list.length; index++) {
    const batch = list[index];
    if ((batch.layers & layers) === 0) continue;
    const { large } = batch;
    // A calm batch then gets a tree, whose root answers for all its members.
    if (large !== null) large.wasCulled = true;
    const root = large?.tree?.levels[large.tree.levels.length - 1];
    if (root !== undefined) {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++)
        squared += Math.max(origin[axis] - root[axis], root[3 + axis] - origin[axis]) ** 2;
      // One NaN spoils the box, but not the other members.
      if (squared >= 0) {
        reach = Math.max(reach, Math.sqrt(squared));
        continue;
      }
    }
    for (let member = 0; member < batch.count; member++) {
      const at = scene.freshen(batch.slots[member], batch);
      const squared =
        (spheres[at] - origin[0]) ** 2 + (spheres[at + 1] - origin[1]) ** 2 + (spheres[at + 2] - origin[2]) ** 2;
      const distance = Math.sqrt(squared) + spheres[at + 3];
      if (distance > reach) reach = distance;
    }
  }
  return Math.ceil(Math.min(reach, MOST_REACH)) | 0;
}
