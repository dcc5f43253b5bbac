// Convex shapes of either dimension, in the one form that the engine's own geometry needs.

import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { AnyShape } from './shape-rules.js';

/** The sizes that shapes have between them. */
export interface Sizes extends AnyShape {
  width?: number;
  height?: number;
  depth?: number;
  radius?: number;
  points?: Float32Array;
}

/** The hull of some points, widened by a ball or by a disc across Y. */
export interface Convex {
  /** Three numbers each. */
  points: number[];
  ball: number;
  disc: number;
  /** Half the least size of its box. */
  thickness: number;
}

export function toConvex(shape: Sizes, dimensions: number): Convex {
  const { type, width = 0, height = 0, depth = 0, radius = 0 } = shape;
  const points: number[] = [];
  const [ball, disc] = type === 'cylinder' ? [0, radius] : [radius, 0];
  if (shape.points) {
    const all = shape.points;
    for (let at = 0; at < all.length; at += dimensions)
      points.push(all[at], all[at + 1], dimensions > 2 ? all[at + 2] : 0);
  } else if (type === 'box') {
    for (let corner = 0; corner < 1 << dimensions; corner++) {
      points.push(...[width, height, depth].map((size, axis) => (((corner >> axis) & 1) - 0.5) * size));
    }
  } else {
    const straight = Math.max(height / 2 - ball, 0);
    points.push(0, straight, 0, 0, -straight, 0);
  }
  const convex = { points, ball, disc, thickness: Infinity };
  for (let axis = 0; axis < dimensions; axis++) {
    const [most, least] = [1, -1].map((sign) => findFarthest([], convex, [0, 0, 0].fill(sign, axis, axis + 1))[axis]);
    convex.thickness = Math.min(convex.thickness, (most - least) / 2 + ball);
  }
  return convex;
}

/** Writes the point that is farthest in a direction, leaving out the ball. */
export function findFarthest(out: number[], { points, disc }: Convex, direction: ArrayLike<number>): number[] {
  const x = direction[0];
  const z = direction[2];
  let most = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const along = points[at] * x + points[at + 1] * direction[1] + points[at + 2] * z;
    if (along <= most) continue;
    most = along;
    vec3.set(out, points[at], points[at + 1], points[at + 2]);
  }
  const across = disc > 0 ? Math.sqrt(x * x + z * z) : 0;
  if (across > 0) vec3.set(out, (disc * x) / across, out[1], (disc * z) / across);
  return out;
}
