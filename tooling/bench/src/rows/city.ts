import { FRAME_SECONDS } from '../engines/stage.js';
import { GPU_TIME, STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { Cast, createWardrobe } from '../scenes/cast.js';
import { createRandom } from '../scenes/random.js';
import { ORDINARY_ENGINES, type Populate, type Row } from './row.js';

/** With the lens's far plane, this puts a twentieth of the city in view. */
const SIDE = 990;
const TOUR_RADIUS = 150;
const CAMERA_HEIGHT = 30;

export const city: Row = {
  id: 'city',
  title: 'still meshes in a city, camera moving, 5% in view',
  counts: [100_000],
  engines: ORDINARY_ENGINES,
  targets: [shareOf('mainThread', 'ordinary', 1, 100), STEADY_GARBAGE, GPU_TIME],
  describe(count): Populate {
    // Scattered, so that the order of making says nothing about who is near whom.
    const random = createRandom(2);
    const plots = Float32Array.from({ length: count * 2 }, () => (random() - 0.5) * SIDE);
    const wardrobe = createWardrobe();
    const camera = Float64Array.of(0, CAMERA_HEIGHT, 0, 0, 0, 0);
    return (stage) => {
      const cast = new Cast(stage, wardrobe, (0.3 * SIDE) / Math.sqrt(count));
      for (let plot = 0; plot < count; plot++) {
        cast.pose[0] = plots[plot * 2];
        cast.pose[2] = plots[plot * 2 + 1];
        cast.add('still');
      }
      return (tick) => {
        const angle = 0.2 * tick * FRAME_SECONDS;
        camera[0] = TOUR_RADIUS * Math.sin(angle);
        camera[2] = TOUR_RADIUS * Math.cos(angle);
        camera[3] = TOUR_RADIUS * Math.sin(angle + 0.8);
        camera[5] = TOUR_RADIUS * Math.cos(angle + 0.8);
        stage.placeCamera(camera);
      };
    };
  },
};
