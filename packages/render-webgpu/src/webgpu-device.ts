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
  MemoryDescriptor,
  PipelineDescriptor,
  RenderTargetDescriptor,
  SamplerDescriptor,
  Texels,
  TextureData,
  TextureDescriptor,
  TextureRegion,
} from '@tickwork/render/internal';
import { createBuffer, writeBuffer } from './buffers.js';
import type { Connection } from './connection.js';
import { FrameEncoder } from './frame-encoder.js';
import type {
  GpuBindGroup,
  GpuBuffer,
  GpuGeometry,
  GpuPipeline,
  GpuRenderTarget,
  GpuSampler,
  GpuTexture,
} from './handles.js';
import { PipelineFactory } from './pipelines.js';
import { readBuffer, readTexture } from './read-back.js';
import { createRenderTarget, createSampler, createTexture, listCompressedFormats, writeTexture } from './textures.js';

/** A disposed device leaves alone a canvas that a newer one has taken. */
const surfaceOwners = /* @__PURE__ */ new WeakMap<GPUCanvasContext, object>();

/** The Device on WebGPU. This half owns objects and the device's life; its base class records frames. */
export class WebGPUDevice extends FrameEncoder implements Device {
  readonly limits: DeviceLimits;

  readonly #connection: Connection;
  readonly #device: GPUDevice;
  readonly #queue: GPUQueue;
  readonly #surface: GPUCanvasContext | null;
  readonly #pipelines: PipelineFactory;
  readonly #options: DeviceOptions;
  /** False once lost or disposed. */
  #alive = true;
  #isDisposed = false;

