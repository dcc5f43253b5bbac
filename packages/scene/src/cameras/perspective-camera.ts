import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $requireBelow } from '../keys.js';
import type { NumberArray } from '../math/types.js';
import type { SceneNodeOptions } from '../nodes/scene-node.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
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

const PROPERTIES = {
  fov: property.number(Math.PI / 4, { above: 0, below: Math.PI, unit: 'in radians, not degrees' }),
  aspect: property.number(1, { above: 0, transient: true }),
  near: property.number(0.1, { above: 0 }),
  far: property.number(1000, { above: 0, max: Infinity }),
};

/** A camera in which far things look smaller. */
export class PerspectiveCamera extends Camera {
  static override readonly schema: Schema = defineSchema(this, 'PerspectiveCamera', PROPERTIES);

  #fov = 1;
  #aspect = 1;
  #near = 1;
  #far = 1;

  constructor(options: PerspectiveCameraOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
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
    this.#fov = PROPERTIES.fov.check(fov);
    this.invalidateProjection();
  }

  /** Width over height. */
  get aspect(): number {
    return this.#aspect;
  }
  set aspect(aspect: number) {
    this.#aspect = PROPERTIES.aspect.check(aspect);
    this.invalidateProjection();
  }

  /** The distance of the nearest visible point. */
  get near(): number {
    return this.#near;
  }
  set near(near: number) {
    this.#near = PROPERTIES.near.check(near);
    this.invalidateProjection();
  }

  /** The distance of the farthest visible point; may be `Infinity`. */
  get far(): number {
    return this.#far;
  }
  set far(far: number) {
    this.#far = PROPERTIES.far.check(far);
    this.invalidateProjection();
  }

  protected override buildProjection(out: NumberArray, depthRange: DepthRange): void {
    this[$requireBelow]('near', this.#near, 'far', this.#far);
    const build = depthRange === 'zero-to-one' ? mat4.perspectiveZO : mat4.perspectiveNO;
    build(out, this.#fov, this.#aspect, this.#near, this.#far);
  }
}
