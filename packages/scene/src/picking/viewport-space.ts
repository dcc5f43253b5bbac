// Between world space and the pixels of a viewport: CSS pixels from the surface's top left, or a target's own pixels.

import { refuseArgument } from '@tickwork/core';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { Camera } from '../cameras/camera.js';
import { getViewportRectangle, type Rectangle, type Viewport } from '../cameras/viewport.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import type { Scene } from '../nodes/scene.js';
import { createRay, type Ray } from './ray.js';

/** What viewports are drawn on. An Application is one. */
export interface PickSurface {
  /** In CSS pixels. */
  readonly width: number;
  /** In CSS pixels. */
  readonly height: number;
  /** What a viewport that names no scene shows. Default: the scene that its camera is in. */
  readonly scene?: Scene | null;
}

/** Where a point of the world is drawn. */
export interface ViewportPoint {
  /** In pixels from the left of the surface or target. */
  x: number;
  /** In pixels from the top of the surface or target. */
  y: number;
  /** How far the point lies in front of the camera, along its view; negative behind it. */
  depth: number;
  /** Whether it lies within the viewport, between the near and far planes. Something else may still cover it. */
  inView: boolean;
}

const rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
const eye = /* @__PURE__ */ new Float64Array(16);
const inverseEye = /* @__PURE__ */ new Float64Array(16);
const start = /* @__PURE__ */ new Float64Array(3);
const step = /* @__PURE__ */ new Float64Array(3);
const clip = /* @__PURE__ */ new Float64Array(4);

/** The scene that a viewport shows. */
export function sceneOf(view: Viewport, surface: PickSurface): Scene | null {
  return view.scene ?? surface.scene ?? view.camera.scene;
}

/** Whether a viewport's rectangle covers a point. Of two that touch, only one covers their border. */
export function viewportContains(view: Viewport, x: number, y: number, surface: PickSurface): boolean {
  measureView('viewportContains', view, surface);
  const { width, height } = rectangle;
  return x >= rectangle.x && y >= rectangle.y && x < rectangle.x + width && y < rectangle.y + height;
}

/**
 * Fills `out` with the ray through a point of a viewport, with `near` and `far` at the camera's planes. The point may
 * lie outside the viewport, as it does in a drag. The direction has length 1.
 */
export function getViewportRay(
  view: Viewport,
  x: number,
  y: number,
  surface: PickSurface,
  out: Ray = createRay(),
): Required<Ray> {
  const projection = readView('getViewportRay', view, surface);
  if (!Number.isFinite(x + y)) throw new RangeError(`getViewportRay: the point is ${x}, ${y}. Pass finite pixels.`);
  clip[0] = rectangle.width > 0 ? ((x - rectangle.x) / rectangle.width) * 2 - 1 : 0;
  clip[1] = rectangle.height > 0 ? 1 - ((y - rectangle.y) / rectangle.height) * 2 : 0;
  solveSightLine(projection);

  // Along the line, clip z and w are linear. The near plane is at z = 0 or z = -w, and the far one at z = w.
  const startZ = projection[2] * start[0] + projection[6] * start[1] + projection[14];
  const startW = projection[3] * start[0] + projection[7] * start[1] + projection[15];
  const stepZ = projection[2] * step[0] + projection[6] * step[1] + projection[10] * step[2];
  const stepW = projection[3] * step[0] + projection[7] * step[1] + projection[11] * step[2];
  const nearDepth = view.camera.depthRange === 'zero-to-one' ? 0 : -1;
  const near = (nearDepth * startW - startZ) / (stepZ - nearDepth * stepW);
  const far = stepZ > stepW ? (startW - startZ) / (stepZ - stepW) : Infinity;
  // A camera that sees behind itself starts its rays at its near plane, so that no distance is negative.
  const shift = Math.min(near, 0);
  for (let axis = 0; axis < 3; axis++) {
    out.direction[axis] = eye[axis] * step[0] + eye[4 + axis] * step[1] + eye[8 + axis] * step[2];
    out.origin[axis] = eye[axis] * start[0] + eye[4 + axis] * start[1] + eye[12 + axis] + out.direction[axis] * shift;
  }
  out.near = near - shift;
  out.far = far - shift;
  return out as Required<Ray>;
}

