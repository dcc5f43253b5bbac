import { requirePositive } from '@tickwork/core';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $requireBelow } from '../keys.js';
import type { NumberArray } from '../math/types.js';
import type { SceneNodeOptions } from '../nodes/scene-node.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
import { Camera, type DepthRange } from './camera.js';

/** What an {@link OrthographicCamera} is made with. The limits are in the camera's own space. */
export interface OrthographicCameraOptions extends SceneNodeOptions {
  /** Default -1. */
  left?: number;
  /** Default 1. */
  right?: number;
  /** Default -1. */
  bottom?: number;
  /** Default 1. */
  top?: number;
  /** Default 0; may be negative, to see behind the camera. */
  near?: number;
  /** Default 1000. */
  far?: number;
  /** Magnification about the middle of the view. Default 1. */
  zoom?: number;
}

type Limit = 'left' | 'right' | 'bottom' | 'top' | 'near' | 'far';

const PROPERTIES = {
  left: property.number(-1),
  right: property.number(1),
  bottom: property.number(-1),
  top: property.number(1),
  near: property.number(0),
  far: property.number(1000),
  zoom: property.number(1, { above: 0 }),
};

/** A camera that shows a box of the world, in which size does not depend on distance. */
export class OrthographicCamera extends Camera {
  static override readonly schema: Schema = defineSchema(this, 'OrthographicCamera', PROPERTIES);

  readonly #limits: Record<Limit, number> = { left: 0, right: 0, bottom: 0, top: 0, near: 0, far: 0 };
  #zoom = 1;

  constructor(options: OrthographicCameraOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
    this.updateProjectionMatrix();
  }

  /** The x at the left edge of the view. */
  get left(): number {
    return this.#limits.left;
  }
  set left(left: number) {
    this.#set('left', left);
  }

  /** The x at the right edge of the view. */
  get right(): number {
    return this.#limits.right;
  }
  set right(right: number) {
    this.#set('right', right);
  }

  /** The y at the bottom edge of the view. */
  get bottom(): number {
    return this.#limits.bottom;
  }
  set bottom(bottom: number) {
    this.#set('bottom', bottom);
  }

  /** The y at the top edge of the view. */
  get top(): number {
    return this.#limits.top;
  }
  set top(top: number) {
    this.#set('top', top);
  }

  /** The distance of the nearest visible point. */
  get near(): number {
    return this.#limits.near;
  }
  set near(near: number) {
    this.#set('near', near);
  }

  /** The distance of the farthest visible point. */
  get far(): number {
    return this.#limits.far;
  }
  set far(far: number) {
    this.#set('far', far);
  }

  /** Magnification about the middle of the view. */
  get zoom(): number {
    return this.#zoom;
  }
  set zoom(zoom: number) {
    this.#zoom = PROPERTIES.zoom.check(zoom);
    this.invalidateProjection();
  }

  /** Width over height. Setting it moves `left` and `right` evenly and keeps the height. */
  get aspect(): number {
    return Math.abs((this.right - this.left) / (this.top - this.bottom));
  }
  set aspect(aspect: number) {
    const growth = requirePositive('OrthographicCamera', 'aspect', aspect) / this.aspect;
    const middle = (this.left + this.right) / 2;
    this.left = middle + (this.left - middle) * growth;
    this.right = 2 * middle - this.left;
  }

  protected override buildProjection(out: NumberArray, depthRange: DepthRange): void {
    const { left, right, bottom, top, near, far } = this.#limits;
    this[$requireBelow]('near', near, 'far', far);
    // Swapped limits mirror the view, which is allowed; equal ones would divide by zero.
    if (left === right) this[$requireBelow]('left', left, 'right', right);
    if (bottom === top) this[$requireBelow]('bottom', bottom, 'top', top);
    const build = depthRange === 'zero-to-one' ? mat4.orthoZO : mat4.orthoNO;
    build(out, left, right, bottom, top, near, far);
    out[0] *= this.#zoom;
    out[12] *= this.#zoom;
    out[5] *= this.#zoom;
    out[13] *= this.#zoom;
  }

  #set(limit: Limit, value: number): void {
    this.#limits[limit] = PROPERTIES[limit].check(value);
    this.invalidateProjection();
  }
}
