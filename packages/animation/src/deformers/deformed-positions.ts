// What the shaders do to positions, on the CPU, for bounds and picking. The results share one array.
import type { Primitive } from '@tickwork/scene';
import { WORLD_LENGTH } from '@tickwork/scene/internal';
import { FIRST_ROW, FIRST_VERTEX, MOVED_VERTICES, ROW_LENGTH, ROWS_PER_VERTEX, targetAt } from './morph-table.js';
import { influences, readInfluences, requireSkinAttribute } from './skin-reach.js';

let shared = /* @__PURE__ */ new Float64Array(0);
const sum = /* @__PURE__ */ new Float64Array(3);

/** The primitive's positions, to be changed in place. */
export function copyPositions(primitive: Primitive): Float64Array {
  const { vertexCount } = primitive;
  if (shared.length < vertexCount * 3) shared = new Float64Array(vertexCount * 3);
  const { buffer, offset, stride } = primitive.getAttribute('position');
  const { data } = buffer;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    for (let axis = 0; axis < 3; axis++) shared[vertex * 3 + axis] = data[offset + vertex * stride + axis];
  }
  return shared.subarray(0, vertexCount * 3);
}

export function morphPositions(positions: Float64Array, table: Float32Array, weights: Float64Array): void {
  const stride = table[ROWS_PER_VERTEX] * ROW_LENGTH;
  for (let target = 0; target < weights.length; target++) {
    const weight = weights[target];
    if (!weight) continue;
    const description = targetAt(target);
    let from = table[description + FIRST_ROW] * ROW_LENGTH;
    let at = table[description + FIRST_VERTEX] * 3;
    for (const end = at + table[description + MOVED_VERTICES] * 3; at < end; at += 3, from += stride) {
      for (let axis = 0; axis < 3; axis++) positions[at + axis] += table[from + axis] * weight;
    }
  }
}

/** Takes positions to the world by the three rows of one matrix. */
export function placePositions(positions: Float64Array, matrix: Float32Array): void {
  influences[0] = 1;
  for (let at = 0; at < positions.length; at += 3) {
    addPlaced(positions, at, matrix, 0, 0);
    takeSum(positions, at);
  }
}

/** Takes positions to the world by their joints. */
export function skinPositions(positions: Float64Array, primitive: Primitive, matrices: Float32Array): void {
  const weights = requireSkinAttribute(primitive, 'weights');
  const { buffer, offset, stride } = requireSkinAttribute(primitive, 'joints');
  const joints = buffer.data;
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    readInfluences(weights, vertex);
    for (let influence = 0; influence < 4; influence++) {
      if (influences[influence] === 0) continue;
      addPlaced(
        positions,
        vertex * 3,
        matrices,
        joints[offset + vertex * stride + influence] * WORLD_LENGTH,
        influence,
      );
    }
    takeSum(positions, vertex * 3);
  }
}

function addPlaced(
  positions: Float64Array,
  at: number,
  matrices: Float32Array,
  matrixAt: number,
  influence: number,
): void {
  const x = positions[at];
  const y = positions[at + 1];
  const z = positions[at + 2];
  for (let axis = 0, row = matrixAt; axis < 3; axis++, row += ROW_LENGTH) {
    const placed = matrices[row] * x + matrices[row + 1] * y + matrices[row + 2] * z + matrices[row + 3];
    sum[axis] += placed * influences[influence];
  }
}

function takeSum(positions: Float64Array, at: number): void {
  for (let axis = 0; axis < 3; axis++) {
    positions[at + axis] = sum[axis];
    sum[axis] = 0;
  }
}
