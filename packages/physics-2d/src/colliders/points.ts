import { clampSize, limitThickness } from '@tickwork/physics-core/internal';
import { writeSineCosine } from '@tickwork/scene/internal';
import type { ConvexShape2D, SimpleShape } from './shapes.js';

/** A hull stands in for a round shape that is stretched. With this many points a turn it is within 1% of it. */
const SEGMENTS = 32;

/** A hull that is thinner than this share of its length is a line, and gets that thickness so as to have a mass. */
const THINNEST = 1e-3;

/** A smaller bend, in radians, comes from rounding. */
const STRAIGHT = 1e-4;

const squaredLength = ([x, y]: number[]): number => x * x + y * y;

/** Applies the part of a 4x4 matrix that lies in the plane. */
export function transformPoints(points: ArrayLike<number>, matrix: number[]): Float32Array {
  return Float32Array.from(points, (_, at) => {
    const axis = at % 2;
    return matrix[axis] * points[at - axis] + matrix[4 + axis] * points[at - axis + 1] + matrix[12 + axis];
  });
}

/** The rectangle around some points. */
export function measurePoints(points: ArrayLike<number>): { width: number; height: number; middle: number[] } {
  const min = [points[0], points[1]];
  const max = [...min];
  for (let at = 2; at < points.length; at++) {
    min[at % 2] = Math.min(min[at % 2], points[at]);
    max[at % 2] = Math.max(max[at % 2], points[at]);
  }
  return { width: max[0] - min[0], height: max[1] - min[1], middle: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, 0] };
}

/** Points on a shape whose hull is that shape, or nearly. */
export function outline(shape: ConvexShape2D): ArrayLike<number> {
  if (shape.type === 'hull') return shape.points;
  if (shape.type === 'box') {
    const [x, y] = [shape.width / 2, shape.height / 2];
    return [-x, -y, x, -y, x, y, -x, y];
  }
  const { radius } = shape;
  const straight = shape.type === 'capsule' ? shape.height / 2 - radius : 0;
  const points: number[] = [];
  const turn = new Float64Array(2);
  for (let segment = 0; segment <= SEGMENTS / 2; segment++) {
    turn[0] = (2 * Math.PI * segment) / SEGMENTS;
    writeSineCosine(turn, 0);
    const [x, y] = [radius * turn[1], radius * turn[0] + straight];
    points.push(x, y);
    if (y > 0) points.push(x, -y);
  }
  return points;
}

/** The points as they are if they span an area; otherwise each becomes the corners of a tiny square. */
export function createHull(points: Float32Array): SimpleShape {
  const offsets = Array.from({ length: points.length / 2 }, (_, at) => [
    points[2 * at] - points[0],
    points[2 * at + 1] - points[1],
  ]);
  const longest = offsets.reduce((one, another) => (squaredLength(another) > squaredLength(one) ? another : one));
  const length = Math.sqrt(squaredLength(longest));
  const thickness = limitThickness(length * THINNEST, length);
  if (offsets.some(([x, y]) => Math.abs(x * longest[1] - y * longest[0]) > thickness * length))
    return { type: 'hull', points };
  const corners = outline({ type: 'box', width: thickness, height: thickness });
  const thick = Float32Array.from(
    { length: points.length * 4 },
    (_, at) => points[(at >> 3) * 2 + (at % 2)] + corners[at % 8],
  );
  return { type: 'hull', points: thick };
}

export function boxAround(points: Float32Array): { shape: SimpleShape; middle: number[] } {
  const { width, height, middle } = measurePoints(points);
  return { shape: { type: 'box', width: clampSize(width), height: clampSize(height) }, middle };
}

/** A chain as its straight stretches. Each is a collider, so that a body can pass over the end of the next one. */
export function splitChain(points: Float32Array, isClosed: boolean): SimpleShape[] {
  const count = points.length / 2;
  const isStraight = (from: number[], [x, y]: number[], to: number[]): boolean => {
    const [before, after] = [
      [x - from[0], y - from[1]],
      [to[0] - x, to[1] - y],
    ];
    const along = before[0] * after[0] + before[1] * after[1];
    return Math.abs(before[0] * after[1] - before[1] * after[0]) < STRAIGHT * along;
  };
  const pointAt = (index: number): number[] => [points[2 * (index % count)], points[2 * (index % count) + 1]];
  const kept = [pointAt(0)];
  for (let index = 1; index < count; index++) {
    const isEnd = index === count - 1 && !isClosed;
    if (isEnd || !isStraight(kept[kept.length - 1], pointAt(index), pointAt(index + 1))) kept.push(pointAt(index));
  }
  if (isClosed && kept.length > 3 && isStraight(kept[kept.length - 1], kept[0], kept[1])) kept.shift();
  if (isClosed && kept.length > 2) kept.push(kept[0]);
  const lines = kept.slice(1).map((to, index) => Float32Array.of(...kept[index], ...to));
  const real = lines.filter(([x, y, toX, toY]) => x !== toX || y !== toY);
  return (real.length > 0 ? real : [points]).map((line) => ({ type: 'chain', points: line, closed: false }));
}
