import { describe } from '@tickwork/core';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $checkRanges, $page, $requireBelow, $slot } from '../keys.js';
import { orthonormalize } from '../math/basis.js';
import { invertMatrix } from '../math/matrix.js';
import { copyNumbers, readNumbers, TRS_LENGTH, TRS_SCALE } from '../math/trs.js';
import type { NumberArray, ReadonlyNumberArray } from '../math/types.js';
import { SceneNode } from '../nodes/scene-node.js';
import * as property from '../schema/property-makers.js';
import { createFromOptions, defineSchema, type Schema } from '../schema/schema.js';
import type { PoseStore } from '../transforms/pose-store.js';
import { computeWorldMatrix, computeWorldRotation } from '../transforms/world-matrix.js';

/** The clip depths of the near and far planes in a projection matrix. The picture is the same with either. */
export type DepthRange = 'zero-to-one' | 'negative-one-to-one';

const basis = /* @__PURE__ */ new Float64Array(9);
const eye = /* @__PURE__ */ new Float64Array(16);
const view = /* @__PURE__ */ new Float64Array(16);

const PROPERTIES = {
  depthRange: property.choice(['zero-to-one', 'negative-one-to-one'], {
    transient: true,
    set: (camera: Camera, range): void => camera.updateProjectionMatrix(range),
  }),
};

/** A node that looks along its -Z axis. Its scale does not affect the picture, and it need not be in a scene. */
export abstract class Camera extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Camera', PROPERTIES, { create: createFromOptions });

  readonly #projection = new Float64Array(16);
  #depthRange: DepthRange = 'zero-to-one';
  #isStale = true;

  /** Whether far things look smaller. */
  get isPerspective(): boolean {
    return false;
  }

  /** The depth range that the projection was last built for. */
  get depthRange(): DepthRange {
    return this.#depthRange;
  }

  /** The 4x4 matrix from view space to clip space. It follows changes to the camera's properties by itself. */
  get projectionMatrix(): ReadonlyNumberArray {
    if (this.#isStale) this.updateProjectionMatrix();
    return this.#projection;
  }

  /** Rebuilds the projection, for the given depth range or else the last one. */
  updateProjectionMatrix(depthRange: DepthRange = this.#depthRange): void {
    this.#depthRange = PROPERTIES.depthRange.check(depthRange);
    this.#isStale = true;
    this.buildProjection(this.#projection, depthRange);
    this.#isStale = false;
  }

  /** Fills `out` with the 4x4 matrix from view space to world space, as drawn with `poses`. It has no scale. */
  getEyeMatrix<T extends NumberArray = number[]>(out?: T, poses?: PoseStore | null): T {
    return readNumbers(out, this.#computeEye(poses), 0, 16);
  }

  /** Fills `out` with the 4x4 matrix from world space to view space, as drawn with `poses`. */
  getViewMatrix<T extends NumberArray = number[]>(out?: T, poses?: PoseStore | null): T {
    invertMatrix(view, this.#computeEye(poses));
    return readNumbers(out, view, 0, 16);
  }

  /** @internal Limits are compared on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    if (this.#isStale) this.updateProjectionMatrix();
  }

  /** Writes the projection matrix. This is all that a new kind of camera must do. */
  protected abstract buildProjection(out: NumberArray, depthRange: DepthRange): void;

  /** Call after changing anything that {@link buildProjection} reads. */
  protected invalidateProjection(): void {
    this.#isStale = true;
  }

  /** @internal Checked when the projection is built, not in setters, so that two limits can be moved in either order. */
  protected [$requireBelow](lowName: string, low: number, highName: string, high: number): void {
    if (low < high) return;
    throw new RangeError(
      `${describe(this)}: ${lowName} is ${low} and ${highName} is ${high}. Make ${lowName} the lower.`,
    );
  }

  #computeEye(poses: PoseStore | null = this.scene?.poses ?? null): Float64Array {
    const world = computeWorldMatrix(this, poses);
    // What the scale does is undone: its signs here, and stretch and shear by squaring the axes up around the view.
    for (let axis = 0; axis < 3; axis++) {
      const sign = this[$page].local[this[$slot] * TRS_LENGTH + TRS_SCALE + axis] < 0 ? -1 : 1;
      for (let row = 0; row < 3; row++) basis[axis * 3 + row] = world[axis * 4 + row] * sign;
    }
    if (!(basis[3] || basis[4] || basis[5]) || !(basis[6] || basis[7] || basis[8])) {
      // A scale of 0 has left the matrix no up, or no direction of view.
      mat4.fromQuat(eye, computeWorldRotation(this, poses));
    } else {
      orthonormalize(basis, 2, 1);
      mat4.identity(eye);
      for (let axis = 0; axis < 3; axis++) copyNumbers(eye, axis * 4, basis, axis * 3, 3);
    }
    copyNumbers(eye, 12, world, 12, 3);
    return eye;
  }
}
