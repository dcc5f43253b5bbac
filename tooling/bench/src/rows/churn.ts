import { GPU_TIME, shareOf } from '../report/targets.js';
import { Cast, createWardrobe } from '../scenes/cast.js';
import { Cloud } from '../scenes/cloud.js';
import { ORDINARY_ENGINES, type Populate, type Row } from './row.js';

export const churn: Row = {
  id: 'churn',
  title: 'meshes, with the oldest twentieth removed and as many spawned each frame',
  counts: [20_000],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('mainThread', 'ordinary', 1, 5), GPU_TIME],
  describe(count): Populate {
    const cloud = new Cloud(count);
    const wardrobe = createWardrobe();
    return (stage) => {
      const cast = new Cast(stage, wardrobe, cloud.meshScale);
      const meshes = cloud.fill(cast, 'still', 0, count);
      cloud.orbitCamera(stage, 0);
      let oldest = 0;
      return (tick) => {
        cloud.setTick(tick);
        for (let spawned = 0; spawned < count / 20; spawned++) {
          stage.removeMesh(meshes[oldest]);
          cloud.writePose(oldest, cast.pose);
          meshes[oldest] = cast.add('still');
          oldest = (oldest + 1) % count;
        }
      };
    };
  },
};
