// A local transform is ten numbers in a row of a larger array: position, rotation quaternion, scale.
import { orthonormalize, writeBasisRotation } from './basis.js';
import { writeSineCosine } from './sine-cosine.js';
import type { NumberArray } from './types.js';

export const TRS_POSITION = 0;
export const TRS_ROTATION = 3;
export const TRS_SCALE = 7;
export const TRS_LENGTH = 10;
/** In place of where a part starts, for a write that may have touched any. */
export const ANY_PART = -1;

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

/**
 * For the package's own arrays only. A function that has seen many kinds of array allocates for each number that it
 * moves, so callers' arrays go through {@link readNumbers} and never slow the setters.
 */
export function copyNumbers(
  target: Float64Array,
  targetAt: number,
  source: Float64Array,
  sourceAt: number,
  count: number,
): void {
  for (let index = 0; index < count; index++) target[targetAt + index] = source[sourceAt + index];
}

/** Fills a caller's `out`, or a new array, with `count` numbers of `source`. */
export function readNumbers<T extends NumberArray>(
  out: T | undefined,
  source: Float64Array,
  at: number,
  count: number,
): T {
  const target: NumberArray = out ?? [];
  // Typed and plain arrays take separate ways, so that neither meets more kinds than V8 keeps code for.
  if (ArrayBuffer.isView(target)) for (let index = 0; index < count; index++) target[index] = source[at + index];
  else for (let index = 0; index < count; index++) target[index] = source[at + index];
  return target as T;
}

/** Writes the quaternion of three Euler angles at `target[at]`. */
export function writeEulerRotation(target: Float64Array, at: number, angles: Float64Array, order: EulerOrder): void {
  const signs = EULER_SIGNS[order];
  if (signs === undefined) throw new RangeError(`setEuler: the order is "${order}". Use "XYZ" or a permutation of it.`);
  // Written out, the three run side by side in the processor.
  halfAngles[0] = angles[0] * 0.5;
  halfAngles[2] = angles[1] * 0.5;
  halfAngles[4] = angles[2] * 0.5;
  writeSineCosine(halfAngles, 0);
  writeSineCosine(halfAngles, 2);
  writeSineCosine(halfAngles, 4);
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
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    const along = trs[at + TRS_ROTATION + axis];
    const alongNext = trs[at + TRS_ROTATION + next];
    const alongLast = trs[at + TRS_ROTATION + last];
    const scale = trs[at + TRS_SCALE + axis];
    out[axis * 4 + axis] = (1 - two * (alongNext * alongNext + alongLast * alongLast)) * scale;
    out[axis * 4 + next] = two * (along * alongNext + w * alongLast) * scale;
    out[axis * 4 + last] = two * (along * alongLast - w * alongNext) * scale;
    out[axis * 4 + 3] = 0;
    out[12 + axis] = trs[at + TRS_POSITION + axis];
  }
  out[15] = 1;
}

/** Whether a 4x4 matrix turns right hands into left ones. */
export function isMirroring(matrix: ArrayLike<number>): boolean {
  const determinant =
    matrix[0] * (matrix[5] * matrix[10] - matrix[6] * matrix[9]) -
    matrix[4] * (matrix[1] * matrix[10] - matrix[2] * matrix[9]) +
    matrix[8] * (matrix[1] * matrix[6] - matrix[2] * matrix[5]);
  return determinant < 0;
}

/** Writes a matrix as a transform at `trs[at]`. Shear is lost, and a mirror becomes a negative x scale. */
export function decomposeMatrix(trs: Float64Array, at: number, matrix: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const x = matrix[axis * 4];
    const y = matrix[axis * 4 + 1];
    const z = matrix[axis * 4 + 2];
    const sign = axis === 0 && isMirroring(matrix) ? -1 : 1;
    trs[at + TRS_SCALE + axis] = Math.sqrt(x * x + y * y + z * z) * sign;
    trs[at + TRS_POSITION + axis] = matrix[12 + axis];
    copyNumbers(basis, axis * 3, matrix, axis * 4, 3);
  }
  // X follows from the other two, which is what undoes a mirror.
  orthonormalize(basis, 2, 1);
  writeBasisRotation(rotation, basis);
  copyNumbers(trs, at + TRS_ROTATION, rotation, 0, 4);
}
