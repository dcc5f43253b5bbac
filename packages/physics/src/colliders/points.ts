import { clampSize, limitThickness } from '@tickwork/physics-core/internal';
import { type Bounds, createBounds, type PrimitiveShape } from '@tickwork/scene';
import { writeSineCosine } from '@tickwork/scene/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { SimpleShape } from './shapes.js';

/** A hull stands in for a round shape that is stretched. With this many points a turn it is within 1% of it. */
const SEGMENTS = 32;

/** A hull that is thinner than this share of its length is flat. */
const FLAT = 1e-4;
/** A flat hull gets this share of its length as a thickness, for a mass and so as not to slip through triangles. */
const LEAST_THICKNESS = 5e-3;

export function transformPoints(points: ArrayLike<number>, matrix: number[]): Float32Array {
  const moved = new Float32Array(points.length);
  const point = [0, 0, 0];
  for (let at = 0; at < points.length; at += 3) {
    vec3.set(point, points[at], points[at + 1], points[at + 2]);
    moved.set(vec3.transformMat4(point, point, matrix), at);
  }
  return moved;
}

export function joinPoints(lists: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(lists.reduce((total, list) => total + list.length, 0));
  let at = 0;
  for (const list of lists) {
    joined.set(list, at);
    at += list.length;
  }
  return joined;
}

export function measurePoints(points: ArrayLike<number>): Bounds {
  const bounds = createBounds();
  for (let at = 0; at < points.length; at++) {
    bounds.min[at % 3] = Math.min(bounds.min[at % 3], points[at]);
    bounds.max[at % 3] = Math.max(bounds.max[at % 3], points[at]);
  }
  return bounds;
}

function boxCorners(width: number, height: number, depth: number): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [
    corner & 1 ? width / 2 : -width / 2,
    corner & 2 ? height / 2 : -height / 2,
    corner & 4 ? depth / 2 : -depth / 2,
  ]);
}

/** Points on a shape whose hull is that shape, or nearly. */
export function outline(shape: PrimitiveShape): number[] {
  if (shape.type === 'box') return boxCorners(shape.width, shape.height, shape.depth);
  const turn = new Float64Array(2 * SEGMENTS);
  for (let segment = 0; segment < SEGMENTS; segment++) {
    turn[2 * segment] = (2 * Math.PI * segment) / SEGMENTS;
    writeSineCosine(turn, 2 * segment);
  }
  const { radius } = shape;
  const isCylinder = shape.type === 'cylinder';
  const straight = shape.type === 'sphere' ? 0 : shape.height / 2 - (isCylinder ? 0 : radius);
  const points = isCylinder ? [] : [0, straight + radius, 0, 0, -straight - radius, 0];
  for (let ring = 0; ring < (isCylinder ? 1 : SEGMENTS / 4); ring++) {
    const height = straight + radius * turn[2 * ring];
    const width = radius * turn[2 * ring + 1];
    for (let at = 0; at < turn.length; at += 2) {
      points.push(width * turn[at], height, width * turn[at + 1]);
      if (height > 0) points.push(width * turn[at], -height, width * turn[at + 1]);
    }
  }
  return points;
}

/** The points as they are if they span a volume; otherwise each becomes the corners of a tiny cube. */
function thicken(points: Float32Array): Float32Array {
  // Takes the longest offset from the first point three times, each time ignoring the directions found so far.
  const directions: number[][] = [];
  const lengths: number[] = [];
  const offset = [0, 0, 0];
  for (let round = 0; round < 3; round++) {
    const longest = [0, 0, 0];
    for (let at = 3; at < points.length; at += 3) {
      vec3.set(offset, points[at] - points[0], points[at + 1] - points[1], points[at + 2] - points[2]);
      for (const direction of directions) vec3.scaleAndAdd(offset, offset, direction, -vec3.dot(offset, direction));
      if (vec3.squaredLength(offset) > vec3.squaredLength(longest)) vec3.copy(longest, offset);
    }
    lengths.push(Math.sqrt(vec3.squaredLength(longest)));
    directions.push(vec3.normalize(longest, longest) as number[]);
  }
  const thickness = limitThickness(lengths[0] * LEAST_THICKNESS, lengths[0]);
  if (lengths[2] >= limitThickness(lengths[0] * FLAT, lengths[0])) return points;
  const corners = boxCorners(thickness, thickness, thickness);
  return Float32Array.from(
    { length: points.length * 8 },
    (_, at) => points[Math.floor(at / 24) * 3 + (at % 3)] + corners[at % 24],
  );
}

export function createHull(points: Float32Array): SimpleShape {
  return { type: 'hull', points: thicken(points) };
}

export function boxAround(points: Float32Array): { shape: SimpleShape; middle: number[] } {
  const { min, max } = measurePoints(points);
  const [width, height, depth] = [0, 1, 2].map((axis) => clampSize(max[axis] - min[axis]));
  return { shape: { type: 'box', width, height, depth }, middle: vec3.lerp([], min, max, 0.5) as number[] };
}
