// The whole contract between the renderer and a GPU. It knows nothing of scenes, lights or materials.
//
// WebGPU's conventions hold on every backend: clip Y points up and clip Z runs from 0 to 1; viewports, fragment
// positions and texture rows start at the top left; a triangle that looks counter-clockwise is counter-clockwise.
// Descriptors appear only at creation. The calls of a frame are in commands.ts.
import type { Commands, RepeatedDraws } from './commands.js';
import type {
  BindGroupDescriptor,
  BufferData,
  BufferDescriptor,
  ComputePipelineDescriptor,
  GeometryDescriptor,
  MemoryDescriptor,
  PipelineDescriptor,
  RenderTargetDescriptor,
  SamplerDescriptor,
  TextureData,
  TextureDescriptor,
  TextureRegion,
} from './descriptors.js';
import type { CompressedFormat, Texels } from './formats.js';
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

/**
 * What not every GPU can do.
 * - `compute`: compute pipelines and indirect draws.
 * - `float32-targets`: to draw into, copy and read back 32-bit floats.
 * - `float32-blend`: to blend into them.
 * - `independent-blend`: a blend state and write mask for each colour target.
 * - `depth32float-stencil8`: that format.
 */
export type Ability = 'compute' | 'float32-targets' | 'float32-blend' | 'independent-blend' | 'depth32float-stencil8';

/** Is told of each upload before it is made. */
export interface UploadObserver {
  /** Returns false if the buffer holds this already, and then the write is left out. */
  noteBuffer(buffer: BufferHandle, byteOffset: number, data: BufferData, first: number, count: number): boolean;
  noteTexture(): void;
}

export interface DeviceLimits {
  readonly maxTextureSize: number;
  /** The most `vec4f` rows that one table can have. */
  readonly maxTableRows: number;
  /** The highest vertex that an index can name. */
  readonly maxIndex: number;
  /** Whether 16-bit floats can be drawn into. */
  readonly halfFloatTargets: boolean;
  /** Those that can be sampled, each also as its `-srgb` twin if it has one. */
  readonly compressedFormats: readonly CompressedFormat[];
  /** Whether an image in ASTC or ETC2 may end within a block. */
  readonly partialBlocks?: boolean;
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
  uploads?: UploadObserver;
  /** Aborts the wait for a device. */
  signal: AbortSignal;
}

/** Gets a device, or rejects with a TickworkError that says why there is none. Called again after a loss. */
export type DeviceFactory = (options: DeviceOptions) => Promise<Device>;

export interface Device extends Commands {
  readonly limits: DeviceLimits;
  /** True as soon as the platform tells, which may be before `onLost`, and after disposal. */
  readonly isLost: boolean;

  /** Ask this, and never which backend it is. What needs an ability that is missing throws `GPU_UNSUPPORTED`. */
  supports(ability: Ability): boolean;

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
  /** Needs `compute`. Rejects as {@link createPipelineAsync} does. */
  createComputePipeline(descriptor: ComputePipelineDescriptor): Promise<PipelineHandle>;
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
   * Fills a region (by default level 0) from data of the format's own type, or from an image of the region's size, in
   * sRGB and with no premultiplication or flip. WebGL2 cannot tell whether an ImageBitmap is premultiplied, so the
   * backends agree only on one made with `premultiplyAlpha: 'none'`.
   */
  writeTexture(texture: TextureHandle, data: TextureData, region?: TextureRegion): void;
  /** Multiplies the colour of level 0 by its alpha, in linear light. It comes before `beginFrame`. */
  premultiplyAlpha(texture: TextureHandle): void;
  /**
   * The top-down texels of a region after all ended frames, with as many channels as the format, which is a colour that
   * can be drawn into. Rejects with `DEVICE_LOST` or `OUT_OF_MEMORY` if need be.
   */
  readTexture(texture: TextureHandle, region?: TextureRegion): Promise<Texels>;
  /** Bytes of a buffer after all ended frames, under the rules of `copyBuffer`. Rejects as {@link readTexture} does. */
  readBuffer(buffer: BufferHandle, byteOffset: number, byteLength: number): Promise<ArrayBuffer>;

  /** Sets the size of the canvas's buffer, in pixels, each at least 1. False if the browser gave a smaller one. */
  resizeSurface(width: number, height: number): boolean;

  /** @param timed Whether to measure how long the GPU takes over this frame. */
  beginFrame(timed: boolean): void;
  /** Present where draws that repeat can be sent more cheaply than one by one. Nothing is set before or after it. */
  drawRepeated?(draws: RepeatedDraws): void;
  endFrame(): void;

  /** Seconds that the GPU spent on the latest timed frame whose result has arrived; NaN with none, or if disjoint. */
  readonly gpuFrameTime: number;
  /** Resolves when the GPU has finished all ended frames, or is lost. */
  finish(): Promise<void>;
  /** Frees what the device made for its own use, and leaves the canvas fit for a new device. Repeatable. */
  dispose(): void;
}
