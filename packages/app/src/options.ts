import type { Plugin, SchedulerOptions } from '@tickwork/core';
import type { RenderCanvas, Renderer } from '@tickwork/render';
import type { DepthRange, Viewport } from '@tickwork/scene';
import type { Driver } from './drivers/driver.js';
import type { ApplicationWorld, WorldFactory } from './physics/world.js';

/** `auto`, a built-in backend, or a name in {@link rendererRegistry}. */
export type RendererName = 'auto' | 'webgpu' | 'webgl2' | (string & {});

/** Why `renderer: 'auto'` gave up on one backend and is about to try the next. */
export interface RendererFallback {
  /** The backend that failed. */
  readonly from: string;
  /** The backend that is tried next. */
  readonly to: string;
  /** What the failed one threw. */
  readonly error: unknown;
}

/** What an {@link Application} is made with. With no options it is headless and stepped by its host. */
export interface ApplicationOptions<
  World extends ApplicationWorld | null = ApplicationWorld | null,
  Assets extends object | null = object | null,
> extends SchedulerOptions {
  /** An instance, which stays yours to dispose, or a name. `auto` tries WebGPU, then WebGL2. Default: none. */
  renderer?: Renderer | RendererName | null;
  /** Called when `renderer: 'auto'` cannot use WebGPU. */
  onRendererFallback?: (fallback: RendererFallback) => void;
  /** Where the picture is shown. */
  canvas?: RenderCanvas | null;
  /** Four samples a pixel, for a renderer that is chosen by name. Default true. */
  antialias?: boolean;
  /** For a renderer chosen by name: leaves the GPU idle in frames that would look like the last one. Default false. */
  drawOnDemand?: boolean;
  /** Whether the page shows through the canvas, for a renderer that is chosen by name. Default false. */
  transparent?: boolean;
  /** The first width in CSS pixels; give `height` with it. Under `autoResize`, the page's CSS overrides it. */
  width?: number;
  /** The first height in CSS pixels. */
  height?: number;
  /** Buffer pixels per CSS pixel. Default: the device's pixel ratio under `autoResize`, otherwise 1. */
  resolution?: number;
  /** Follows the size that the page gives the canvas, and the pixel ratio. Default: on for a canvas element. */
  autoResize?: boolean;
  /** The depth range of fitted cameras' projection matrices. The picture is the same. Default `zero-to-one`. */
  depthRange?: DepthRange;
  /** Becomes {@link Application.views}, uncopied. */
  views?: Viewport[];
  /** Draws tracked nodes between their last two fixed steps. Default: on with a renderer. */
  poseInterpolation?: boolean;
  /** A world, which stays yours to dispose, or a factory whose world is disposed with the application. */
  physics?: World | WorldFactory<World>;
  /** Becomes {@link Application.assets}, and stays yours to dispose. */
  assets?: Assets;
  /** Installed by {@link Application.initialize}, in the order of their dependencies. */
  plugins?: readonly Plugin[];
  /** Measures frames into {@link Application.stats}, in development only. Default false. */
  stats?: boolean;
  /** Whether motion should be reduced. The default, `auto`, asks `reducedMotionSource`, and is false without one. */
  reducedMotion?: boolean | 'auto';
  /** Answers for `reducedMotion: 'auto'`. In a browser, pass {@link prefersReducedMotion}. */
  reducedMotionSource?: () => boolean;
  /** What steps the application. The default, `auto`, is animation frames given a renderer, and otherwise `manual`. */
  driver?: 'auto' | 'manual' | Driver;
  /**
   * Gets what a driven frame throws, in place of the log. The third failed frame in a row has stopped the application
   * by the time this is called.
   */
  onError?: (error: unknown) => void;
}
