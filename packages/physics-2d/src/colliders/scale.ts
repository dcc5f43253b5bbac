// The solver's shapes have no scale, so a node's scale is worked into their sizes and points.

import {
  clampSize,
  decompose,
  flattenMatrix,
  isSameLength,
  isSquare,
  LARGEST,
  type Part,
  Pose,
  type Solid,
  scaleMatrix,
} from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { createHull, measurePoints, outline, transformPoints } from './points.js';
import type { ConvexShape2D, SimpleShape } from './shapes.js';

/** @param alongX Negative for a mirror. */
function stretch(shape: SimpleShape, alongX: number, alongY: number): SimpleShape | null {
  const [sizeX, sizeY] = [Math.abs(alongX), Math.abs(alongY)];
  switch (shape.type) {
    case 'box':
      return { type: 'box', width: clampSize(shape.width * sizeX), height: clampSize(shape.height * sizeY) };
    case 'circle':
      return isSameLength(sizeX, sizeY) ? { type: 'circle', radius: clampSize(shape.radius * sizeX) } : null;
    case 'capsule':
      if (!isSameLength(sizeX, sizeY)) return null;
      return { type: 'capsule', radius: clampSize(shape.radius * sizeX), height: clampSize(shape.height * sizeY) };
    case 'tiles': {
      const [tileWidth, tileHeight] = [clampSize(shape.tileWidth * sizeX), clampSize(shape.tileHeight * sizeY)];
      return { ...shape, tileWidth, tileHeight, signX: alongX < 0 ? -1 : 1 };
    }
    default:
      return null;
  }
}

/** Keeps a shape exact where the scale allows that; a stretched circle, for one, becomes a hull. */
export function scalePart({ shape, matrix: local }: Part<SimpleShape>, scale: number[]): Solid<SimpleShape> {
  const matrix = scaleMatrix(local, scale);
  flattenMatrix(matrix);
  const pose = new Pose();
  const lengths = [0, 0, 0];
  decompose(matrix, pose.rotation, lengths);
  // Tiles cannot be sheared, so the nearest grid stands in for them.
  const exact = isSquare(matrix) || shape.type === 'tiles' ? stretch(shape, lengths[0], lengths[1]) : null;
  if (exact !== null) {
    vec3.set(pose.position, matrix[12], matrix[13], 0);
    return { shape: exact, pose };
  }
  const source = shape.type === 'chain' ? shape.points : outline(shape as ConvexShape2D);
  const points = transformPoints(source, matrix).map((value) => Math.min(Math.max(value, -LARGEST), LARGEST));
  return { shape: shape.type === 'chain' ? { ...shape, points } : createHull(points), pose: new Pose() };
}

/** The radius of a circle about a shape's origin that holds it. */
export function reachOf(shape: SimpleShape): number {
  const distance = (x: number, y: number): number => Math.sqrt(x * x + y * y);
  if (shape.type === 'box') return distance(shape.width, shape.height) / 2;
  if (shape.type === 'circle') return shape.radius;
  if (shape.type === 'capsule') return shape.height / 2;
  if (shape.type === 'tiles') {
    return distance(shape.columns * shape.tileWidth, (shape.cells.length / shape.columns) * shape.tileHeight);
  }
  const { width, height, middle } = measurePoints(shape.points);
  return distance(Math.abs(middle[0]) + width / 2, Math.abs(middle[1]) + height / 2);
}
