import type { NumberArray } from '@tickwork/scene';
import { writeSineCosine } from '@tickwork/scene/internal';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';

/** A place and a rotation. Nodes are three-dimensional, so poses are too, whatever the solver is. */
export class Pose {
  readonly position: Float64Array = new Float64Array(3);
  readonly rotation: Float64Array = Float64Array.of(0, 0, 0, 1);
}

const turned = /* @__PURE__ */ new Float64Array(3);
const inverse = /* @__PURE__ */ new Float64Array(4);

export function pointToWorld(out: NumberArray, pose: Pose, point: NumberArray): void {
  vec3.add(out, vec3.transformQuat(turned, point, pose.rotation), pose.position);
}

export function pointToLocal(out: NumberArray, pose: Pose, point: NumberArray): void {
  vec3.transformQuat(out, vec3.subtract(out, point, pose.position), quat.conjugate(inverse, pose.rotation));
}

/** Writes the pose of something that has the pose `local` relative to `parent`. */
export function combinePoses(out: Pose, parent: Pose, local: Pose): void {
  pointToWorld(out.position, parent, local.position);
  quat.multiply(out.rotation, parent.rotation, local.rotation);
}

/** A few roundings of a 32-bit float: a difference this small comes from arithmetic, not from a move. */
const ROUNDING = 3e-7;

export function isSameVector(first: ArrayLike<number>, second: ArrayLike<number>): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (Math.abs(first[axis] - second[axis]) > ROUNDING * (0.1 + Math.abs(first[axis]))) return false;
  }
  return true;
}

export function isSameRotation(first: Float64Array, second: Float64Array): boolean {
  const sign = quat.dot(first, second) < 0 ? -1 : 1;
  const length = quat.length(second);
  for (let index = 0; index < 4; index++) {
    if (Math.abs(first[index] - (sign * second[index]) / length) > ROUNDING) return false;
  }
  return true;
}

/**
 * The angle of a turn, from its quaternion's part along the axis and its last part. It uses Newton's method, because
 * Math.atan2 differs between JavaScript engines.
 */
export function angleOfTurn(along: number, w: number): number {
  const length = (w < 0 ? -1 : 1) * Math.sqrt(along * along + w * w);
  if (length === 0) return 0;
  const sineCosine = new Float64Array(2);
  let half = along / length;
  for (let round = 0; round < 4; round++) {
    sineCosine[0] = half;
    writeSineCosine(sineCosine, 0);
    half += (along * sineCosine[1] - w * sineCosine[0]) / length;
  }
  return 2 * half;
}
