import * as mat4 from 'gl-matrix/esm/mat4.js';
import { $requireBelow } from '../keys.js';
import type { NumberArray } from '../math/types.js';
import type { SceneNodeOptions } from '../nodes/scene-node.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';
import { Camera, type DepthRange } from './camera.js';

/** A camera whose projection depends on the size of what it draws to. An application keeps it told. */
export interface SurfaceSizedCamera extends Camera {
  /** Takes the size in CSS pixels, and the number of buffer pixels in one of them. */
  setSurfaceSize(width: number, height: number, resolution: number): void;
}

/** What a {@link ScreenCamera} is made with. */
export interface ScreenCameraOptions extends SceneNodeOptions {
  /** In CSS pixels. Default 0, until the application gives the size. */
  width?: number;
  /** In CSS pixels. Default 0, until the application gives the size. */
  height?: number;
  /** Default -1000: a z up to 1000 is visible, and higher is nearer. */
  near?: number;
  /** Default 1000. */
  far?: number;
}

const PROPERTIES = {
  near: property.number(-1000, { readOnly: true }),
  far: property.number(1000, { readOnly: true }),
  width: property.number(0, {
    min: 0,
    transient: true,
    set: (camera: ScreenCamera, width): void => camera.setSurfaceSize(width, camera.height),
  }),
  height: property.number(0, {
    min: 0,
    transient: true,
    set: (camera: ScreenCamera, height): void => camera.setSurfaceSize(camera.width, height),
  }),
  resolution: property.number(1, {
    above: 0,
    transient: true,
    set: (camera: ScreenCamera, resolution): void => camera.setSurfaceSize(camera.width, camera.height, resolution),
  }),
};

/** A camera for HUDs and 2D: one unit is one CSS pixel, the origin is the top left, and Y points down. */
export class ScreenCamera extends Camera implements SurfaceSizedCamera {
  static override readonly schema: Schema = defineSchema(this, 'ScreenCamera', PROPERTIES);

  /** The distance of the nearest visible point. */
  readonly near!: number;
  /** The distance of the farthest visible point. */
  readonly far!: number;

  #width = 0;
  #height = 0;
  #resolution = 1;

  constructor(options: ScreenCameraOptions = {}) {
    super(options);
    assignOptions(this, PROPERTIES, options);
    this[$requireBelow]('near', this.near, 'far', this.far);
  }

  /** The width of the view in CSS pixels. */
  get width(): number {
    return this.#width;
  }

  /** The height of the view in CSS pixels. */
  get height(): number {
    return this.#height;
  }

  /** The number of buffer pixels in a CSS pixel. */
  get resolution(): number {
    return this.#resolution;
  }

  /** Takes the size of the view. An application calls it for a full-surface viewport, or one with `fitCamera`. */
  setSurfaceSize(width: number, height: number, resolution: number = this.#resolution): void {
    PROPERTIES.width.check(width);
    PROPERTIES.height.check(height);
    this.#resolution = PROPERTIES.resolution.check(resolution);
    this.#width = width;
    this.#height = height;
    this.invalidateProjection();
  }

  protected override buildProjection(out: NumberArray, depthRange: DepthRange): void {
    const build = depthRange === 'zero-to-one' ? mat4.orthoZO : mat4.orthoNO;
    build(out, 0, this.#width || 1, this.#height || 1, 0, this.near, this.far);
  }
}
