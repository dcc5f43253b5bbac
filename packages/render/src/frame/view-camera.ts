import type { Camera, ReadonlyNumberArray, Rectangle, ViewGeometry } from '@tickwork/scene';
import { invertMatrix, multiplyMatrices } from '@tickwork/scene/internal';
import { Frustum } from '../visibility/frustum.js';
import type { Eye, Viewpoint } from '../visibility/viewpoint.js';

const clipFromWorld = /* @__PURE__ */ new Float64Array(16);

/** A camera's matrices for one view, in the renderer's own conventions and in float64. */
export class ViewCamera implements ViewGeometry {
  /** From view space to world space, and back. */
  readonly eyeMatrix: Float64Array = new Float64Array(16);
  readonly viewMatrix: Float64Array = new Float64Array(16);
  /** Depth is 1 at the near plane and 0 at the far one, which spreads a float's precision evenly over distance. */
  readonly projection: Float64Array = new Float64Array(16);
  /** The eye's position as shaders have it, and work relative to it. */
  readonly origin: Float64Array = new Float64Array(3);
  /** The point of the world from which the scene's rows count positions. */
  readonly anchor: Float64Array = new Float64Array(3);
  /** From positions relative to {@link origin} to clip space. */
  readonly toClip: Float64Array = new Float64Array(16);
  /** From the same positions to the clip space of the view's last frame. */
  readonly previousToClip: Float64Array = new Float64Array(16);
  /** Whether front faces appear clockwise, as they do under a ScreenCamera. */
  isMirrored = false;

  /** The camera as the culler sees it. */
  readonly eye = {
    frustum: new Frustum(),
    layers: -1,
    origin: new Float32Array(3),
    projection: this.projection,
    viewMatrix: new Float64Array(16),
  } satisfies Eye;

  readonly #other = { frustum: new Frustum(), layers: -1, origin: this.eye.origin, projection: this.projection };

  /** The viewpoint of another matrix from positions relative to {@link origin}. It is valid until the next call. */
  lookThrough(toClip: ReadonlyNumberArray): Viewpoint {
    const { origin, layers } = this.eye;
    clipFromWorld.set(toClip);
    for (let row = 0; row < 4; row++) {
      clipFromWorld[12 + row] -= toClip[row] * origin[0] + toClip[4 + row] * origin[1] + toClip[8 + row] * origin[2];
    }
    this.#other.frustum.setFromMatrix(clipFromWorld);
    this.#other.layers = layers;
    return this.#other;
  }

  get orthographic(): boolean {
    return this.projection[11] === 0;
  }

  /** Sets up to draw the part `shown` of a viewport that covers `whole`, once {@link eyeMatrix} is written. */
  update(camera: Camera, anchor: Float64Array, whole: Rectangle, shown: Rectangle): void {
    const { eyeMatrix, projection, toClip } = this;
    const { frustum, origin, viewMatrix } = this.eye;
    const source = camera.projectionMatrix;
    const depthScale = camera.depthRange === 'zero-to-one' ? 1 : 0.5;
    const shiftX = (2 * (whole.x - shown.x) + whole.width - shown.width) / shown.width;
    const shiftY = (2 * (shown.y - whole.y) + shown.height - whole.height) / shown.height;
    for (let at = 0; at < 16; at += 4) {
      const w = source[at + 3];
      projection[at] = (source[at] * whole.width) / shown.width + shiftX * w;
      projection[at + 1] = (source[at + 1] * whole.height) / shown.height + shiftY * w;
      projection[at + 2] = (w - source[at + 2]) * depthScale;
      projection[at + 3] = w;
    }

    invertMatrix(this.viewMatrix, eyeMatrix);
    this.anchor.set(anchor);
    viewMatrix.set(eyeMatrix);
    for (let axis = 0; axis < 3; axis++) {
      viewMatrix[12 + axis] -= anchor[axis];
      origin[axis] = viewMatrix[12 + axis];
      this.origin[axis] = anchor[axis] + origin[axis];
    }
    invertMatrix(viewMatrix, viewMatrix);
    multiplyMatrices(clipFromWorld, projection, viewMatrix);
    frustum.setFromMatrix(clipFromWorld);
    toClip.set(clipFromWorld);
    for (let row = 0; row < 4; row++) {
      toClip[12 + row] += toClip[row] * origin[0] + toClip[4 + row] * origin[1] + toClip[8 + row] * origin[2];
    }
    this.isMirrored = source[0] * source[5] < source[1] * source[4];
  }
}
