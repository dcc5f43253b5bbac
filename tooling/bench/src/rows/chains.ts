import { GPU_TIME, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { Cast, createWardrobe } from '../scenes/cast.js';
import { Cloud } from '../scenes/cloud.js';
import { ORDINARY_ENGINES, type Populate, type Row } from './row.js';

const DEPTH = 10;
/** Each link is a step up from its parent and a little bent, so that a chain curls. */
const LINK_POSE = [0, 1.8, 0, Math.sin(0.25), 0, 0, Math.cos(0.25)];

export const chains: Row = {
  id: 'chains',
  title: 'meshes in chains 10 deep, roots moving',
  counts: [10_000],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('mainThread', 'ordinary', 1, 10), STEADY_GARBAGE, GPU_TIME],
  describe(count): Populate {
    const rootCount = Math.ceil(count / DEPTH);
    const cloud = new Cloud(rootCount, count);
    const wardrobe = createWardrobe();
    return (stage) => {
      const cast = new Cast(stage, wardrobe, cloud.meshScale);
      const roots = Array.from({ length: rootCount }, (_, seat) => {
        cloud.writePose(seat, cast.pose);
        const root = cast.add('moving');
        cast.pose.set(LINK_POSE);
        for (let depth = 1, link = root; depth < DEPTH; depth++) link = cast.add('still', link);
        return root;
      });
      cloud.orbitCamera(stage, 0);
      return (tick) => cloud.move(stage, roots, cast.pose, tick);
    };
  },
};
