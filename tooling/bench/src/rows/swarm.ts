import { atMost, GPU_TIME, HEAP_PER_NODE, LINEAR_GROWTH, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { describeSwarm } from '../scenes/swarm.js';
import { type Row, WITH_HAND_TUNED } from './row.js';

const MOVING_TARGETS = [
  shareOf('mainThread', 'ordinary', 1, 15),
  shareOf('mainThread', 'hand-tuned', 2, 3),
  atMost('drawCalls', 32),
  STEADY_GARBAGE,
  GPU_TIME,
];

export const swarm: Row = {
  id: 'swarm',
  title: 'meshes, all moving',
  counts: [10_000],
  engines: WITH_HAND_TUNED,
  targets: [shareOf('mainThread', 'three', 1, 10), ...MOVING_TARGETS],
  isHeadline: true,
  describe: describeSwarm,
};

export const largeSwarm: Row = {
  ...swarm,
  id: 'swarm-100k',
  counts: [100_000],
  targets: [...MOVING_TARGETS, HEAP_PER_NODE],
  isHeadline: false,
};

export const millionSwarm: Row = {
  ...largeSwarm,
  id: 'swarm-1m',
  counts: [1_000_000],
  engines: ['tickwork', 'instanced'],
  targets: [shareOf('wholeFrame', 'hand-tuned', 1, 2), STEADY_GARBAGE, HEAP_PER_NODE, GPU_TIME],
  needsRealGpu: true,
};

export const scaling: Row = {
  ...largeSwarm,
  id: 'scaling',
  counts: [10_000, 100_000, 1_000_000],
  engines: ['tickwork'],
  targets: [LINEAR_GROWTH, STEADY_GARBAGE],
};
