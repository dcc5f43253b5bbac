// The solver's shapes have no scale, so a node's scale is worked into their sizes and points.

import { decompose, flattenMatrix, isSquare } from '../nodes/frame.js';
import { Pose } from '../nodes/pose.js';
import { LARGEST } from '../solver-numbers.js';
import type { Space } from '../space.js';
import type { AnyShape, Part, Solid } from './shape-rules.js';

/** A node may be scaled to nothing, as when it pops into view, but a collider may not. */
export const LEAST_SIZE = 1e-4;

export const clampSize = (size: number): number => Math.min(Math.max(size, LEAST_SIZE), LARGEST);

/** How thick a flat hull is made. A large one is a floor, which may swell only by what 32 bits need at its length. */
export const limitThickness = (wanted: number, length: number): number =>
  Math.max(LEAST_SIZE, Math.min(wanted, 0.02), length * 1e-5);

export const clampCoordinate = (value: number): number => Math.min(Math.max(value, -LARGEST), LARGEST);

/** Keeps a shape exact where the scale allows that; a stretched sphere, for one, becomes a hull. */
export function scalePart({ dimensions, shapes }: Space, part: Part, scale: readonly number[]): Solid<AnyShape> {
  const matrix = part.matrix.map((value, index) => (index % 4 === 3 ? value : value * scale[index % 4]));
  if (dimensions === 2) flattenMatrix(matrix);
  const pose = new Pose();
  const lengths = [0, 0, 0];
  decompose(matrix, pose.rotation, lengths);
  const exact = shapes.stretch(part.shape, lengths, !isSquare(matrix));
  if (exact === null) return { shape: shapes.bake(part.shape, matrix), pose: new Pose() };
  pose.position.set(matrix.slice(12, 15));
  return { shape: exact, pose };
}
