// What grows on a level, and the posts under its planks. None of it is solid.
import { type Plan, TILE } from './plan.js';
import { blankLayer } from './terrain.js';
import { type Theme, WOOD } from './themes.js';
import type { Picture } from './toolkit/picture.js';
import { hash, lit, pick } from './toolkit/shading.js';

/** A mound of leafy clumps, the higher ones lighter. */
function paintFoliage(layer: Picture, leaves: string[], [x, y]: number[], [width, height]: number[]): void {
  const count = Math.round((width * height) / 9);
  for (let clump = count; clump > 0; clump--) {
    const [angle, reach] = [clump * 2.4 + x, Math.sqrt(clump / count)];
    const [across, down] = [Math.cos(angle) * reach, Math.sin(angle) * reach];
    const radius = 4 + 3 * hash(clump, x);
    layer.ellipse([x + across * width, y + down * height], [radius + 1, radius], (u, v, column, row) => {
      const speckle = hash(column >> 1, row + (column & 1)) - 0.5;
      if (u * u + v * v > 0.8 + speckle) return null;
      return pick(leaves, 0.65 * lit(across, down) + 0.55 * lit(u, v) + 0.12 * speckle - 0.1);
    });
  }
}

function paintTree(layer: Picture, { bark, leaves }: Theme, x: number, foot: number): void {
  const height = 46 + Math.floor(16 * hash(x));
  const trunkAt = (column: number, down: number): string | null => {
    const half = 3.5 + Math.max(0, down - height + 9) ** 2 / 14;
    const across = (column - 16 - 2 * Math.sin(down / 11 + x)) / half;
    return Math.abs(across) > 1
      ? null
      : pick(bark, 0.45 - 0.4 * across - 0.3 * Number(hash(column, down >> 2) < 0.2) - Number(down < 24) * 0.35);
  };
  layer.paint(trunkAt, x - 16, foot - height, 32, height + 1);
  for (const side of [-1, 1]) paintFoliage(layer, leaves, [x + side * 15, foot - height + 6 + side * 2], [12, 6]);
  paintFoliage(layer, leaves, [x, foot - height - 7], [20, 12]);
}

const findTurf = (plan: Plan): [number, number][] =>
  plan.find('#').filter(([column, row]) => plan.at(column, row - 1) !== '#');

/** What stands behind the actors. */
export function paintThicket(plan: Plan, theme: Theme): Picture {
  const layer = blankLayer(plan);
  for (const [column, row] of plan.find('=')) {
    const ends = [-1, 1].filter((side) => plan.at(column + side, row) !== '=');
    for (const side of ends) {
      const shade = (x: number, y: number): string => WOOD[x === 1 && y % 14 > 0 && y > 4 ? 1 : 0];
      let length = 0;
      while (row * TILE + length < layer.height && !plan.isGround(column * TILE, row * TILE + length)) length += TILE;
      layer.paint(shade, column * TILE + 6 + side * 3, row * TILE + 2, 4, length);
    }
  }
  for (const [column, row] of plan.find('T')) paintTree(layer, theme, (column + 0.5) * TILE, (row + 1) * TILE);
  for (const [column, row] of findTurf(plan)) {
    const hasRoom = [-1, 0, 1].every(
      (side) => plan.at(column + side, row) === '#' && plan.at(column + side, row - 1) === '.',
    );
    if (hasRoom && hash(column, 5) < 0.3)
      paintFoliage(layer, theme.leaves, [(column + 0.5) * TILE, row * TILE - 2], [10, 5]);
  }
  return layer;
}

/** Grass, flowers and vines, which pass in front of the actors. */
export function paintGrass(plan: Plan, { grass, flowers }: Theme): Picture {
  const layer = blankLayer(plan);
  for (const [column, row] of findTurf(plan)) {
    const [left, top, kind] = [column * TILE, row * TILE, Math.floor(hash(column, row) * 9)];
    for (let x = 2; x < TILE - 2; x++) {
      const height = Math.floor(hash(x, kind) ** 4 * 5);
      layer.paint((_, y) => grass[y === 0 ? 3 : 2], left + x, top - height, 1, height);
    }
    if (kind >= flowers.length || plan.at(column, row - 1) !== '.') continue;
    const x = left + 4 + kind * 3;
    layer
      .fill(grass[1], x, top - 4, 1, 4)
      .fill(flowers[kind], x - 1, top - 6, 3, 1)
      .fill(flowers[kind], x, top - 7, 1, 3);
    layer.set(x, top - 6, '#f09030');
  }
  for (const [column, row] of plan.find('#').filter(([x, y]) => plan.at(x, y + 1) !== '#')) {
    for (const x of [3, 10]) {
      const vineAt = (across: number, down: number): string | null =>
        across === 1 ? grass[1] : down % 4 === across ? grass[2] : null;
      layer.paint(vineAt, column * TILE + x, (row + 1) * TILE - 1, 3, 4 + Math.floor(14 * hash(column, x)));
    }
  }
  return layer;
}
