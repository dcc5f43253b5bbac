import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { transformPoint } from '../src/math/matrix.js';
import { multiplyQuaternions, normalizeQuaternion, rotateVector, writeMatrixRotation } from '../src/math/quaternion.js';

const numbers = (length) =>
  fc
    .array(fc.integer({ min: -3000, max: 3000 }), { minLength: length, maxLength: length })
    .map((values) => Float64Array.from(values, (value) => value / 997));

/** What a function writes to a copy of `values`. */
function written(write, values, ...rest) {
  const out = values.slice();
  write(out, ...rest);
  return [...out];
}

// Recordings depend on every bit, and physics uses gl-matrix on the same numbers.
test('rotations and points have the very bits that gl-matrix gives', () => {
  const check = (one, other, vector, basis, matrix) => {
    expect(written(normalizeQuaternion, one)).toEqual(quat.normalize([], one));
    expect(written((out) => multiplyQuaternions(out, out, other), one)).toEqual(quat.multiply([], one, other));
    expect(written((out) => multiplyQuaternions(out, one, out), other)).toEqual(quat.multiply([], one, other));
    expect(written(rotateVector, vector, one)).toEqual(vec3.transformQuat([], vector, one));
    expect(written(writeMatrixRotation, one, basis)).toEqual(quat.fromMat3([], basis));
    expect(written(transformPoint, vector, matrix)).toEqual(vec3.transformMat4([], vector, matrix));
  };
  fc.assert(fc.property(numbers(4), numbers(4), numbers(3), numbers(9), numbers(16), check), { seed: 1, numRuns: 300 });
});
