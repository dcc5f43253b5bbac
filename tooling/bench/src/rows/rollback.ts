import { ROLLBACK_STEPS, type RollbackStage } from '../engines/stage.js';
import { garbageOfSnapshots, inSteps } from '../report/targets.js';
import { describePile } from '../scenes/boxes.js';
import type { Populate, Row } from './row.js';

const SCENERY = 20_000;
/** By then the boxes are in a pile, as they are when the physics row is timed. */
const FALLING_STEPS = 150;

export const rollback: Row<RollbackStage> = {
  id: 'rollback',
  title: `awake boxes among 20,000 scenery nodes: a restore, and ${ROLLBACK_STEPS} steps with a snapshot after each`,
  counts: [200, 2_000],
  engines: ['tickwork', 'rapier'],
  subject: 'rollback',
  targets: [inSteps('snapshot', 1), inSteps('restore', 2), inSteps('mainThread', 16), garbageOfSnapshots(2)],
  isHeadline: true,
  awakeShare: 1,
  frames: { warmUpFrames: 30, timedFrames: 30 },
  describe(count): Populate<RollbackStage> {
    const boxes = describePile(count);
    return (stage) => {
      // Mixed, so that the bodies' nodes have scenery for siblings on both sides.
      let added = 0;
      boxes.forEach((box, index) => {
        stage.addBox(box);
        for (; added < (SCENERY * (index + 1)) / boxes.length; added++) stage.addScenery(added % 200, added / 200);
      });
      for (let step = 0; step < FALLING_STEPS; step++) stage.step();
      return () => {};
    };
  },
};
