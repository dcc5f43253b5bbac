import type { BoxData } from '../engines/stage.js';
import { createRandom } from './random.js';

/** More than a box's diagonal, so that none starts inside another. */
const SPACING = 1.8;

/** A floor, then unit boxes in square layers that are `rise` apart. */
function describeLayers(
  count: number,
  layers: number,
  rise: number,
  canSleep: boolean,
  turn: () => number[],
): BoxData[] {
  const side = Math.ceil(Math.sqrt(count / layers));
  const floorSide = side * SPACING + 100;
  const across = (place: number): number => ((place % side) - (side - 1) / 2) * SPACING;
  const boxes = Array.from({ length: count }, (_, index): BoxData => {
    const height = (Math.floor(index / side ** 2) + 0.5) * rise;
    const pose = Float64Array.of(across(index), height, across(Math.floor(index / side)), ...turn());
    return { type: 'dynamic', size: [1, 1, 1], pose, canSleep };
  });
  const pose = Float64Array.of(0, -1, 0, 0, 0, 0, 1);
  return [{ type: 'fixed', size: [floorSide, 2, floorSide], pose, canSleep }, ...boxes];
}

/** Boxes turned every way, which fall into a pile and may not sleep. */
export function describePile(count: number): BoxData[] {
  const random = createRandom(3);
  return describeLayers(count, 10, SPACING, false, () => {
    const parts = Array.from({ length: 4 }, () => random() - 0.5);
    return parts.map((part) => part / Math.hypot(...parts));
  });
}

/** Upright boxes, which drop a little into stacks and soon sleep. */
export function describeStacks(count: number): BoxData[] {
  return describeLayers(count, 4, 1.02, true, () => [0, 0, 0, 1]);
}
