import { TickworkError } from '@tickwork/core';
import type {
  Ability,
  BindGroupDescriptor,
  BufferData,
  BufferDescriptor,
  ComputePipelineDescriptor,
  Device,
  DeviceLimits,
  DeviceOptions,
  GeometryDescriptor,
  Handle,
  PipelineDescriptor,
  RenderCanvas,
  RenderTargetDescriptor,
  SamplerDescriptor,
  Texels,
  TextureCopy,
  TextureData,
  TextureDescriptor,
  TextureRegion,
} from '@tickwork/render/internal';
import { Allocations } from './allocations.js';
import { createBuffer, writeBuffer } from './buffers.js';
import { Context } from './context.js';
import { FrameEncoder } from './frame-encoder.js';
import { createRenderTarget } from './framebuffers.js';
import { TABLE_WIDTH } from './glsl/index.js';
import type { GlBindGroup, GlBuffer, GlGeometry, GlPipeline, GlRenderTarget, GlSampler, GlTexture } from './handles.js';
import { leaveRoom, vacateContext } from './idle-contexts.js';
import { generateNativeMipmaps, MipmapGenerator } from './mipmaps.js';
import { PipelineFactory } from './pipelines.js';
import type { SharedSurface } from './shared-context.js';
import { createSampler, createTexture, enableCompressedFormats, writeTexture } from './textures.js';
import { copyBuffer, copyTexture, readBuffer, readTexture } from './transfers.js';
import { VertexArrays } from './vertex-arrays.js';

/** The Device on WebGL2. This half owns objects and the device's life; its base class draws frames. */
export class WebGL2Device extends FrameEncoder implements Device {
  readonly limits: DeviceLimits;

  readonly #context: Context;
  readonly #canvas: RenderCanvas;
  readonly #shared: SharedSurface | null;
  readonly #options: DeviceOptions;
  readonly #vertexArrays: VertexArrays;
  readonly #pipelines: PipelineFactory;
  readonly #allocations: Allocations;
  /** Lives only while a texture could need it, so that unloading a model leaves no object behind. */
  #mipmaps: MipmapGenerator | undefined;
  readonly #mipmapped = new Set<Handle>();
  #disposed = false;

  /** @param shared Null if the context is this device's alone. */
  constructor(gl: WebGL2RenderingContext, options: DeviceOptions, shared: SharedSurface | null) {
    const context = new Context(gl);
    const vertexArrays = new VertexArrays(context);
    super(context, vertexArrays, options.canvas !== null, shared);
    this.#shared = shared;
    const maxTextureSize = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
    this.limits = {
      maxTextureSize,
      maxTableRows: TABLE_WIDTH * maxTextureSize,
      maxIndex: gl.getParameter(gl.MAX_ELEMENT_INDEX),
      // Multisampling is optional for float formats, even where they can be drawn into.
      halfFloatTargets:
        context.canDrawHalfFloats && gl.getInternalformatParameter(gl.RENDERBUFFER, gl.RGBA16F, gl.SAMPLES)?.[0] >= 4,
      compressedFormats: enableCompressedFormats(gl),
      partialBlocks: true,
    };
    this.#context = context;
    this.#canvas = gl.canvas;
    this.#options = options;
    this.#vertexArrays = vertexArrays;
    this.#pipelines = new PipelineFactory(context);
    this.#allocations = new Allocations(context, options);
    this.#canvas.addEventListener('webglcontextlost', this.#onContextLost, { once: true });
  }

  get isLost(): boolean {
    return this.#context.lost;
  }

  supports(ability: Ability): boolean {
    return this.#context.supports(ability);
  }

  createBuffer(descriptor: BufferDescriptor): GlBuffer {
    this.forgetPipeline();
    return this.#allocations.watch(createBuffer(this.#context, descriptor), descriptor);
  }

  createTexture(descriptor: TextureDescriptor): GlTexture {
    this.forgetPipeline();
    return this.#allocations.watch(createTexture(this.#context, descriptor), descriptor);
  }

