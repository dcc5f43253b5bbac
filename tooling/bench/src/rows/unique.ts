import { GPU_TIME, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { describeMaterial } from '../scenes/cast.js';
import { createSolid } from '../scenes/solids.js';
import { describeSwarm } from '../scenes/swarm.js';
import { ORDINARY_ENGINES, type Row } from './row.js';

export const unique: Row = {
  id: 'unique',
  title: 'moving meshes, each with its own geometry and material values',
  counts: [5_000],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('mainThread', 'ordinary', 1, 3), STEADY_GARBAGE, GPU_TIME],
  describe: (count) =>
    describeSwarm(count, count, {
      geometries: Array.from({ length: count }, (_, index) => createSolid(index, 0.7 + (0.6 * index) / count)),
      materials: Array.from({ length: count }, (_, index) => ({
        ...describeMaterial(index),
        roughness: 0.45 + (0.4 * index) / count,
      })),
    }),
};