  constructor(connection: Connection, surface: GPUCanvasContext | null, options: DeviceOptions) {
    const { gpu, device } = connection;
    super(device, surface);
    const { maxTextureDimension2D, maxStorageBufferBindingSize, maxBufferSize } = device.limits;
    this.limits = {
      maxTextureSize: maxTextureDimension2D,
      maxTableRows: Math.floor(Math.min(maxStorageBufferBindingSize, maxBufferSize) / 16),
      maxIndex: 2 ** 32 - 2,
      halfFloatTargets: true,
      compressedFormats: listCompressedFormats(device),
    };
    const format = gpu.getPreferredCanvasFormat();
    surface?.configure({ device, format, alphaMode: options.transparent ? 'premultiplied' : 'opaque' });
    if (surface) surfaceOwners.set(surface, this);
    this.#connection = connection;
    this.#device = device;
    this.#queue = device.queue;
    this.#surface = surface;
    this.#options = options;
    this.#pipelines = new PipelineFactory(device, format, this.#connection.verdicts);
    connection.lossListeners.add(this.#onLost);
  }

  get isLost(): boolean {
    return !this.#alive;
  }

  supports(ability: Ability): boolean {
    if (ability === 'float32-blend') return this.#device.features.has('float32-blendable');
    return ability !== 'depth32float-stencil8' || this.#device.features.has(ability);
  }

  createBuffer(descriptor: BufferDescriptor): GpuBuffer {
    const { maxBufferSize } = this.#device.limits;
    const mostRows =
      descriptor.usage === 'table' || descriptor.usage === 'storage'
        ? this.limits.maxTableRows
        : Math.floor(maxBufferSize / 16);
    if (descriptor.byteLength <= mostRows * 16) return this.allocate('out-of-memory', descriptor, createBuffer);
    // A table may be small enough to make but too large to bind. One of this size is refused at once, like any buffer.
    return this.allocate('validation', { ...descriptor, byteLength: maxBufferSize + 1 }, createBuffer);
  }

  createTexture(descriptor: TextureDescriptor): GpuTexture {
    return this.allocate('out-of-memory', descriptor, createTexture);
  }

  createSampler(descriptor: SamplerDescriptor): GpuSampler {
    return createSampler(this.#device, descriptor);
  }

  createBindGroup({ label, layout, resources }: BindGroupDescriptor): GpuBindGroup {
    const entries = resources.map((handle, binding) => ({
      binding,
      resource: (handle as GpuBuffer | GpuTexture | GpuSampler).binding,
    }));
    const native = this.#device.createBindGroup({ label, layout: this.#pipelines.getGroupLayout(layout), entries });
    return { kind: 'bindGroup', native };
  }

  createGeometry({ buffers, indices }: GeometryDescriptor): GpuGeometry {
    return {
      kind: 'geometry',
      vertexBuffers: buffers.map((buffer) => (buffer as GpuBuffer).native),
      indices: indices && { buffer: (indices.buffer as GpuBuffer).native, format: indices.format },
    };
  }

  createRenderTarget(descriptor: RenderTargetDescriptor): GpuRenderTarget {
    return createRenderTarget(this.#device, descriptor);
  }

  createPipeline(descriptor: PipelineDescriptor, onInvalid?: (error: Error) => void): GpuPipeline {
    return this.#pipelines.create(descriptor, onInvalid);
  }

  createPipelineAsync(descriptor: PipelineDescriptor): Promise<GpuPipeline> {
    return this.#failIfLost(this.#pipelines.createAsync(descriptor), `"${descriptor.label}" was compiling`);
  }

  createComputePipeline(descriptor: ComputePipelineDescriptor): Promise<GpuPipeline> {
    return this.#failIfLost(this.#pipelines.createCompute(descriptor), `"${descriptor.label}" was compiling`);
  }

  verify(): Promise<unknown> {
    return Promise.all(this.#connection.verdicts.pending);
  }

  destroy(handle: Handle): void {
    // WebGPU leaves every other kind to the garbage collector.
    if (handle.kind === 'buffer' || handle.kind === 'texture') (handle as GpuBuffer | GpuTexture).native.destroy();
  }

  writeBuffer(buffer: GpuBuffer, byteOffset: number, data: BufferData, first: number, count: number): void {
    if (this.#options.uploads?.noteBuffer(buffer, byteOffset, data, first, count) === false) return;
    writeBuffer(this.#queue, buffer.native, byteOffset, data, first, count);
  }

  writeTexture(texture: GpuTexture, data: TextureData, region?: TextureRegion): void {
    this.#options.uploads?.noteTexture();
    if (this.#alive) writeTexture(this.#queue, texture, data, region);
  }

  readTexture(texture: GpuTexture, region?: TextureRegion): Promise<Texels> {
    const texels = this.#noteFinish(readTexture(this.#device, texture, region));
    return this.#failIfLost(texels, `"${texture.native.label}" was being read`);
  }

  readBuffer(buffer: GpuBuffer, byteOffset: number, byteLength: number): Promise<ArrayBuffer> {
    const bytes = readBuffer(this.#device, buffer, byteOffset, byteLength);
    return this.#failIfLost(bytes, `"${buffer.native.label}" was being read`);
  }

  resizeSurface(width: number, height: number): boolean {
    const canvas = this.#alive && this.#surface?.canvas;
    // Assigning even the same size clears the canvas.
    if (canvas && canvas.width !== width) canvas.width = width;
    if (canvas && canvas.height !== height) canvas.height = height;
    return true;
  }

  override beginPass(target: GpuRenderTarget | null, flags: number, clearColor: Float32Array): void {
    // After a loss the canvas may be another device's. With no pass open, the calls that follow do nothing.
    if (!this.#alive) return;
    super.beginPass(target, flags, clearColor);
    if (target === null) this.#connection.canvasFramesBegun++;
  }

  finish(): Promise<void> {
    return this.#noteFinish(this.#queue.onSubmittedWorkDone().catch(() => {}));
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#alive = false;
    this.disposeTimer();
    if (this.#surface && surfaceOwners.get(this.#surface) === this) {
      surfaceOwners.delete(this.#surface);
      this.#surface.unconfigure();
    }
    this.#connection.lossListeners.delete(this.#onLost);
    this.#connection.leave();
  }

  readonly #onLost = (reason: string): void => {
    this.#alive = false;
    this.#options.onLost(reason);
  };

  /** A lost or disposed device may answer either way, and neither answer is about the work. */
  #failIfLost<Result>(work: Promise<Result>, activity: string): Promise<Result> {
    return work.finally(() => {
      if (!this.#alive) throw new TickworkError('DEVICE_LOST', `The GPU was lost while ${activity}.`);
    });
  }

  /** @param work Resolves only after all that was submitted before it. */
  async #noteFinish<Result>(work: Promise<Result>): Promise<Result> {
    const begun = this.#connection.canvasFramesBegun;
    const result = await work;
    this.#connection.canvasFramesFinished = begun;
    return result;
  }

  protected override allocate<Descriptor extends MemoryDescriptor, Made>(
    filter: GPUErrorFilter,
    descriptor: Descriptor,
    create: (device: GPUDevice, descriptor: Descriptor) => Made,
  ): Made {
    const report = (): unknown => this.#alive && this.#options.onOutOfMemory?.(descriptor);
    return this.#connection.verdicts.watch(filter, () => create(this.#device, descriptor), report);
  }
}
