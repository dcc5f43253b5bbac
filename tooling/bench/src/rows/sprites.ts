import type { Picture, SpriteStage } from '../engines/stage.js';
import { STEADY_GARBAGE, shareOf } from '../report/targets.js';
import { createRandom } from '../scenes/random.js';
import type { Populate, Row } from './row.js';

const COLORS = [0xff3030, 0x30ff30, 0x3030ff, 0xffff30, 0x30ffff, 0xff30ff, 0xff9030, 0x9030ff];
const PICTURE_SIZE = 16;
/** Two pixels across: any larger and they would cover the canvas, which would leave the pixel check nothing to see. */
const SCALE = 2 / PICTURE_SIZE;
// They move in half pixels over 1024 x 512, at a quarter off the grid so that no edge meets the centre of a pixel.
const STEPS_ACROSS = 2048;
const STEPS_DOWN = 1024;
const MARGIN = 100.25;

function paint(color: number): Picture {
  const pixel = [color >> 16, (color >> 8) & 255, color & 255, 255];
  const data = Uint8ClampedArray.from({ length: 4 * PICTURE_SIZE ** 2 }, (_, at) => pixel[at % 4]);
  return { data, width: PICTURE_SIZE, height: PICTURE_SIZE };
}

export const sprites: Row<SpriteStage> = {
  id: 'sprites',
  title: 'sprites from 8 textures, all moving',
  counts: [100_000],
  engines: ['tickwork', 'pixi'],
  subject: 'sprites',
  targets: [shareOf('mainThread', 'ordinary', 1, 2), STEADY_GARBAGE],
  isHeadline: true,
  describe(count): Populate<SpriteStage> {
    const random = createRandom(8);
    const starts = Int32Array.from({ length: 2 * count }, () => random() * STEPS_ACROSS);
    const speeds = Int32Array.from({ length: 2 * count }, () => Math.ceil(random() * 6) * (random() < 0.5 ? -1 : 1));
    const point = new Float64Array(2);
    return (stage) => {
      stage.setPictures(COLORS.map(paint));
      const all = Array.from({ length: count }, (_, index) => stage.addSprite(index % COLORS.length, SCALE));
      return (tick) => {
        for (let index = 0; index < count; index++) {
          point[0] = MARGIN + ((starts[2 * index] + speeds[2 * index] * tick) & (STEPS_ACROSS - 1)) / 2;
          point[1] = MARGIN + ((starts[2 * index + 1] + speeds[2 * index + 1] * tick) & (STEPS_DOWN - 1)) / 2;
          stage.place(all[index], point);
        }
      };
    };
  },
};
