import { type Capability, defineCapability, type Signal, type TickworkError } from '@tickwork/core';
import type { FrameBuffer, PoseStore, Scene, SceneNode, Viewport } from '@tickwork/scene';
import type { RenderCanvas } from './device/device.js';

/** What a renderer is initialized with. */
export interface RendererInitializeOptions {
  /** Where the picture is shown. Without one it can only be read with {@link Renderer.readPixels}. */
  canvas?: RenderCanvas | null;
}

/** What the backends' renderers are made with. */
export interface RendererOptions {
  /** Four samples a pixel on the canvas. Default true. */
  antialias?: boolean;
  /** Leaves the GPU idle in frames that would look like the last one. Default false. */
  drawOnDemand?: boolean;
  /** Whether the page shows through where nothing is drawn or the clear colour has alpha. Default false. */
  transparent?: boolean;
  /**
   * Whether a frame leaves out a mesh whose pipeline is new until that has compiled, instead of waiting for it. Default
   * false, so that every frame is complete; `prepare` always compiles in the background.
   */
  compileInBackground?: boolean;
  /** Which GPU to ask for on a machine that has two. Default: the browser's choice. */
  powerPreference?: 'low-power' | 'high-performance';
}

/** How moving nodes are drawn between fixed steps. */
export interface RenderOptions {
  /** Without them, nodes are drawn where they are. */
  poses?: PoseStore | null;
  /** How far from the previous pose to the current one. Default: the store's own `alpha`. */
  alpha?: number;
}

/** The scene's share of what a frame submitted: clearing and showing the picture are not counted. */
export interface FrameCounts {
  /** Draw calls, over all viewports. */
  readonly drawCalls: number;
  /** Triangles, counted once for each instance. */
  readonly triangles: number;
  /** Meshes that were not culled. */
  readonly instances: number;
}

/** What an application needs from a renderer. */
export interface Renderer {
  /** Such as `webgpu` or `webgl2`. */
  readonly backend: string;
  /** The GPU's time for a recent frame; NaN with no timer or no result. Reading it is what makes frames be timed. */
  readonly lastGpuFrameTimeSeconds: number;
  /** What the last frame submitted, if the renderer reports it. */
  readonly frameCounts?: FrameCounts;
  /** Sent when the GPU is lost. Frames draw nothing until it is restored. */
  readonly onLost?: Signal<[reason: string]>;
  /** Sent when the renderer has a GPU again after a loss. */
  readonly onRestored?: Signal<[]>;
  /** Sent when the renderer has stopped trying to get a GPU again. */
  readonly onGivenUp?: Signal<[error: unknown]>;
  /**
   * Sent once, between frames, for each thing that is left out while the rest is drawn: `SHADER_INVALID`,
   * `OUT_OF_MEMORY`, `GPU_LIMIT` or `UPLOAD_FAILED`. It is logged too.
   */
  readonly onError?: Signal<[error: TickworkError]>;

  /** Gets a GPU. It may be called again for the same canvas, so applications can share a renderer. */
  initialize(options?: RendererInitializeOptions): Promise<void>;
  /** Sets the size in CSS pixels; the buffer is `resolution` times that, as far as the GPU allows. Legal at any time. */
  resize(width: number, height: number, resolution?: number): void;
  /** Draws the viewports in order; those that name no scene show `scene`. With no viewports it does nothing. */
  render(scene: Scene, views: readonly Viewport[], options?: RenderOptions): void;
  /** Uploads and compiles all that a scene, or a subtree that is not attached yet, needs for these viewports. */
  prepare(scene: SceneNode, views: readonly Viewport[]): Promise<void>;
  /** Draws the last viewports again, and resolves to the canvas's RGBA bytes in rows from the top, with straight alpha. */
  readPixels(): Promise<Uint8Array>;
  /**
   * What was last drawn into a frame buffer, as RGBA in rows from the top: sRGB bytes with straight alpha, or for an
   * `hdr` one floats of linear light, premultiplied. The page does not wait for the GPU meanwhile.
   */
  readFrameBuffer?(frameBuffer: FrameBuffer): Promise<Uint8Array | Float32Array>;
  /** Frees everything on the GPU. Repeatable. */
  dispose(): void;
}

/** For plugins: the application's renderer, if it has one. */
export const RENDERER: Capability<Renderer> = /* @__PURE__ */ defineCapability('renderer');
