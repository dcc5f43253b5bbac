// What is seen along Z of a mesh that is turned out of the plane, as a model is to face along X.

import { isSameLength, type Part } from '@tickwork/physics-core/internal';
import type { Bounds } from '@tickwork/scene';
import { outline, transformPoints } from './points.js';
import type { ConvexShape2D, SimpleShape } from './shapes.js';

type ConvexPart = Part<ConvexShape2D & SimpleShape>;

/** A share of a length that comes from rounding a turn. */
const ROUNDING = 1e-4;

// Not Math.hypot, which differs between JavaScript engines.
const lengthOf = ([x, y, z = 0]: number[]): number => Math.sqrt(x * x + y * y + z * z);

function matrixOf(alongX: number[], alongY: number[], [x, y]: number[]): number[] {
  return [...alongX, 0, 0, ...alongY, 0, 0, 0, 0, 1, 0, x, y, 0, 1];
}

/** The hull of some points, each moved both ways along each of `reaches`. */
function sweep(points: Iterable<number>, reaches: number[][], middle: number[]): ConvexPart {
  let swept = [...points];
  for (const reach of reaches)
    swept = [1, -1].flatMap((sign) => swept.map((value, at) => value + sign * reach[at % 2]));
  return { shape: { type: 'hull', points: Float32Array.from(swept) }, matrix: matrixOf([1, 0], [0, 1], middle) };
}

/** Whether depth shows in the plane. */
export function isTilted(matrix: number[]): boolean {
  return lengthOf(matrix.slice(8, 10)) > ROUNDING * lengthOf(matrix.slice(8, 11));
}

export function projectBounds({ min, max }: Readonly<Bounds>, matrix: number[]): ConvexPart {
  const axes = [0, 1, 2];
  const inPlane = (axis: number, length: number): number[] => [0, 1].map((row) => matrix[4 * axis + row] * length);
  const middle = axes
    .map((axis) => inPlane(axis, (min[axis] + max[axis]) / 2))
    .reduce(([x, y], part) => [x + part[0], y + part[1]], matrix.slice(12, 14));
  const halves = axes.map((axis) => inPlane(axis, (max[axis] - min[axis]) / 2));
  const least = ROUNDING * Math.max(...halves.map(lengthOf));
  // Edges that are seen end on, or in line, would give a hull corners too close together for the solver.
  const edges: number[][] = [];
  for (const [x, y] of halves.filter((half) => lengthOf(half) > least)) {
    const inLine = edges.find((edge) => Math.abs(edge[0] * y - edge[1] * x) <= least * lengthOf(edge));
    if (inLine === undefined) {
      edges.push([x, y]);
    } else {
      const sign = Math.sign(inLine[0] * x + inLine[1] * y);
      inLine[0] += sign * x;
      inLine[1] += sign * y;
    }
  }
  if (edges.length !== 2) return sweep([0, 0], edges, middle);
  return { shape: { type: 'box', width: 2, height: 2 }, matrix: matrixOf(edges[0], edges[1], middle) };
}

/** A sphere is a capsule whose height is twice its radius. */
export function projectCapsule(radius: number, height: number, matrix: number[]): ConvexPart {
  const middle = matrix.slice(12, 14);
  const reach = matrix.slice(4, 6).map((value) => value * (height / 2 - radius));
  // A ball is seen as an ellipse: the circle under this triangular matrix.
  const [rowX, rowY] = [0, 1].map((row) => [matrix[row], matrix[4 + row], matrix[8 + row]]);
  const [width, tallness] = [lengthOf(rowX), lengthOf(rowY)];
  const slant = rowX.reduce((sum, value, at) => sum + value * rowY[at], 0) / (width || 1);
  const straight = lengthOf(reach);
  const isRound = straight <= ROUNDING * radius * width;
  if (!isSameLength(width, tallness) || Math.abs(slant) > ROUNDING * width) {
    const ellipse = matrixOf([width, slant], [0, Math.sqrt(Math.max(0, tallness * tallness - slant * slant))], [0, 0]);
    return sweep(transformPoints(outline({ type: 'circle', radius }), ellipse), isRound ? [] : [reach], middle);
  }
  const [x, y] = isRound ? [0, 1] : reach.map((value) => value / straight);
  const shape = { type: 'capsule', radius: radius * width, height: 2 * (radius * width + straight) } as const;
  return {
    shape: isRound ? { type: 'circle', radius: shape.radius } : shape,
    matrix: matrixOf([y, -x], [x, y], middle),
  };
}
