import fc from 'fast-check';
import { mat4 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { invertMatrix, multiplyMatrices } from '../src/math/matrix.js';

const matrices = fc
  .array(fc.integer({ min: -9, max: 9 }), { minLength: 16, maxLength: 16 })
  .map((values) => Float64Array.from(values));

test('a product equals that of gl-matrix, also in place', () => {
  fc.assert(
    fc.property(matrices, matrices, (left, right) => {
      const expected = mat4.multiply([], left, right);
      multiplyMatrices(right, left, right);
      expect([...right]).toEqual(expected);
    }),
  );
});

test('an inverse equals that of gl-matrix, with zeros on the diagonal too', () => {
  fc.assert(
    fc.property(matrices, (matrix) => {
      matrix[0] = matrix[5] = 0;
      const expected = mat4.invert([], matrix);
      fc.pre(expected !== null);
      const inverse = new Float64Array(16);
      invertMatrix(inverse, matrix);
      for (let at = 0; at < 16; at++) expect(inverse[at]).toBeCloseTo(expected[at], 6);
    }),
  );
});
