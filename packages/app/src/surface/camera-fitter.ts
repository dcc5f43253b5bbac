import {
  type Camera,
  type DepthRange,
  getViewportRectangle,
  type Rectangle,
  type SurfaceSizedCamera,
  type Viewport,
} from '@tickwork/scene';
import type { SizedSurface } from './sized-surface.js';

/** What a camera was last given. */
class Fit {
  width = NaN;
  height = NaN;
  resolution = NaN;
  /** The last pass in which a view claimed the camera. */
  pass = 0;
}

function isSurfaceSized(camera: Camera): camera is SurfaceSizedCamera {
  return 'setSurfaceSize' in camera;
}

function followsItsViewport(view: Viewport): boolean {
  const { camera } = view;
  if (!camera || camera.disposed) return false;
  if (view.fitCamera) return isSurfaceSized(camera) || 'aspect' in camera;
  const isFull = view.normalized && view.x === 0 && view.y === 0 && view.width === 1 && view.height === 1;
  return isFull && (camera.isPerspective || isSurfaceSized(camera));
}

/**
 * Keeps cameras the shape of their viewports. Views are plain data that nothing watches, so each frame compares them
 * with what their cameras were last given; a camera is written only when that differs.
 */
export class CameraFitter {
  readonly #views: readonly Viewport[];
  readonly #surface: SizedSurface;
  readonly #depthRange: DepthRange;
  readonly #rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  #fits = new WeakMap<Camera, Fit>();
  #pass = 0;

  constructor(views: readonly Viewport[], surface: SizedSurface, depthRange: DepthRange) {
    this.#views = views;
    this.#surface = surface;
    this.#depthRange = depthRange;
  }

  /** Fits every camera afresh, after a resize. */
  fitAll(): void {
    this.#fits = new WeakMap();
    this.fitChanged();
  }

  /** Fits the cameras of views that are new or have changed. */
  fitChanged(): void {
    const views = this.#views;
    this.#pass++;
    // A camera in several views follows the first of them on the canvas, or else the first with a target.
    for (let index = 0; index < views.length; index++) if (!views[index].target) this.#fitView(views[index]);
    for (let index = 0; index < views.length; index++) if (views[index].target) this.#fitView(views[index]);
  }

  #fitView(view: Viewport): void {
    if (!followsItsViewport(view)) return;
    const { camera } = view;
    let fit = this.#fits.get(camera);
    if (!fit) {
      fit = new Fit();
      this.#fits.set(camera, fit);
    }
    if (fit.pass === this.#pass) return;
    fit.pass = this.#pass;

    // Until it is given a size, a renderer draws at the canvas's own.
    const surface = this.#surface;
    const area = surface.isSized ? surface : (surface.canvas ?? surface);
    const rectangle = getViewportRectangle(view, area, this.#rectangle);
    const width = Math.max(rectangle.width, 0) || 0;
    const height = Math.max(rectangle.height, 0) || 0;
    const resolution = view.target || !surface.isSized ? 1 : surface.resolution;
    if (fit.width === width && fit.height === height && fit.resolution === resolution) return;
    fit.width = width;
    fit.height = height;
    fit.resolution = resolution;
    this.#apply(camera, fit);
  }

  #apply(camera: Camera & { aspect?: number }, { width, height, resolution }: Fit): void {
    const aspect = width / height;
    if (!isSurfaceSized(camera)) {
      // An empty rectangle has no shape, so the camera keeps its last.
      if (aspect > 0 && aspect < Infinity) camera.aspect = aspect;
    } else if (this.#surface.isSized || width > 0) {
      camera.setSurfaceSize(width, height, resolution);
    }
    camera.updateProjectionMatrix(this.#depthRange);
  }
}
