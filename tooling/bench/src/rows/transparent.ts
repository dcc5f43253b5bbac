import { GPU_TIME, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { createWardrobe } from '../scenes/cast.js';
import { describeSwarm } from '../scenes/swarm.js';
import { ORDINARY_ENGINES, type Row } from './row.js';

export const transparent: Row = {
  id: 'transparent',
  title: 'transparent meshes, all moving',
  counts: [2_000],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('mainThread', 'ordinary', 1, 3), STEADY_GARBAGE, GPU_TIME],
  isHeadline: true,
  describe: (count) => describeSwarm(count, count, createWardrobe(0.8)),
};
