import type { PhysicsStage } from '../engines/stage.js';
import { shareOf } from '../report/targets.js';
import { describePile, describeStacks } from '../scenes/boxes.js';
import type { Populate, Row } from './row.js';

/** Ten seconds. Boxes that are awake after that fail the row's check. */
const MOST_SETTLING_STEPS = 600;

export const physics: Row<PhysicsStage> = {
  id: 'physics',
  title: 'awake boxes tumbling into a pile',
  counts: [2_000],
  engines: ['tickwork', 'rapier'],
  subject: 'physics',
  targets: [shareOf('mainThread', 'rapier', 1.1, 1)],
  isHeadline: true,
  awakeShare: 1,
  describe(count): Populate<PhysicsStage> {
    const boxes = describePile(count);
    return (stage) => {
      for (const box of boxes) stage.addBox(box);
      return () => {};
    };
  },
};

export const physicsAsleep: Row<PhysicsStage> = {
  ...physics,
  id: 'physics-asleep',
  title: 'boxes asleep in stacks',
  isHeadline: false,
  awakeShare: 0,
  describe(count): Populate<PhysicsStage> {
    const boxes = describeStacks(count);
    return (stage) => {
      for (const box of boxes) stage.addBox(box);
      let steps = 0;
      do stage.frame();
      while (++steps < MOST_SETTLING_STEPS && stage.readBodies().awake > 0);
      return () => {};
    };
  },
};
