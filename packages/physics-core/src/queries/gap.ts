// The distance between two convex shapes, by the method of Gilbert, Johnson and Keerthi, in 64 bits.

import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Convex, findFarthest } from '../colliders/convex.js';
import type { Pose } from '../nodes/pose.js';

/** The nearest point of a shape to another, with the normal that leads from it to that other. */
export interface Gap {
  distance: number;
  point: number[];
  normal: number[];
}

/** A point of the fixed shape, and the way from it to a point of the other. */
interface Corner {
  point: number[];
  way: number[];
  weight: number;
}

/** Only a cylinder's side needs more than a few. */
const MOST_ROUNDS = 64;
const TOLERANCE = 1e-12;

const vector = (): number[] => [0.5, 0.5, 0.5];
const corners: Corner[] = /* @__PURE__ */ [0, 1, 2, 3].map(() => ({ point: vector(), way: vector(), weight: 0.5 }));
const [nearest, candidate, edge, otherEdge, across, crossed] = /* @__PURE__ */ [0, 1, 2, 3, 4, 5].map(vector);
const inverse = /* @__PURE__ */ new Float64Array(4);
/** The corners' shares of `nearest`. */
const weights = [0.5, 0.5, 0.5, 0.5];
let leastSquared = 0.5;

const volume = (a: number[], b: number[], c: number[]): number => vec3.dot(a, vec3.cross(crossed, b, c));

/** Keeps `candidate` if it is the nearest yet. It lies between the first corner and two others, by these shares. */
function consider(second: number, secondShare: number, third: number, thirdShare: number): void {
  const squared = vec3.squaredLength(candidate);
  if (!(secondShare >= 0 && thirdShare >= 0 && secondShare + thirdShare <= 1 && squared < leastSquared)) return;
  leastSquared = squared;
  vec3.copy(nearest, candidate);
  weights.fill(0)[0] = 1 - secondShare - thirdShare;
  weights[second] += secondShare;
  weights[third] += thirdShare;
}

/** Tries each part of the simplex that has its first corner, the newest. Cross products keep long sides exact. */
function approach(count: number): void {
  const first = corners[0].way;
  vec3.copy(candidate, first);
  consider(0, 0, 0, 0);
  for (let second = 1; second < count; second++) {
    const squared = vec3.squaredLength(vec3.subtract(edge, corners[second].way, first));
    vec3.scale(candidate, vec3.cross(candidate, vec3.cross(across, edge, first), edge), 1 / squared);
    consider(second, -vec3.dot(first, edge) / squared, 0, 0);
    for (let third = second + 1; third < count; third++) {
      vec3.subtract(otherEdge, corners[third].way, first);
      const area = vec3.squaredLength(vec3.cross(across, edge, otherEdge));
      vec3.scale(candidate, across, vec3.dot(across, first) / area);
      consider(second, volume(across, otherEdge, first) / area, third, volume(across, first, edge) / area);
    }
  }
}

function enclosesOrigin(): boolean {
  const [a, b, c, d] = corners.map(({ way }) => way);
  const volumes = [volume(b, c, d), -volume(a, c, d), volume(a, b, d), -volume(a, b, c)];
  return volumes.every((one) => one > 0) || volumes.every((one) => one < 0);
}

/**
 * Measures from a shape at the origin to one at a pose. The distance is negative where only their rounding overlaps.
 * Returns false, and leaves `out` as it is, if they overlap by more.
 */
export function findGap(fixed: Convex, placed: Convex, { position, rotation }: Pose, out: Gap): boolean {
  quat.conjugate(inverse, rotation);
  vec3.set(nearest, position[0] - fixed.points[0], position[1] - fixed.points[1], position[2] - fixed.points[2]);
  leastSquared = Infinity;
  for (let round = 0, count = 0; round < MOST_ROUNDS; round++) {
    const corner = corners[3];
    findFarthest(corner.point, fixed, nearest);
    const way = findFarthest(corner.way, placed, vec3.transformQuat(edge, vec3.negate(edge, nearest), inverse));
    vec3.subtract(way, vec3.add(way, vec3.transformQuat(way, way, rotation), position), corner.point);
    const before = leastSquared;
    const clearance = vec3.dot(nearest, way);
    if (clearance >= before * (1 - TOLERANCE)) break;
    corners.unshift(corners.pop() as Corner);
    if (++count === 4 && clearance <= 0 && enclosesOrigin()) return false;
    approach(count);
    if (leastSquared === before) {
      corners.push(corners.shift() as Corner);
      break;
    }
    if (leastSquared < TOLERANCE * TOLERANCE) return false;
    count = 0;
    for (let index = 0; index < 4; index++) {
      const kept = corners[index];
      kept.weight = weights[index];
      if (kept.weight <= 0) continue;
      corners[index] = corners[count];
      corners[count++] = kept;
    }
  }
  const distance = Math.sqrt(leastSquared);
  vec3.scale(out.point, vec3.scale(out.normal, nearest, 1 / distance), fixed.ball);
  for (let index = 0; index < 3; index++) {
    vec3.scaleAndAdd(out.point, out.point, corners[index].point, corners[index].weight);
  }
  out.distance = distance - fixed.ball - placed.ball;
  return true;
}
