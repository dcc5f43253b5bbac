import { TickworkError } from '@tickwork/core';
import type { FailureReport } from '../errors.js';
import type { ApplicationOptions } from '../options.js';
import { measureCanvas, pinNaturalSize, readNaturalSize, type Size } from './canvas-layout.js';
import type { SizedSurface } from './sized-surface.js';

/** The canvas to follow, or null. Throws if `autoResize: true` asks for what cannot be done. */
export function canvasToFollow({ canvas, autoResize }: ApplicationOptions): HTMLCanvasElement | null {
  if (autoResize === false) return null;
  if (canvas && 'ownerDocument' in canvas && typeof ResizeObserver === 'function') return canvas;
  if (!autoResize) return null;
  throw new TickworkError(
    'INVALID_ARGUMENT',
    'new Application: autoResize is true, but there is no canvas in a page. Leave it out and call resize().',
  );
}

/** Resizes a surface when the page lays its canvas out anew or the pixel ratio changes. */
export class AutoResize {
  readonly #canvas: HTMLCanvasElement;
  readonly #surface: SizedSurface;
  readonly #followsPixelRatio: boolean;
  readonly #report: FailureReport;
  readonly #redraw: () => void;
  readonly #observer = new ResizeObserver(() => this.#follow());
  /** CSS `zoom` changes how many device pixels a canvas covers, and not its own size. */
  readonly #zoomObserver = new ResizeObserver(() => this.#follow());
  #pixelRatioQuery: MediaQueryList | undefined;
  #naturalSize: Size;
  /** What was last followed. Only a change counts, so a size or resolution given by hand holds until then. */
  #layoutSize: Size | null = null;
  #pixelRatio = 0;

  constructor(
    canvas: HTMLCanvasElement,
    surface: SizedSurface,
    options: ApplicationOptions,
    redraw: () => void,
    report: FailureReport,
  ) {
    this.#canvas = canvas;
    this.#surface = surface;
    this.#followsPixelRatio = options.resolution === undefined;
    this.#report = report;
    this.#redraw = redraw;
    const { width, height } = surface;
    this.#naturalSize = width && height ? { width, height } : readNaturalSize(canvas);
    this.#observer.observe(canvas);
    // Safari has no such box, and throws.
    if ('devicePixelContentBoxSize' in ResizeObserverEntry.prototype) {
      this.#zoomObserver.observe(canvas, { box: 'device-pixel-content-box' });
    }
    this.#followAndWatchPixelRatio();
  }

  /** Makes a size given by hand the one that the canvas has where CSS gives it none. */
  setNaturalSize(width: number, height: number): void {
    if (!width || !height || (width === this.#surface.width && height === this.#surface.height)) return;
    this.#naturalSize = { width, height };
    pinNaturalSize(this.#canvas, this.#naturalSize);
  }

  destroy(): void {
    this.#observer.disconnect();
    this.#zoomObserver.disconnect();
    if (this.#pixelRatioQuery) this.#pixelRatioQuery.onchange = null;
  }

  // A media query can only watch one ratio, so each change needs a new one.
  #followAndWatchPixelRatio(): void {
    if (this.#pixelRatioQuery) this.#pixelRatioQuery.onchange = null;
    if (this.#followsPixelRatio) {
      this.#pixelRatioQuery = this.#window.matchMedia(`(resolution: ${this.#window.devicePixelRatio}dppx)`);
      this.#pixelRatioQuery.onchange = () => this.#followAndWatchPixelRatio();
    }
    this.#follow();
  }

  get #window(): Window {
    return this.#canvas.ownerDocument.defaultView ?? window;
  }

  #follow(): void {
    try {
      // Each time, since the page may have replaced the canvas's inline style.
      pinNaturalSize(this.#canvas, this.#naturalSize);
      const size = measureCanvas(this.#canvas);
      // A hidden canvas keeps its last size, which is most likely the one it comes back with.
      if (size) this.#resizeIfChanged(size);
    } catch (error) {
      this.#report('an automatic resize', error);
    }
  }

  #resizeIfChanged(size: Size): void {
    const surface = this.#surface;
    const pixelRatio = this.#window.devicePixelRatio * (this.#canvas.currentCSSZoom ?? 1);
    const layoutChanged = size.width !== this.#layoutSize?.width || size.height !== this.#layoutSize.height;
    const ratioChanged = this.#followsPixelRatio && pixelRatio !== this.#pixelRatio;
    this.#layoutSize = size;
    this.#pixelRatio = pixelRatio;

    const { width, height } = layoutChanged ? size : surface;
    const resolution = ratioChanged ? pixelRatio : surface.resolution;
    if (surface.isSized && width === surface.width && height === surface.height && resolution === surface.resolution) {
      return;
    }
    surface.resize(width, height, resolution);
    // Observers run after this frame's drawing and before its paint, so the page would show a blank or stretched canvas.
    this.#redraw();
  }
}
