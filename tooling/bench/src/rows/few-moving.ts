import { atMost, GPU_TIME, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { describeSwarm } from '../scenes/swarm.js';
import { ORDINARY_ENGINES, type Row } from './row.js';

/** A world matrix in the transform table is twelve floats. */
const TRANSFORM_BYTES = 48;

export const fewMoving: Row = {
  id: 'few-moving',
  title: 'meshes, 1% moving',
  counts: [100_000],
  engines: ORDINARY_ENGINES,
  targets: [
    shareOf('mainThread', 'ordinary', 1, 50),
    atMost('uploadedBytes', (count) => (count * TRANSFORM_BYTES) / 10),
    STEADY_GARBAGE,
    GPU_TIME,
  ],
  describe: (count) => describeSwarm(count, Math.ceil(count / 100)),
};
