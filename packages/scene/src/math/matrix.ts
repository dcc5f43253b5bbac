// 4x4 maths for what runs once a frame, such as a camera's. These are loops, where gl-matrix's are written out: V8
// allocates for every double until it optimises a function, and it gets to a loop hundreds of frames sooner.
import { copyNumbers } from './trs.js';

const result = /* @__PURE__ */ new Float64Array(16);
const work = /* @__PURE__ */ new Float64Array(16);

/** `out` may be either of the others. */
export function multiplyMatrices(out: Float64Array, left: Float64Array, right: Float64Array): void {
  for (let at = 0; at < 16; at++) {
    const row = at & 3;
    const column = at - row;
    result[at] =
      right[column] * left[row] +
      right[column + 1] * left[4 + row] +
      right[column + 2] * left[8 + row] +
      right[column + 3] * left[12 + row];
  }
  copyNumbers(out, 0, result, 0, 16);
}

/** Moves a point in place by a matrix. */
export function transformPoint(point: Float64Array, matrix: Float64Array): void {
  for (let row = 0; row < 4; row++) {
    result[row] = matrix[row] * point[0] + matrix[4 + row] * point[1] + matrix[8 + row] * point[2] + matrix[12 + row];
  }
  for (let axis = 0; axis < 3; axis++) point[axis] = result[axis] / (result[3] || 1);
}

/** Gauss-Jordan elimination on columns. Returns false if the matrix has no inverse. */
export function invertMatrix(out: Float64Array, matrix: Float64Array): boolean {
  for (let at = 0; at < 16; at++) {
    work[at] = matrix[at];
    out[at] = Number(at % 5 === 0);
  }
  for (let row = 0; row < 4; row++) {
    const own = row * 4;
    let largest = own;
    for (let column = own + 4; column < 16; column += 4) {
      if (Math.abs(work[column + row]) > Math.abs(work[largest + row])) largest = column;
    }
    const pivot = work[largest + row];
    if (pivot === 0) return false;
    for (let index = 0; index < 4; index++) {
      const value = work[largest + index];
      const inverse = out[largest + index];
      work[largest + index] = work[own + index];
      out[largest + index] = out[own + index];
      work[own + index] = value / pivot;
      out[own + index] = inverse / pivot;
    }
    for (let column = 0; column < 16; column += 4) {
      const share = column === own ? 0 : work[column + row];
      for (let index = 0; index < 4; index++) {
        work[column + index] -= share * work[own + index];
        out[column + index] -= share * out[own + index];
      }
    }
  }
  return true;
}
