import { requireAtLeast, requirePositive, Signal, type Surface } from '@tickwork/core';
import type { RenderCanvas } from '@tickwork/render';
import type { Viewport } from '@tickwork/scene';
import { surfaceSizes } from '@tickwork/scene/internal';
import type { ApplicationOptions } from '../options.js';
import type { RendererSlot } from '../renderer/renderer-slot.js';
import { CameraFitter } from './camera-fitter.js';

/** Throws a RangeError that names `call` unless this is a size. */
export function requireSize(call: string, width: number, height: number, resolution: number): void {
  requireAtLeast(call, 'width', width, 0);
  requireAtLeast(call, 'height', height, 0);
  requirePositive(call, 'resolution', resolution);
}

/** An application's size, and the order in which a new one reaches the renderer, the cameras and the listeners. */
export class SizedSurface implements Surface {
  readonly canvas: RenderCanvas | null;
  readonly onResize: Surface['onResize'] = new Signal();
  readonly cameras: CameraFitter;
  width = 0;
  height = 0;
  resolution = 1;
  /** False until the first resize; a renderer is told no size before that. */
  isSized = false;

  readonly #renderer: RendererSlot;

  constructor(options: ApplicationOptions, views: readonly Viewport[], renderer: RendererSlot) {
    const { width, height, resolution = 1 } = options;
    this.canvas = options.canvas ?? null;
    this.cameras = new CameraFitter(views, this, options.depthRange ?? 'zero-to-one');
    this.#renderer = renderer;
    this.resolution = requirePositive('new Application', 'resolution', resolution);
    if (width === undefined && height === undefined) return;
    // Half a size is refused here, since the other half is undefined.
    requireSize('new Application', width as number, height as number, resolution);
    this.resize(width as number, height as number, resolution);
  }

  resize(width: number, height: number, resolution: number): void {
    this.width = width;
    this.height = height;
    this.resolution = resolution;
    this.isSized = true;
    if (this.canvas) surfaceSizes.set(this.canvas, { width, height });
    this.resizeRenderer();
    this.cameras.fitAll();
    this.onResize.dispatch(width, height, resolution);
  }

  resizeRenderer(): void {
    if (this.isSized) this.#renderer.current?.resize(this.width, this.height, this.resolution);
  }
}
