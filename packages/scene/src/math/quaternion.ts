// What every node needs of quaternions. Merely importing gl-matrix's `quat`, `vec3` or `vec4` adds a kilobyte to a
// bundle, since they make their temporaries in calls that a bundler cannot drop. These give the same bits as those.
// Each `out` may be one of the other arguments.
import type { NumberArray, ReadonlyNumberArray } from './types.js';

/** Scales a quaternion to length 1, in place. Zeros stay zeros. */
export function normalizeQuaternion(rotation: NumberArray): void {
  let squared = 0;
  for (let index = 0; index < 4; index++) squared += rotation[index] * rotation[index];
  const scale = squared > 0 ? 1 / Math.sqrt(squared) : squared;
  for (let index = 0; index < 4; index++) rotation[index] *= scale;
}

/** The turn by `right` and then by `left`. */
export function multiplyQuaternions(out: NumberArray, left: ReadonlyNumberArray, right: ReadonlyNumberArray): void {
  const x = left[0] * right[3] + left[3] * right[0] + left[1] * right[2] - left[2] * right[1];
  const y = left[1] * right[3] + left[3] * right[1] + left[2] * right[0] - left[0] * right[2];
  const z = left[2] * right[3] + left[3] * right[2] + left[0] * right[1] - left[1] * right[0];
  out[3] = left[3] * right[3] - left[0] * right[0] - left[1] * right[1] - left[2] * right[2];
  out[0] = x;
  out[1] = y;
  out[2] = z;
}

/** Turns a vector in place by a quaternion of length 1. */
export function rotateVector(vector: NumberArray, rotation: ReadonlyNumberArray): void {
  const x = 2 * (rotation[1] * vector[2] - rotation[2] * vector[1]);
  const y = 2 * (rotation[2] * vector[0] - rotation[0] * vector[2]);
  const z = 2 * (rotation[0] * vector[1] - rotation[1] * vector[0]);
  vector[0] = vector[0] + rotation[3] * x + rotation[1] * z - rotation[2] * y;
  vector[1] = vector[1] + rotation[3] * y + rotation[2] * x - rotation[0] * z;
  vector[2] = vector[2] + rotation[3] * z + rotation[0] * y - rotation[1] * x;
}

/** The quaternion of a 3x3 rotation matrix, worked out from a large component so that nothing is divided by nearly 0. */
export function writeMatrixRotation(out: NumberArray, basis: ReadonlyNumberArray): void {
  const trace = basis[0] + basis[4] + basis[8];
  let axis = basis[4] > basis[0] ? 1 : 0;
  if (basis[8] > basis[axis * 4]) axis = 2;
  const next = (axis + 1) % 3;
  const last = (axis + 2) % 3;
  const root = Math.sqrt((trace > 0 ? trace : basis[axis * 4] - basis[next * 4] - basis[last * 4]) + 1);
  const scale = 0.5 / root;
  const twist = (basis[next * 3 + last] - basis[last * 3 + next]) * scale;
  if (trace > 0) {
    out[3] = root / 2;
    out[axis] = twist;
    out[next] = (basis[last * 3 + axis] - basis[axis * 3 + last]) * scale;
    out[last] = (basis[axis * 3 + next] - basis[next * 3 + axis]) * scale;
  } else {
    out[3] = twist;
    out[axis] = root / 2;
    out[next] = (basis[next * 3 + axis] + basis[axis * 3 + next]) * scale;
    out[last] = (basis[last * 3 + axis] + basis[axis * 3 + last]) * scale;
  }
}
