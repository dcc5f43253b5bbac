// A local transform is ten numbers in a row of a larger array: position, rotation quaternion, scale.
import * as quat from 'gl-matrix/esm/quat.js';
import { writeSineCosine } from './sine-cosine.js';
import type { NumberArray, ReadonlyNumberArray } from './types.js';

export const TRS_POSITION = 0;
export const TRS_ROTATION = 3;
export const TRS_SCALE = 7;
export const TRS_LENGTH = 10;

/** The axes of a node's own frame that it is turned about, first to last. `'YXZ'` is yaw, pitch, roll. */
export type EulerOrder = 'XYZ' | 'XZY' | 'YXZ' | 'YZX' | 'ZXY' | 'ZYX';

/** The orders differ only in the sign of the second term of x, y, z and w. */
const EULER_SIGNS: Record<EulerOrder, readonly number[]> = {
  XYZ: [1, -1, 1, -1],
  XZY: [-1, -1, 1, 1],
  YXZ: [1, -1, -1, 1],
  YZX: [1, 1, -1, -1],
  ZXY: [-1, 1, 1, -1],
  ZYX: [-1, 1, -1, 1],
};

const halfAngles = /* @__PURE__ */ new Float64Array(6);
const basis = /* @__PURE__ */ new Float64Array(9);
const rotation = /* @__PURE__ */ new Float64Array(4);

export function copyNumbers(
  target: NumberArray,
  targetAt: number,
  source: ReadonlyNumberArray,
  sourceAt: number,
  count: number,
): void {
  for (let index = 0; index < count; index++) target[targetAt + index] = source[sourceAt + index];
}

/** Writes the quaternion of three Euler angles at `target[at]`. */
export function writeEulerRotation(target: Float64Array, at: number, angles: Float64Array, order: EulerOrder): void {
  const signs = EULER_SIGNS[order];
  if (signs === undefined) throw new RangeError(`setEuler: the order is "${order}". Use "XYZ" or a permutation of it.`);
  for (let axis = 0; axis < 3; axis++) {
    halfAngles[axis * 2] = angles[axis] * 0.5;
    writeSineCosine(halfAngles, axis * 2);
  }
  const sinX = halfAngles[0];
  const cosX = halfAngles[1];
  const sinY = halfAngles[2];
  const cosY = halfAngles[3];
  const sinZ = halfAngles[4];
  const cosZ = halfAngles[5];
  target[at] = sinX * cosY * cosZ + signs[0] * cosX * sinY * sinZ;
  target[at + 1] = cosX * sinY * cosZ + signs[1] * sinX * cosY * sinZ;
  target[at + 2] = cosX * cosY * sinZ + signs[2] * sinX * sinY * cosZ;
  target[at + 3] = cosX * cosY * cosZ + signs[3] * sinX * sinY * sinZ;
}

/** Writes the 4x4 matrix of the transform at `trs[at]`. Its quaternion need not have length 1. */
export function composeMatrix(out: Float64Array, trs: Float64Array, at: number): void {
  const x = trs[at + TRS_ROTATION];
  const y = trs[at + TRS_ROTATION + 1];
  const z = trs[at + TRS_ROTATION + 2];
  const w = trs[at + TRS_ROTATION + 3];
  const two = 2 / (x * x + y * y + z * z + w * w);
  const scaleX = trs[at + TRS_SCALE];
  const scaleY = trs[at + TRS_SCALE + 1];
  const scaleZ = trs[at + TRS_SCALE + 2];
  out[0] = (1 - two * (y * y + z * z)) * scaleX;
  out[1] = two * (x * y + w * z) * scaleX;
  out[2] = two * (x * z - w * y) * scaleX;
  out[4] = two * (x * y - w * z) * scaleY;
  out[5] = (1 - two * (x * x + z * z)) * scaleY;
  out[6] = two * (y * z + w * x) * scaleY;
  out[8] = two * (x * z + w * y) * scaleZ;
  out[9] = two * (y * z - w * x) * scaleZ;
  out[10] = (1 - two * (x * x + y * y)) * scaleZ;
  out[3] = out[7] = out[11] = 0;
  copyNumbers(out, 12, trs, at + TRS_POSITION, 3);
  out[15] = 1;
}

/** Writes a matrix as a transform at `trs[at]`. Shear is lost, and a mirror becomes a negative x scale. */
export function decomposeMatrix(trs: Float64Array, at: number, matrix: ReadonlyNumberArray): void {
  const determinant =
    matrix[0] * (matrix[5] * matrix[10] - matrix[6] * matrix[9]) -
    matrix[4] * (matrix[1] * matrix[10] - matrix[2] * matrix[9]) +
    matrix[8] * (matrix[1] * matrix[6] - matrix[2] * matrix[5]);
  let flatAxis = -1;
  for (let axis = 0; axis < 3; axis++) {
    const x = matrix[axis * 4];
    const y = matrix[axis * 4 + 1];
    const z = matrix[axis * 4 + 2];
    const scale = Math.sqrt(x * x + y * y + z * z) * (axis === 0 && determinant < 0 ? -1 : 1);
    trs[at + TRS_SCALE + axis] = scale;
    trs[at + TRS_POSITION + axis] = matrix[12 + axis];
    if (scale === 0) flatAxis = axis;
    for (let row = 0; row < 3; row++) basis[axis * 3 + row] = scale === 0 ? 0 : matrix[axis * 4 + row] / scale;
  }
  if (flatAxis >= 0) completeBasis(flatAxis);
  quat.normalize(rotation, quat.fromMat3(rotation, basis));
  copyNumbers(trs, at + TRS_ROTATION, rotation, 0, 4);
}

/** An axis scaled to nothing has no direction of its own, so it takes the cross product of the other two. */
function completeBasis(axis: number): void {
  const first = ((axis + 1) % 3) * 3;
  const second = ((axis + 2) % 3) * 3;
  for (let row = 0; row < 3; row++) {
    const next = (row + 1) % 3;
    const last = (row + 2) % 3;
    basis[axis * 3 + row] = basis[first + next] * basis[second + last] - basis[first + last] * basis[second + next];
  }
}
