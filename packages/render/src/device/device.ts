// The whole contract between the renderer and a GPU. It knows nothing of scenes, lights or materials.
//
// WebGPU's conventions hold on every backend: clip Y points up and clip Z runs from 0 to 1; viewports, fragment
// positions and texture rows start at the top left; a triangle that looks counter-clockwise is counter-clockwise.
// Descriptors appear only at creation. The calls of a frame take handles and numbers, and allocate nothing.
import type { DeviceCuller } from './culler.js';
import type {
  BindGroupDescriptor,
  BufferData,
  BufferDescriptor,
  CompressedFormat,
  GeometryDescriptor,
  MemoryDescriptor,
  PipelineDescriptor,
  RenderTargetDescriptor,
  SamplerDescriptor,
  TextureData,
  TextureDescriptor,
} from './descriptors.js';
import type {
  BindGroupHandle,
  BufferHandle,
  GeometryHandle,
  Handle,
  PipelineHandle,
  RenderTargetHandle,
  SamplerHandle,
  TextureHandle,
} from './handles.js';

/** A canvas of a page or of a worker. */
export type RenderCanvas = HTMLCanvasElement | OffscreenCanvas;

export interface DeviceLimits {
  readonly maxTextureSize: number;
  /** The most `vec4f` rows that one table can have. */
  readonly maxTableRows: number;
  /** The highest vertex that an index can name. */
  readonly maxIndex: number;
  /** Whether `rgba16float` can be drawn into. */
  readonly halfFloatTargets: boolean;
  /** Those that can be sampled, each also as its `-srgb` twin. */
  readonly compressedFormats: readonly CompressedFormat[];
}

export interface DeviceOptions {
  /** Null to draw into textures only. */
  canvas: RenderCanvas | null;
  /** Whether the page shows through the canvas, whose colours are then premultiplied. Default false. */
  transparent?: boolean;
  /** Called once if the GPU goes away, and never because of `dispose`. Calls on a lost device do no harm. */
  onLost(reason: string): void;
  /** Called outside frames, some time after a buffer or texture got no memory. Frames that used it may be void. */
  onOutOfMemory?(descriptor: MemoryDescriptor): void;
  /** Aborts the wait for a device. */
  signal: AbortSignal;
}

/** Gets a device, or rejects with a TickworkError that says why there is none. Called again after a loss. */
export type DeviceFactory = (options: DeviceOptions) => Promise<Device>;

/** What a pass does to its target before and after drawing. Add the flags that apply. */
export const PassFlags = {
  /** Starts from the pass's clear colour instead of what the target held. */
  clearColor: 1,
  /** Starts from depth 0 (which is far: the renderer reverses depth) instead of what the target held. */
  clearDepth: 2,
  /** Ends by averaging the samples into the target's `resolve` texture, if it has one. */
  resolve: 4,
} as const;

export interface Device {
  readonly limits: DeviceLimits;
  /** True as soon as the platform tells, which may be before `onLost`, and after disposal. */
  readonly isLost: boolean;

  createBuffer(descriptor: BufferDescriptor): BufferHandle;
  createTexture(descriptor: TextureDescriptor): TextureHandle;
  createSampler(descriptor: SamplerDescriptor): SamplerHandle;
  createBindGroup(descriptor: BindGroupDescriptor): BindGroupHandle;
  createGeometry(descriptor: GeometryDescriptor): GeometryHandle;
  createRenderTarget(descriptor: RenderTargetDescriptor): RenderTargetHandle;
  /**
   * A pipeline that can be used at once, at the price of a stall. Throws `SHADER_INVALID` where it can tell, and
   * otherwise hands that to `onInvalid` later. Frames that used the pipeline until then are void.
   */
  createPipeline(descriptor: PipelineDescriptor, onInvalid?: (error: Error) => void): PipelineHandle;
  /** Compiles without blocking where the platform can. Rejects with `SHADER_INVALID` or `DEVICE_LOST`. */
  createPipelineAsync(descriptor: PipelineDescriptor): Promise<PipelineHandle>;
  /** Absent where the GPU cannot cull. Called at most once. */
  loadCuller?(): Promise<DeviceCuller>;
  /** Resolves when `onOutOfMemory` and `onInvalid` have been told of all that was made so far. */
  verify(): Promise<unknown>;
  /** Frees the object itself, not those it refers to. Never called between `beginFrame` and `endFrame`. */
  destroy(handle: Handle): void;

  /**
   * Copies `count` elements of `data`, from element `first`, to `byteOffset` (a multiple of 4; for a table, whole rows
   * of a Float32Array). A length that is no multiple of 4 bytes occurs only at the buffer's end.
   * Like every write, it comes before `beginFrame`.
   */
  writeBuffer(buffer: BufferHandle, byteOffset: number, data: BufferData, first: number, count: number): void;
  /**
   * Fills a level (an image only level 0, in sRGB), with no premultiplication or flip. WebGL2 cannot tell
   * whether an ImageBitmap is premultiplied, so the backends agree only on one made with `premultiplyAlpha: 'none'`.
   */
  writeTexture(texture: TextureHandle, data: TextureData, level?: number): void;
  /** Multiplies the colour of level 0 by its alpha, in linear light. It comes before `beginFrame`. */
  premultiplyAlpha(texture: TextureHandle): void;
  /** Fills each smaller level from the one above, in linear light. Legal between passes too. */
  generateMipmaps(texture: TextureHandle): void;
  /** The top-down bytes of an `rgba8unorm` texture after all ended frames. Rejects with `DEVICE_LOST` if need be. */
  readTexture(texture: TextureHandle): Promise<Uint8Array>;

  /** Sets the size of the canvas's buffer, in pixels, each at least 1. False if the browser gave a smaller one. */
  resizeSurface(width: number, height: number): boolean;

  /** @param timed Whether to measure how long the GPU takes over this frame. */
  beginFrame(timed: boolean): void;
  /**
   * Starts with the viewport covering the target and with no pipeline, group, geometry or instance buffer set.
   * @param target Null for the canvas, which has no depth and stores what the shader returns unconverted.
   * @param flags A sum of {@link PassFlags}.
   * @param clearColor Linear RGBA.
   */
  beginPass(target: RenderTargetHandle | null, flags: number, clearColor: Float32Array): void;
  /** Whole pixels that may overhang the target by up to its size. Nothing is drawn outside them. Set all else after it. */
  setViewport(x: number, y: number, width: number, height: number): void;
  /** Groups, geometry and the instance buffer stay set across a change of pipeline. */
  setPipeline(pipeline: PipelineHandle): void;
  setBindGroup(index: number, group: BindGroupHandle): void;
  setGeometry(geometry: GeometryHandle): void;
  /** A vertex buffer of one `u32` for each instance. */
  setInstanceBuffer(buffer: BufferHandle): void;
  /**
   * Draws `count` indices from `first` (vertices, if the geometry has no indices) once for each of `instanceCount`
   * entries of the instance buffer, starting at entry `firstInstance`.
   */
  draw(first: number, count: number, firstInstance: number, instanceCount: number): void;
  endPass(): void;
  endFrame(): void;

  /** Seconds that the GPU spent on the latest timed frame whose result has arrived; NaN with none, or if disjoint. */
  readonly gpuFrameTime: number;
  /** Resolves when the GPU has finished all ended frames, or is lost. */
  finish(): Promise<void>;
  /** Frees what the device made for its own use, and leaves the canvas fit for a new device. Repeatable. */
  dispose(): void;
}
