import type { Position } from '../engines/stage.js';
import { GPU_TIME, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { createRandom } from '../scenes/random.js';
import { describeSwarm } from '../scenes/swarm.js';
import { ORDINARY_ENGINES, type Populate, type Row } from './row.js';

const LAMP_COUNT = 256;
/** The lamps fill a cube of this width within the swarm. */
const LAMP_SPREAD = 70;

export const shadows: Row = {
  id: 'shadows',
  title: `moving shadow casters, with ${LAMP_COUNT} point lights`,
  counts: [10_000],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('mainThread', 'ordinary', 1, 3), STEADY_GARBAGE, GPU_TIME],
  describe(count): Populate {
    const random = createRandom(3);
    const coordinate = (): number => (random() - 0.5) * LAMP_SPREAD;
    const lamps = Array.from({ length: LAMP_COUNT }, (): Position => [coordinate(), coordinate(), coordinate()]);
    const populateSwarm = describeSwarm(count);
    return async (stage) => {
      if (!stage.addShadowsAndLamps)
        throw new Error('This engine has no adapter for shadows. Leave it out of this row.');
      await stage.addShadowsAndLamps(lamps);
      return populateSwarm(stage);
    };
  },
};
