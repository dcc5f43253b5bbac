import { atMost, GPU_TIME, HEAP_PER_NODE, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { Cast, createWardrobe } from '../scenes/cast.js';
import { Cloud } from '../scenes/cloud.js';
import { type Populate, type Row, WITH_HAND_TUNED } from './row.js';

export const still: Row = {
  id: 'still',
  title: 'still meshes, camera moving, all in view',
  counts: [100_000],
  engines: WITH_HAND_TUNED,
  targets: [shareOf('mainThread', 'ordinary', 1, 100), STEADY_GARBAGE, HEAP_PER_NODE, GPU_TIME],
  describe(count): Populate {
    const cloud = new Cloud(count);
    const wardrobe = createWardrobe();
    return (stage) => {
      cloud.fill(new Cast(stage, wardrobe, cloud.meshScale), 'still', 0, count);
      return (tick) => cloud.orbitCamera(stage, tick);
    };
  },
};

export const millionStill: Row = {
  ...still,
  id: 'still-1m',
  counts: [1_000_000],
  engines: ['tickwork', 'instanced'],
  targets: [atMost('mainThread', 1), STEADY_GARBAGE, HEAP_PER_NODE, GPU_TIME],
  needsRealGpu: true,
};