/** Fills `out` with the pixel of a viewport at which a point in world space is drawn. */
export function worldToViewport(
  view: Viewport,
  point: ReadonlyNumberArray,
  surface: PickSurface,
  out: Partial<ViewportPoint> = {},
): ViewportPoint {
  const projection = readView('worldToViewport', view, surface);
  for (let axis = 0; axis < 3; axis++) start[axis] = point ? point[axis] : Number.NaN;
  if (!Number.isFinite(start[0] + start[1] + start[2])) {
    throw new RangeError(`worldToViewport: the point is [${point}]. Pass an array of three finite numbers.`);
  }
  mat4.invert(inverseEye, eye);
  vec3.transformMat4(start, start, inverseEye);
  for (let row = 0; row < 4; row++) {
    clip[row] =
      projection[row] * start[0] +
      projection[4 + row] * start[1] +
      projection[8 + row] * start[2] +
      projection[12 + row];
  }
  const w = clip[3];
  // Dividing by the size of w keeps a point behind the camera on its own side, where an arrow to it would point.
  const divisor = Math.abs(w) || Number.EPSILON;
  out.x = rectangle.x + (rectangle.width * (1 + clip[0] / divisor)) / 2;
  out.y = rectangle.y + (rectangle.height * (1 - clip[1] / divisor)) / 2;
  out.depth = -start[2];
  const nearZ = view.camera.depthRange === 'zero-to-one' ? 0 : -w;
  out.inView = Math.abs(clip[0]) <= w && Math.abs(clip[1]) <= w && clip[2] >= nearZ && clip[2] <= w;
  return out as ViewportPoint;
}

/** Checks the arguments of `call`, and fills `rectangle`. */
export function measureView(call: string, view: Viewport, surface: PickSurface): void {
  if (!(view?.camera instanceof Camera))
    refuseArgument(call, 'view', view, 'a viewport, as createViewport(camera) makes');
  if (!(surface?.width >= 0 && surface.height >= 0)) {
    refuseArgument(call, 'surface', surface, 'an Application, or { width, height }');
  }
  getViewportRectangle(view, surface, rectangle);
}

/** Fills `rectangle` and `eye`, and returns the projection. */
function readView(call: string, view: Viewport, surface: PickSurface): ReadonlyNumberArray {
  measureView(call, view, surface);
  view.camera.getEyeMatrix(eye, sceneOf(view, surface)?.poses ?? undefined);
  return view.camera.projectionMatrix;
}

/**
 * Fills `start` (where z is 0) and `step` (of length 1) with the line in view space that is drawn at the x and y in
 * `clip`. It is where two planes meet, which holds for any projection and is exact where an inverse matrix is not.
 */
function solveSightLine(projection: ReadonlyNumberArray): void {
  const acrossX = projection[0] - clip[0] * projection[3];
  const acrossY = projection[4] - clip[0] * projection[7];
  const upX = projection[1] - clip[1] * projection[3];
  const upY = projection[5] - clip[1] * projection[7];
  const determinant = acrossX * upY - acrossY * upX;
  for (let column = 2; column < 4; column++) {
    const across = projection[column * 4] - clip[0] * projection[column * 4 + 3];
    const up = projection[column * 4 + 1] - clip[1] * projection[column * 4 + 3];
    const solution = column === 2 ? step : start;
    solution[0] = (acrossY * up - across * upY) / determinant;
    solution[1] = (across * upX - acrossX * up) / determinant;
  }
  start[2] = 0;
  step[2] = 1;
  vec3.normalize(step, vec3.negate(step, step));
}