  createSampler(descriptor: SamplerDescriptor): GlSampler {
    return createSampler(this.#context, descriptor);
  }

  createBindGroup({ resources }: BindGroupDescriptor): GlBindGroup {
    return {
      kind: 'bindGroup',
      natives: resources.map((handle) => (handle as GlBuffer | GlTexture | GlSampler).native),
      targets: resources.map((handle) => (handle as GlTexture).target ?? this.#context.gl.TEXTURE_2D),
    };
  }

  createGeometry(descriptor: GeometryDescriptor): GlGeometry {
    return this.#vertexArrays.create(descriptor);
  }

  createRenderTarget(descriptor: RenderTargetDescriptor): GlRenderTarget {
    return createRenderTarget(this.#context, descriptor);
  }

  createPipeline(descriptor: PipelineDescriptor): GlPipeline {
    this.forgetPipeline();
    return this.#pipelines.create(descriptor);
  }

  createPipelineAsync(descriptor: PipelineDescriptor): Promise<GlPipeline> {
    return this.#pipelines.createAsync(descriptor);
  }

  async createComputePipeline({ label }: ComputePipelineDescriptor): Promise<GlPipeline> {
    this.#context.require('compute', label);
    throw new TickworkError('DEVICE_LOST', `The GPU was lost while "${label}" was compiling.`);
  }

  async verify(): Promise<void> {
    this.#allocations.check();
  }

  destroy(handle: Handle): void {
    this.#allocations.unchecked.delete(handle);
    if (handle.kind === 'buffer') this.#vertexArrays.forgetInstances(handle as GlBuffer);
    this.#context.release(handle);
    if (this.#mipmaps && this.#mipmapped.delete(handle) && this.#mipmapped.size === 0) {
      this.#context.release(this.#mipmaps);
      this.#mipmaps = undefined;
    }
  }

  writeBuffer(buffer: GlBuffer, byteOffset: number, data: BufferData, first: number, count: number): void {
    if (this.#options.uploads?.noteBuffer(buffer, byteOffset, data, first, count) === false) return;
    writeBuffer(this.#context, buffer, byteOffset, data, first, count);
  }

  writeTexture(texture: GlTexture, data: TextureData, region?: TextureRegion): void {
    this.#options.uploads?.noteTexture();
    writeTexture(this.#context, texture, data, region);
  }

  copyBuffer(source: GlBuffer, from: number, destination: GlBuffer, to: number, byteLength: number): void {
    copyBuffer(this.#context, source, from, destination, to, byteLength);
  }

  copyTexture(copy: TextureCopy): void {
    copyTexture(this.#context, copy);
  }

  premultiplyAlpha(texture: GlTexture): void {
    this.#mipmapsFor(texture).premultiply(texture);
  }

  generateMipmaps(texture: GlTexture): void {
    if (texture.descriptor.mipLevels === 1 || generateNativeMipmaps(this.#context, texture)) return;
    this.#mipmapsFor(texture).generate(texture);
  }

  #mipmapsFor(texture: GlTexture): MipmapGenerator {
    this.#mipmaps ??= new MipmapGenerator(this.#context);
    this.#mipmapped.add(texture);
    return this.#mipmaps;
  }

  readTexture(texture: GlTexture, region?: TextureRegion): Promise<Texels> {
    return readTexture(this.#context, texture, region);
  }

  readBuffer(buffer: GlBuffer, byteOffset: number, byteLength: number): Promise<ArrayBuffer> {
    return readBuffer(this.#context, buffer, byteOffset, byteLength);
  }

  resizeSurface(width: number, height: number): boolean {
    const { gl } = this.#context;
    const { canvas } = this.#options;
    if (!canvas || this.#context.lost) return true;
    // Assigning even the same size clears the canvas.
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    this.#shared?.fit();
    return this.#context.lost || (gl.drawingBufferWidth >= width && gl.drawingBufferHeight >= height);
  }

  finish(): Promise<void> {
    return this.#context.finish();
  }

  dispose(): void {
    const { gl, lost } = this.#context;
    this.#disposed = true;
    this.#allocations.clear();
    // If the event of a loss is still on its way, the listener stays for it: the canvas is restored only if asked.
    if (!lost) this.#canvas.removeEventListener('webglcontextlost', this.#onContextLost);
    this.#context.dispose();
    leaveRoom(this.#options);
    this.#shared?.close();
    if (lost || this.#shared) return;
    // A page may have few contexts, and waiting for the collector could cost a visible canvas its own.
    if (this.#options.canvas) vacateContext(gl, this.#options);
    else gl.getExtension('WEBGL_lose_context')?.loseContext();
  }

  readonly #onContextLost = (event: Event): void => {
    // A hidden canvas is replaced, so nobody would want its context back.
    if (this.#canvas === this.#options.canvas) event.preventDefault();
    this.#context.retire();
    if (!this.#disposed) this.#options.onLost('The WebGL2 context was lost.');
  };
}
