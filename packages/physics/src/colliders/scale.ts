// What a node's scale makes of each 3D shape.

import { clampCoordinate, clampSize, isSameLength } from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { createMeshShape } from './copy-shape.js';
import { createHull, measurePoints, outline, transformPoints } from './points.js';
import type { HeightFieldShape, SimpleShape } from './shapes.js';

/** Rapier sweeps a shape over a height field cell by cell, even past its edge, so a tiny one is made of triangles. */
const LEAST_CELL = 0.01;

export function stretch(shape: SimpleShape, lengths: number[], isSheared: boolean): SimpleShape | null {
  // The other exact shapes are symmetric, so their mirror can be dropped.
  if (isSheared || (lengths[0] < 0 && shape.type === 'heightField')) return null;
  const [alongX, alongY, alongZ] = lengths.map(Math.abs);
  const isRound = isSameLength(alongX, alongZ);
  const isEven = isRound && isSameLength(alongX, alongY);
  switch (shape.type) {
    case 'box': {
      const [width, height, depth] = [shape.width * alongX, shape.height * alongY, shape.depth * alongZ].map(clampSize);
      return { type: 'box', width, height, depth };
    }
    case 'sphere':
      return isEven ? { type: 'sphere', radius: clampSize(shape.radius * alongX) } : null;
    case 'capsule':
    case 'cylinder': {
      if (!(shape.type === 'capsule' ? isEven : isRound)) return null;
      return { type: shape.type, radius: clampSize(shape.radius * alongX), height: clampSize(shape.height * alongY) };
    }
    case 'heightField': {
      const rows = shape.heights.length / shape.columns;
      if (Math.min((shape.width * alongX) / shape.columns, (shape.depth * alongZ) / rows) < LEAST_CELL) return null;
      const heights = shape.heights.map((height) => height * alongY);
      return { ...shape, heights, width: clampSize(shape.width * alongX), depth: clampSize(shape.depth * alongZ) };
    }
    default:
      return null;
  }
}

function triangulate({ heights, columns, width, depth }: HeightFieldShape): { points: number[]; indices: number[] } {
  const rows = heights.length / columns;
  const points: number[] = [];
  const indices: number[] = [];
  for (let at = 0; at < heights.length; at++) {
    const [row, column] = [Math.floor(at / columns), at % columns];
    points.push((column / (columns - 1) - 0.5) * width, heights[at], (row / (rows - 1) - 0.5) * depth);
    if (row + 1 < rows && column + 1 < columns)
      indices.push(at, at + columns, at + 1, at + columns, at + columns + 1, at + 1);
  }
  return { points, indices };
}

export function bake(shape: SimpleShape, matrix: number[]): SimpleShape {
  const place = (points: ArrayLike<number>): Float32Array => transformPoints(points, matrix).map(clampCoordinate);
  if (shape.type === 'hull') return createHull(place(shape.points));
  if (shape.type !== 'mesh' && shape.type !== 'heightField') return createHull(place(outline(shape)));
  const source = shape.type === 'mesh' ? shape : triangulate(shape);
  const points = place(source.points);
  return createMeshShape(points, source.indices) ?? createHull(points);
}

export function reachOf(shape: SimpleShape): number {
  const diagonal = (...sizes: number[]): number => Math.sqrt(vec3.squaredLength(sizes)) / 2;
  switch (shape.type) {
    case 'box':
      return diagonal(shape.width, shape.height, shape.depth);
    case 'sphere':
      return shape.radius;
    case 'capsule':
    case 'cylinder':
      return diagonal(2 * shape.radius, shape.height, 0);
    case 'heightField':
      return diagonal(shape.width, 2 * shape.heights.reduce((most, y) => Math.max(most, Math.abs(y)), 0), shape.depth);
    default: {
      const { min, max } = measurePoints(shape.points);
      return diagonal(...[0, 1, 2].map((axis) => 2 * Math.max(-min[axis], max[axis])));
    }
  }
}
