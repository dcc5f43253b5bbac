import { getViewportRectangle, type Rectangle, type Scene, type SceneNode, type UpcomingFrame } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { faceEye, findSeenPoint } from './plane.js';
import type { Sheet } from './sheet.js';

/** One viewport of the coming frame. */
class Eye {
  readonly toView = new Float64Array(16);
  readonly projection = new Float64Array(16);
  /** In the pixels of its target. */
  readonly rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  layers = 0;
}

const toWorld = /* @__PURE__ */ new Float64Array(16);
const toClip = /* @__PURE__ */ new Float64Array(16);
const seen = /* @__PURE__ */ new Float64Array(2);

/** How the coming frame sees the plane of a node. */
export class Sight {
  /** The most screen pixels that one of its pixels covers, at its origin; 0 if no view can see it. */
  scale = 0.5;
  /** Whether that view keeps its pixels square, upright and of one size. */
  isAligned = false;
  // What the views see of the plane, in its pixels. It is endless if one sees the horizon.
  left = 0.5;
  top = 0.5;
  right = 0.5;
  bottom = 0.5;

  readonly #eyes: Eye[] = [];
  /** -1 until a node asks, since plain sprites need no camera. */
  #eyeCount = -1;
  #frame: UpcomingFrame | null = null;

  begin(frame: UpcomingFrame): void {
    this.#frame = frame;
    this.#eyeCount = -1;
  }

  #openEyes(frame: UpcomingFrame, scene: Scene): void {
    const { surface, views } = frame;
    this.#eyeCount = 0;
    for (let index = 0; index < views.length; index++) {
      const view = views[index];
      if ((view.scene ?? frame.scene) !== scene || view.camera.disposed) continue;
      this.#eyes[this.#eyeCount] ??= new Eye();
      const eye = this.#eyes[this.#eyeCount];
      const rectangle = getViewportRectangle(view, surface, eye.rectangle);
      if (!view.target) {
        rectangle.width *= surface.pixelWidth / surface.width;
        rectangle.height *= surface.pixelHeight / surface.height;
      }
      eye.layers = view.layers ?? -1;
      eye.projection.set(view.camera.projectionMatrix);
      view.camera.getViewMatrix(eye.toView, frame.poses);
      if (rectangle.width * rectangle.height > 0) this.#eyeCount++;
    }
  }

  lookAt(node: SceneNode, sheet: Sheet): this {
    const { space, pixelsPerUnit, billboard } = sheet.style;
    const frame = this.#frame as UpcomingFrame;
    const { poses } = frame;
    if (this.#eyeCount < 0) this.#openEyes(frame, sheet.stage.scene);
    if (poses) poses.getDrawnMatrix(node, toWorld);
    else node.getWorldMatrix(toWorld);
    this.scale = 0;
    this.left = this.top = Infinity;
    this.right = this.bottom = -Infinity;
    for (let index = 0; index < this.#eyeCount; index++) {
      const eye = this.#eyes[index];
      if ((eye.layers & sheet.layersOf(node)) === 0) continue;
      mat4.multiply(toClip, eye.toView, toWorld);
      if (billboard) faceEye(toClip);
      mat4.multiply(toClip, eye.projection, toClip);
      for (let row = 0; row < 4; row++) {
        toClip[row] /= pixelsPerUnit;
        toClip[4 + row] /= space === 'world' ? -pixelsPerUnit : pixelsPerUnit;
      }
      this.#measureScale(eye);
      for (let corner = 0; corner < 4; corner++) this.#includeCorner(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1);
    }
    return this;
  }

  #measureScale({ rectangle, projection }: Eye): void {
    // Beside or behind the eye, depth would give an endless or negative scale, so there the distance stands in.
    const isOrthographic = projection[11] === 0;
    const aside = isOrthographic ? 0 : Math.max(Math.abs(toClip[12]), Math.abs(toClip[13]));
    const depth = Math.max(Math.abs(toClip[15]), aside);
    const halfWidth = rectangle.width / (2 * depth);
    const halfHeight = rectangle.height / (2 * depth);
    const alongX = Math.sqrt((toClip[0] * halfWidth) ** 2 + (toClip[1] * halfHeight) ** 2);
    const alongY = Math.sqrt((toClip[4] * halfWidth) ** 2 + (toClip[5] * halfHeight) ** 2);
    const scale = Math.max(alongX, alongY);
    if (!(scale > this.scale)) return;
    const slant = Math.abs(toClip[1] * halfHeight) + Math.abs(toClip[4] * halfWidth);
    this.scale = scale;
    this.isAligned = isOrthographic && Math.abs(alongX - alongY) + slant < scale * 0.005;
  }

  /** Takes in the point of the plane that is seen in a corner of the viewport. */
  #includeCorner(clipX: number, clipY: number): void {
    seen[0] = clipX;
    seen[1] = clipY;
    const isInFront = findSeenPoint(toClip, seen);
    const x = seen[0];
    const y = seen[1];
    this.left = isInFront ? Math.min(this.left, x) : -Infinity;
    this.top = isInFront ? Math.min(this.top, y) : -Infinity;
    this.right = isInFront ? Math.max(this.right, x) : Infinity;
    this.bottom = isInFront ? Math.max(this.bottom, y) : Infinity;
  }
}
