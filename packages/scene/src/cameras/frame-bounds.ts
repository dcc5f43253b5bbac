import { refuseArgument, requireInstance, requireOneOf, requireOptions, requirePositive } from '@tickwork/core';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Bounds, isEmptyBounds } from '../math/bounds.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { Camera } from './camera.js';
import { OrthographicCamera } from './orthographic-camera.js';
import { PerspectiveCamera } from './perspective-camera.js';

/** How {@link frameBounds} places a camera. */
export interface FramingOptions {
  /** The way to look, in world space. Default: the way that the camera looks now. */
  direction?: ReadonlyNumberArray;
  /** How many times larger than the bounds the view is. Default 1.1. */
  margin?: number;
  /** `box`, the default, fills the view from this side. `sphere` leaves room to be seen from every side. */
  fit?: 'box' | 'sphere';
}

/** What a camera was aimed at. */
export interface Framing {
  /** The point in world space to orbit: on the camera's axis, as deep as the middle of the bounds. */
  target: number[];
  /** From the camera to that point. */
  distance: number;
}

type Vector = [number, number, number];

/** A perspective camera can come this many times nearer, or go this many times farther, before its planes cut. */
const DEPTH_HEADROOM = 100;
/** An orthographic camera stands this many radii away, and sees as many beyond. */
const PARALLEL_DISTANCE = 10;

/**
 * Places a camera so that bounds of any size fill its view at its present aspect. A perspective camera gets `near` and
 * `far` to suit, and an orthographic one `zoom` too; any other kind is only moved. Bounds that are empty, or a single
 * point, count as a box of one unit.
 */
export function frameBounds(camera: Camera, bounds: Readonly<Bounds>, options: FramingOptions = {}): Framing {
  const call = 'frameBounds';
  requireInstance(call, 'camera', camera, Camera);
  const { direction, margin = 1.1, fit = 'box' } = requireOptions(call, options, ['direction', 'margin', 'fit']);
  requirePositive(call, 'margin', margin);
  requireOneOf(call, 'fit', fit, ['box', 'sphere']);
  const { centre, halfSize } = measureBounds(bounds);
  const projection = camera.projectionMatrix;
  if (direction) turn(camera, centre, direction);

  const eye = camera.getEyeMatrix<number[]>([], null);
  const [right, up, back] = [0, 4, 8].map((at) => eye.slice(at, at + 3) as Vector);
  const radius = Math.sqrt(vec3.squaredLength(halfSize));
  /** How far the bounds reach along the vector with these parts in view space, times its length. */
  const reach = (alongRight: number, alongUp: number, alongBack: number): number => {
    const vector = right.map((_, axis) => right[axis] * alongRight + up[axis] * alongUp + back[axis] * alongBack);
    if (fit === 'sphere') return radius * Math.sqrt(vec3.squaredLength(vector));
    return vector.reduce((sum, part, axis) => sum + Math.abs(part) * halfSize[axis], 0);
  };
  const scaleX = projection[0] * margin;
  const scaleY = projection[5] * margin;

  let distance: number;
  const target = [...centre];
  if (projection[11] !== 0) {
    // Far enough for each side of the frustum to clear the bounds, and for a needle seen end-on not to touch the eye.
    const sides = [reach(scaleX, 0, 1), reach(-scaleX, 0, 1), reach(0, scaleY, 1), reach(0, -scaleY, 1)];
    distance = Math.max(...sides, reach(0, 0, 1) + radius / 10);
    if (camera instanceof PerspectiveCamera) {
      camera.near = distance / DEPTH_HEADROOM;
      if (camera.far !== Infinity) camera.far = distance * DEPTH_HEADROOM;
    }
  } else {
    // The middle of a parallel view need not lie on the camera's axis.
    vec3.scaleAndAdd(target, target, right, projection[12] / projection[0]);
    vec3.scaleAndAdd(target, target, up, projection[13] / projection[5]);
    distance = (projection[14] - (camera.depthRange === 'zero-to-one' ? 0.5 : 0)) / projection[10];
    if (camera instanceof OrthographicCamera) {
      const coverage = Math.max(reach(scaleX, 0, 0), reach(0, scaleY, 0), (radius / 10) * Math.abs(scaleY));
      distance = radius * PARALLEL_DISTANCE;
      camera.zoom /= coverage;
      camera.near = 0;
      camera.far = 2 * distance;
    }
  }
  const [x, y, z] = vec3.scaleAndAdd([0, 0, 0], target, back, distance);
  camera.setWorldPosition(x, y, z);
  return { target, distance };
}

function measureBounds(bounds: Readonly<Bounds>): { centre: Vector; halfSize: Vector } {
  if (!bounds?.min || !bounds.max)
    refuseArgument('frameBounds', 'bounds', bounds, '{ min, max }, as node.getWorldBounds() gives');
  const centre: Vector = [0, 0, 0];
  const halfSize: Vector = [0, 0, 0];
  if (!isEmptyBounds(bounds)) {
    vec3.lerp(centre, bounds.min, bounds.max, 0.5);
    vec3.subtract(halfSize, bounds.max, centre);
  }
  if (!Number.isFinite(vec3.squaredLength(halfSize))) {
    throw new RangeError(`frameBounds: the bounds go from [${bounds.min}] to [${bounds.max}]. Pass a finite box.`);
  }
  return { centre, halfSize: vec3.squaredLength(halfSize) > 0 ? halfSize : [0.5, 0.5, 0.5] };
}

function turn(camera: Camera, [x, y, z]: Vector, direction: ReadonlyNumberArray): void {
  const length = Math.sqrt(vec3.squaredLength(direction));
  if (!(length > 0 && length < Infinity)) {
    throw new RangeError(`frameBounds: direction is [${direction}]. Pass three finite numbers that are not all 0.`);
  }
  // A step that is not lost in rounding, however far out the bounds are.
  const step = (1 + Math.abs(x) + Math.abs(y) + Math.abs(z)) / length;
  camera.setWorldPosition(x - direction[0] * step, y - direction[1] * step, z - direction[2] * step).lookAt(x, y, z);
}
