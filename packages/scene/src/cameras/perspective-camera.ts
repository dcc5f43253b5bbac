import { requirePositive } from '@tickwork/core';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $requireBelow } from '../keys.js';
import type { NumberArray } from '../math/types.js';
import type { SceneNodeOptions } from '../nodes/scene-node.js';
import { Camera, type DepthRange } from './camera.js';

/** What a {@link PerspectiveCamera} is made with. */
export interface PerspectiveCameraOptions extends SceneNodeOptions {
  /** The vertical field of view in radians. Default: 45 degrees. */
  fov?: number;
  /** Width over height. Default 1; an application keeps it right for a full-surface viewport. */
  aspect?: number;
  /** The distance of the nearest visible point. Default 0.1. */
  near?: number;
  /** The distance of the farthest visible point; may be `Infinity`. Default 1000. */
  far?: number;
}

/** A camera in which far things look smaller. */
export class PerspectiveCamera extends Camera {
  #fov = 1;
  #aspect = 1;
  #near = 1;
  #far = 1;

  constructor(options: PerspectiveCameraOptions = {}) {
    super(options);
    this.fov = options.fov ?? Math.PI / 4;
    this.aspect = options.aspect ?? 1;
    this.near = options.near ?? 0.1;
    this.far = options.far ?? 1000;
    this.updateProjectionMatrix();
  }

  override get isPerspective(): boolean {
    return true;
  }

  /** The vertical field of view in radians. */
  get fov(): number {
    return this.#fov;
  }
  set fov(fov: number) {
    if (!(fov > 0 && fov < Math.PI)) {
      throw new RangeError(`PerspectiveCamera: fov is ${fov}. Pass radians between 0 and Math.PI, not degrees.`);
    }
    this.#fov = fov;
    this.invalidateProjection();
  }

  /** Width over height. */
  get aspect(): number {
    return this.#aspect;
  }
  set aspect(aspect: number) {
    this.#aspect = requirePositive('PerspectiveCamera', 'aspect', aspect);
    this.invalidateProjection();
  }

  /** The distance of the nearest visible point. */
  get near(): number {
    return this.#near;
  }
  set near(near: number) {
    this.#near = requirePositive('PerspectiveCamera', 'near', near);
    this.invalidateProjection();
  }

  /** The distance of the farthest visible point; may be `Infinity`. */
  get far(): number {
    return this.#far;
  }
  set far(far: number) {
    this.#far = far === Infinity ? far : requirePositive('PerspectiveCamera', 'far', far);
    this.invalidateProjection();
  }

  protected override buildProjection(out: NumberArray, depthRange: DepthRange): void {
    this[$requireBelow]('near', this.#near, 'far', this.#far);
    const build = depthRange === 'zero-to-one' ? mat4.perspectiveZO : mat4.perspectiveNO;
    build(out, this.#fov, this.#aspect, this.#near, this.#far);
  }
}
