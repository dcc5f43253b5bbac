// What a node's scale makes of each 2D shape.

import { clampCoordinate, clampSize, isSameLength } from '@tickwork/physics-core/internal';
import { createHull, measurePoints, outline, transformPoints } from './points.js';
import type { ConvexShape2D, SimpleShape } from './shapes.js';

export function stretch(shape: SimpleShape, [alongX, alongY]: number[], isSheared: boolean): SimpleShape | null {
  // Tiles cannot be sheared, so the nearest grid stands in for them.
  if (isSheared && shape.type !== 'tiles') return null;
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

export function bake(shape: SimpleShape, matrix: number[]): SimpleShape {
  const source = shape.type === 'chain' ? shape.points : outline(shape as ConvexShape2D);
  const points = transformPoints(source, matrix).map(clampCoordinate);
  return shape.type === 'chain' ? { ...shape, points } : createHull(points);
}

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
