import type { NumberArray, ReadonlyNumberArray } from './types.js';

/** An axis-aligned box. One that holds nothing has `min` above `max`. */
export interface Bounds {
  /** The lowest x, y and z. */
  min: NumberArray;
  /** The highest x, y and z. */
  max: NumberArray;
}

/** Makes a box that holds nothing. */
export function createBounds(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

/** Whether a box holds nothing, as that of a node without meshes does. */
export function isEmptyBounds(bounds: Readonly<Bounds>): boolean {
  const { min, max } = bounds;
  return !(min[0] <= max[0] && min[1] <= max[1] && min[2] <= max[2]);
}

export function emptyBounds(bounds: Bounds): void {
  for (let axis = 0; axis < 3; axis++) {
    bounds.min[axis] = Infinity;
    bounds.max[axis] = -Infinity;
  }
}

/** Grows `bounds` to hold `box` as placed by `matrix`. */
export function includeTransformedBox(bounds: Bounds, box: Readonly<Bounds>, matrix: ReadonlyNumberArray): void {
  if (isEmptyBounds(box)) return;
  for (let axis = 0; axis < 3; axis++) {
    let low = matrix[12 + axis];
    let high = low;
    for (let column = 0; column < 3; column++) {
      const fromMin = matrix[column * 4 + axis] * box.min[column];
      const fromMax = matrix[column * 4 + axis] * box.max[column];
      low += Math.min(fromMin, fromMax);
      high += Math.max(fromMin, fromMax);
    }
    bounds.min[axis] = Math.min(bounds.min[axis], low);
    bounds.max[axis] = Math.max(bounds.max[axis], high);
  }
}

/** Grows `bounds` to hold points of three numbers each. */
export function includePoints({ min, max }: Bounds, points: Float64Array): void {
  for (let at = 0; at < points.length; at++) {
    const axis = at % 3;
    if (points[at] < min[axis]) min[axis] = points[at];
    if (points[at] > max[axis]) max[axis] = points[at];
  }
}
