import type { Populate } from '../rows/row.js';
import { Cast, createWardrobe } from './cast.js';
import { Cloud } from './cloud.js';

/** A cloud of meshes before a still camera. The first `moverCount` are moved and turned every frame. */
export function describeSwarm(count: number, moverCount = count, wardrobe = createWardrobe()): Populate {
  const cloud = new Cloud(count);
  return (stage) => {
    const cast = new Cast(stage, wardrobe, cloud.meshScale);
    const movers = cloud.fill(cast, 'moving', 0, moverCount);
    cloud.fill(cast, 'still', moverCount, count);
    cloud.orbitCamera(stage, 0);
    return (tick) => cloud.move(stage, movers, cast.pose, tick);
  };
}
