// The sphere that a deformed mesh is culled by. A skinned vertex is an average of where its joints would each put it, so
// it lies within any box that holds those joints' own boxes. That costs a few joints, and no vertex.
import type { Bounds, Material } from '@tickwork/scene';
import { HIGHEST_OFFSET, LOWEST_OFFSET, targetAt } from './morph-table.js';
import { BOX_LENGTH } from './skin-reach.js';

/** What is added to each corner of every box before it is placed, for morph targets and displacing materials. */
const growth = /* @__PURE__ */ new Float64Array(BOX_LENGTH);

const bounds = /* @__PURE__ */ new Float64Array(BOX_LENGTH);
const wholeBox = /* @__PURE__ */ new Float32Array(BOX_LENGTH);

/** Covers the float32 rounding of the shader, as a share of the largest coordinate. */
const ROUNDING = 1e-6;

export function beginSphere({ boundsMargin }: Material): void {
  for (let axis = 0; axis < 3; axis++) {
    bounds[axis] = Infinity;
    bounds[axis + 3] = -Infinity;
    growth[axis] = -boundsMargin;
    growth[axis + 3] = boundsMargin;
  }
}

/** Grows the boxes that follow by as far as the weighted targets reach. */
export function growByMorphs(table: Float32Array, weights: Float64Array): void {
  for (let target = 0; target < weights.length; target++) {
    const weight = weights[target];
    if (!weight) continue;
    const lowestAt = targetAt(target) + (weight > 0 ? LOWEST_OFFSET : HIGHEST_OFFSET);
    const highestAt = targetAt(target) + (weight > 0 ? HIGHEST_OFFSET : LOWEST_OFFSET);
    for (let axis = 0; axis < 3; axis++) {
      growth[axis] += table[lowestAt + axis] * weight;
      growth[axis + 3] += table[highestAt + axis] * weight;
    }
  }
}

/** Like {@link includeBox}, for a primitive's bounds. */
export function includeBounds({ min, max }: Readonly<Bounds>, matrices: Float32Array, matrixAt: number): void {
  for (let axis = 0; axis < 3; axis++) {
    wholeBox[axis] = min[axis];
    wholeBox[axis + 3] = max[axis];
  }
  includeBox(wholeBox, 0, matrices, matrixAt);
}

/** Takes in a box as placed by the three matrix rows at `matrices[matrixAt]`. */
export function includeBox(boxes: Float32Array, boxAt: number, matrices: Float32Array, matrixAt: number): void {
  const lowX = boxes[boxAt] + growth[0];
  const lowY = boxes[boxAt + 1] + growth[1];
  const lowZ = boxes[boxAt + 2] + growth[2];
  const halfX = (boxes[boxAt + 3] + growth[3] - lowX) / 2;
  const halfY = (boxes[boxAt + 4] + growth[4] - lowY) / 2;
  const halfZ = (boxes[boxAt + 5] + growth[5] - lowZ) / 2;
  for (let axis = 0, at = matrixAt; axis < 3; axis++, at += 4) {
    const fromX = matrices[at];
    const fromY = matrices[at + 1];
    const fromZ = matrices[at + 2];
    const center = fromX * (lowX + halfX) + fromY * (lowY + halfY) + fromZ * (lowZ + halfZ) + matrices[at + 3];
    const reach = Math.abs(fromX) * halfX + Math.abs(fromY) * halfY + Math.abs(fromZ) * halfZ;
    if (center - reach < bounds[axis]) bounds[axis] = center - reach;
    if (center + reach > bounds[axis + 3]) bounds[axis + 3] = center + reach;
  }
}

/** Writes the centre and radius, unless there was nothing to take in. */
export function finishSphere(sphere: Float32Array | Float64Array): void {
  if (!(bounds[0] <= bounds[3])) return;
  let diagonalSquared = 0;
  let magnitude = 0;
  for (let axis = 0; axis < 3; axis++) {
    const size = bounds[axis + 3] - bounds[axis];
    sphere[axis] = bounds[axis] + size / 2;
    diagonalSquared += size * size;
    magnitude += Math.abs(sphere[axis]) + size;
  }
  sphere[3] = Math.sqrt(diagonalSquared) / 2 + magnitude * ROUNDING;
}
