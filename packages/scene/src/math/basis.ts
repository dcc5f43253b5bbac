// A basis is the x, y and z of three axes in a row.
import { normalizeQuaternion, writeMatrixRotation } from './quaternion.js';

/** An axis with less than this share of its squared length left, across another one, has no direction of its own. */
const PARALLEL = 1e-20;

/**
 * Makes a basis a rotation. Axis `leading` keeps its direction, `second` stays as near to its own as it can, and the
 * third follows from them. An axis of length 0 is made up.
 */
export function orthonormalize(basis: Float64Array, leading: number, second: number): void {
  const third = 3 - leading - second;
  if (!normalizeAxis(basis, leading)) {
    crossOtherAxes(basis, leading);
    if (!normalizeAxis(basis, leading)) guessAxis(basis, leading, normalizeAxis(basis, second) ? second : third);
  }
  if (straightenAxis(basis, second, leading)) {
    crossOtherAxes(basis, third);
  } else {
    if (!straightenAxis(basis, third, leading)) guessAxis(basis, third, leading);
    crossOtherAxes(basis, second);
  }
}

/** Writes the quaternion of a basis that is a rotation. */
export function writeBasisRotation(out: Float64Array, basis: Float64Array): void {
  writeMatrixRotation(out, basis);
  normalizeQuaternion(out);
}

function normalizeAxis(basis: Float64Array, axis: number): boolean {
  const at = axis * 3;
  const length = Math.sqrt(basis[at] * basis[at] + basis[at + 1] * basis[at + 1] + basis[at + 2] * basis[at + 2]);
  if (!(length > 0)) return false;
  for (let row = 0; row < 3; row++) basis[at + row] /= length;
  return true;
}

/** Turns an axis to a right angle with one of length 1. Returns false if it had no direction across that. */
function straightenAxis(basis: Float64Array, axis: number, fixed: number): boolean {
  if (!normalizeAxis(basis, axis)) return false;
  const at = axis * 3;
  const fixedAt = fixed * 3;
  const dot = basis[at] * basis[fixedAt] + basis[at + 1] * basis[fixedAt + 1] + basis[at + 2] * basis[fixedAt + 2];
  let lengthSquared = 0;
  for (let row = 0; row < 3; row++) {
    basis[at + row] -= dot * basis[fixedAt + row];
    lengthSquared += basis[at + row] * basis[at + row];
  }
  return lengthSquared > PARALLEL && normalizeAxis(basis, axis);
}

/** Gives an axis a direction across `fixed`: its own in the world, if that will do. */
function guessAxis(basis: Float64Array, axis: number, fixed: number): void {
  normalizeAxis(basis, fixed);
  const worldAxis = Math.abs(basis[fixed * 3 + axis]) < 0.9 ? axis : (axis + 2) % 3;
  for (let row = 0; row < 3; row++) basis[axis * 3 + row] = Number(row === worldAxis);
  straightenAxis(basis, axis, fixed);
}

function crossOtherAxes(basis: Float64Array, axis: number): void {
  const first = ((axis + 1) % 3) * 3;
  const second = ((axis + 2) % 3) * 3;
  for (let row = 0; row < 3; row++) {
    const next = (row + 1) % 3;
    const last = (row + 2) % 3;
    basis[axis * 3 + row] = basis[first + next] * basis[second + last] - basis[first + last] * basis[second + next];
  }
}
