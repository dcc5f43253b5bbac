import { shareOf } from '../report/targets.js';
import { describeSwarm } from '../scenes/swarm.js';
import { ORDINARY_ENGINES, type Row } from './row.js';

export const firstFrame: Row = {
  id: 'first-frame',
  title: 'meshes, from loading the engine to the first frame',
  counts: [100],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('firstFrame', 'three', 1, 1)],
  isHeadline: true,
  starts: 5,
  describe: describeSwarm,
};

export const largeFirstFrame: Row = { ...firstFrame, id: 'first-frame-10k', counts: [10_000], isHeadline: false };
