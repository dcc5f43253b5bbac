// In ray space the ray is the Z axis: it meets what covers (0, 0), at the distance z. Meshes are brought to the ray, so
// no matrix is inverted, and a mesh that is scaled flat is hit like any other.

import { refuseArgument } from '@tickwork/core';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { $page, $slot } from '../keys.js';
import type { Bounds } from '../math/bounds.js';
import { TRS_LENGTH, TRS_SCALE } from '../math/trs.js';
import type { NumberArray } from '../math/types.js';
import type { SceneNode } from '../nodes/scene-node.js';
import type { Ray } from './ray.js';

/** Bounds grow by this factor, so that rounding never rejects what the triangles would accept. */
const SLACK = 1 + 1e-9;

const across = /* @__PURE__ */ new Float64Array(3);
const upward = /* @__PURE__ */ new Float64Array(3);
const along = /* @__PURE__ */ new Float64Array(3);

export class RaySpace {
  /** From world space. It only turns and moves, so it keeps distances and handedness. */
  readonly fromWorld: Float64Array = new Float64Array(16);
  readonly origin: Float64Array = new Float64Array(3);
  // These start as doubles, so that V8 stores them unboxed.
  near = Number.NaN;
  far = Number.NaN;

  aim(call: string, ray: Readonly<Ray>): void {
    if (!ray?.origin || !ray.direction) refuseArgument(call, 'ray', ray, 'a ray: { origin, direction }');
    const { origin, fromWorld } = this;
    for (let axis = 0; axis < 3; axis++) {
      origin[axis] = ray.origin[axis];
      along[axis] = ray.direction[axis];
    }
    vec3.normalize(along, along);
    this.near = ray.near ?? 0;
    this.far = ray.far ?? Infinity;
    const lengthSquared = along[0] * along[0] + along[1] * along[1] + along[2] * along[2];
    if (!(lengthSquared > 0 && Number.isFinite(origin[0] + origin[1] + origin[2]) && this.near <= this.far)) {
      throw new RangeError(
        `${call}: the ray goes from [${ray.origin}] along [${ray.direction}], from ${this.near} to ${this.far}. ` +
          'Pass three finite numbers for each, a direction that is not 0, and a near that is not past far.',
      );
    }

    upward.fill(0)[Math.abs(along[1]) < 0.9 ? 1 : 0] = 1;
    vec3.normalize(across, vec3.cross(across, upward, along));
    vec3.cross(upward, along, across);
    fromWorld.fill(0);
    for (let axis = 0; axis < 3; axis++) {
      fromWorld[axis * 4] = across[axis];
      fromWorld[axis * 4 + 1] = upward[axis];
      fromWorld[axis * 4 + 2] = along[axis];
      for (let row = 0; row < 3; row++) fromWorld[12 + row] -= fromWorld[axis * 4 + row] * origin[axis];
    }
    fromWorld[15] = 1;
  }

  /** Turns a direction from ray space back to world space. */
  directionToWorld(out: NumberArray, direction: Float64Array): void {
    const matrix = this.fromWorld;
    for (let axis = 0; axis < 3; axis++) {
      const at = axis * 4;
      out[axis] = matrix[at] * direction[0] + matrix[at + 1] * direction[1] + matrix[at + 2] * direction[2];
    }
  }

  /** Tests the ball about a node's origin that holds its box however it is turned, which needs no matrix of its own. */
  missesBall(node: SceneNode, { min, max }: Readonly<Bounds>, parentMatrix: Float64Array): boolean {
    const trs = node[$page].local;
    const at = node[$slot] * TRS_LENGTH;
    let radiusSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const reach = Math.max(-min[axis], max[axis]) * trs[at + TRS_SCALE + axis];
      radiusSquared += reach * reach;
    }
    for (let row = 0; row < 2; row++) {
      const fromX = parentMatrix[row];
      const fromY = parentMatrix[4 + row];
      const fromZ = parentMatrix[8 + row];
      const centre = fromX * trs[at] + fromY * trs[at + 1] + fromZ * trs[at + 2] + parentMatrix[12 + row];
      if (centre * centre > radiusSquared * (fromX * fromX + fromY * fromY + fromZ * fromZ) * SLACK) return true;
    }
    return false;
  }

  /** Tests a centre and radius in world space. */
  missesSphere(sphere: Float64Array): boolean {
    const matrix = this.fromWorld;
    const x = matrix[0] * sphere[0] + matrix[4] * sphere[1] + matrix[8] * sphere[2] + matrix[12];
    const y = matrix[1] * sphere[0] + matrix[5] * sphere[1] + matrix[9] * sphere[2] + matrix[13];
    return x * x + y * y > sphere[3] * sphere[3] * SLACK;
  }

  /** Tests a box that `matrix` takes to ray space, between `near` and `far`. */
  missesBox({ min, max }: Readonly<Bounds>, matrix: Float64Array): boolean {
    for (let row = 0; row < 3; row++) {
      let centre = matrix[12 + row];
      let reach = 0;
      for (let axis = 0; axis < 3; axis++) {
        centre += (matrix[axis * 4 + row] * (max[axis] + min[axis])) / 2;
        reach += Math.abs(matrix[axis * 4 + row] * (max[axis] - min[axis])) / 2;
      }
      reach += (reach + Math.abs(centre)) * (SLACK - 1);
      const lowest = row === 2 ? this.near : 0;
      const highest = row === 2 ? this.far : 0;
      if (!(centre + reach >= lowest && centre - reach <= highest)) return true;
    }
    return false;
  }
}
