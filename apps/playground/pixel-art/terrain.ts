// The layers of a level that the rules know of, each painted whole.
import { type Plan, TILE } from './plan.js';
import { INK, type Theme, WOOD } from './themes.js';
import { Picture } from './toolkit/picture.js';
import { hash, pick, times } from './toolkit/shading.js';

const STONE = { width: 8, height: 8 };
/** Patterns repeat after this many pixels, so that many tiles come out alike. */
const PERIOD = 48;

export const blankLayer = ({ columns, rows }: Plan): Picture => new Picture(columns * TILE, rows * TILE);

/** The middle of the stone that a pixel belongs to, a number of its own, and how far the pixel is from its edge. */
function findStone(x: number, y: number): { x: number; y: number; shade: number; margin: number } {
  const nearby = times(9, (index) => {
    const [column, row] = [
      Math.floor(x / STONE.width) + (index % 3) - 1,
      Math.floor(y / STONE.height) + Math.floor(index / 3) - 1,
    ];
    const random = (salt: number): number => hash((column + 6) % (PERIOD / STONE.width), row & 3, salt);
    const middle = { x: (column + random(1)) * STONE.width, y: (row + 0.2 + 0.6 * random(2)) * STONE.height };
    return { ...middle, shade: random(3), distance: Math.hypot(x - middle.x, (y - middle.y) * 1.15) };
  }).sort((one, another) => one.distance - another.distance);
  return { ...nearby[0], margin: nearby[1].distance - nearby[0].distance };
}

function distanceToAir(plan: Plan, x: number, y: number): number {
  const distances = times(25, (index) => {
    const [column, row] = [Math.floor(x / TILE) + (index % 5) - 2, Math.floor(y / TILE) + Math.floor(index / 5) - 2];
    const gap = (point: number, cell: number): number => Math.max(0, Math.abs(point - (cell + 0.5) * TILE) - TILE / 2);
    return plan.at(column, row) === '#' ? 2 * TILE : Math.hypot(gap(x, column), gap(y, row));
  });
  return Math.min(...distances);
}

/** Stones that fade into the dark, under a ragged turf. */
export function paintGround(plan: Plan, { stone, grass }: Theme): Picture {
  const isCorner = (x: number, y: number): boolean =>
    [-1, 1].some((side) =>
      [-1, 1].some((end) =>
        [1, 2].some((far) => !plan.isGround(x + side * far, y) && !plan.isGround(x, y + end * (3 - far))),
      ),
    );
  return blankLayer(plan).paint((x, y) => {
    if (!plan.isGround(x, y) || isCorner(x, y)) return null;
    const depth = times(10, (up) => plan.isGround(x, y - up - 1)).indexOf(false);
    const turf = 4 + Math.floor(3 * hash((x % PERIOD) >> 1));
    if (depth >= 0 && depth <= turf) return grass[depth === 0 ? 3 : depth === turf ? 0 : depth < turf - 2 ? 2 : 1];
    if (depth === turf + 1 || distanceToAir(plan, x + 0.5, y + 0.5) < 1) return stone[0];
    const own = findStone(x, y);
    const light = 0.8 - distanceToAir(plan, own.x, own.y) / 40 + (own.shade - 0.5) * 0.3;
    if (own.margin < 1.1) return pick(stone, light - 0.45);
    return pick(stone, light + (own.margin < 3 ? (y < own.y ? 0.17 : -0.12) : 0));
  });
}

export function paintPlanks(plan: Plan): Picture {
  const plank = Picture.fromText(
    `kkkkkkkkkkkkkkkk
     dddddddddddddddb
     cacccccbcccccacb
     ccccbccccccccccb
     bbbbbbbbbbbbbbba
     kkkkkkkkkkkkkkkk`,
    { k: INK, a: WOOD[0], b: WOOD[1], c: WOOD[2], d: WOOD[3] },
  );
  const layer = blankLayer(plan);
  for (const [column, row] of plan.find('=')) layer.draw(plank, column * TILE, row * TILE);
  return layer;
}

export function paintThorns(plan: Plan): Picture {
  const thorn = Picture.fromText(
    `...k....
     ..kwk...
     ..kwk...
     ..kwgk..
     .kwwgk..
     .kwggk..
     .kwggdk.
     kwwggdk.
     kwggddkk`,
    { k: INK, w: '#ffffff', g: '#b8c0d8', d: '#7078a0' },
  );
  const layer = blankLayer(plan);
  for (const [column, row] of plan.find('^')) {
    for (const x of [0, 8]) layer.draw(thorn, column * TILE + x, (row + 1) * TILE - thorn.height);
  }
  return layer;
}

/** The frames of a tile of water. */
export function paintWaves({ water }: Theme): Picture[] {
  return times(8, (frame) =>
    new Picture(TILE, TILE).paint((x, y) => {
      const depth = y - 3 - Math.round(1.2 * Math.sin(((x + 2 * frame) / TILE) * 2 * Math.PI));
      const glints = y === 9 && (x - frame * 2 + TILE) % TILE < 3;
      return depth < 0 ? null : water[depth === 0 ? 3 : depth === 1 || glints ? 2 : depth < 6 ? 1 : 0];
    }),
  );
}
