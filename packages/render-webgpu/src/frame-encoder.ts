import { log, TickworkError } from '@tickwork/core';
import { type MemoryDescriptor, PassFlags } from '@tickwork/render/internal';
import type { BundledPass } from './bundles/bundled-pass.js';
import type { ComputeCuller } from './culling/compute-culler.js';
import { FrameTimer } from './frame-timer.js';
import type { GpuBindGroup, GpuBuffer, GpuGeometry, GpuPipeline, GpuRenderTarget, GpuTexture } from './handles.js';
import { MipmapGenerator } from './mipmaps.js';
import { Premultiplier } from './premultiplier.js';

/** Frames with fewer draws gain too little from render bundles to fetch their code. */
const FEWEST_DRAWS_TO_BUNDLE = 256;

function clamp(value: number, limit: number): number {
  return Math.min(Math.max(value, 0), limit);
}

/** The half of the Device that records a frame: one command buffer, submitted by `endFrame`. */
export abstract class FrameEncoder {
  readonly #device: GPUDevice;
  readonly #surface: GPUCanvasContext | null;
  readonly #maxViewportSize: number;
  readonly #mipmaps: MipmapGenerator;
  #premultiplier: Premultiplier | null = null;

  // Rewritten in place, so that a frame makes no descriptor.
  readonly #clearValue = { r: 0.5, g: 0.5, b: 0.5, a: 0.5 };
  readonly #surfaceColor = { loadOp: 'load', storeOp: 'store' } as GPURenderPassColorAttachment;
  readonly #surfacePass: GPURenderPassDescriptor = { label: 'canvas', colorAttachments: [this.#surfaceColor] };
  readonly #submission: GPUCommandBuffer[] = [];

  protected culler: ComputeCuller | null = null;
  #bundler: BundledPass | null = null;
  #wantsBundler = false;
  #drawCount = 0;
  #canTime: boolean;
  #timer: FrameTimer | null = null;
  /** The timer, in a frame that is being measured. */
  #runningTimer: FrameTimer | null = null;
  #passCount = 0;
  #encoder: GPUCommandEncoder | null = null;

  #pass: GPURenderPassEncoder | BundledPass | null = null;
  #targetWidth = 0;
  #targetHeight = 0;
  #pipeline: GpuPipeline | null = null;
  #geometry: GpuGeometry | null = null;
  #instanceBuffer: GpuBuffer | null = null;
  readonly #groups: (GpuBindGroup | null)[] = [];

  constructor(device: GPUDevice, surface: GPUCanvasContext | null) {
    this.#device = device;
    this.#surface = surface;
    this.#maxViewportSize = device.limits.maxTextureDimension2D;
    this.#mipmaps = new MipmapGenerator(device);
    this.#canTime = device.features.has('timestamp-query');
  }

  get gpuFrameTime(): number {
    return this.#timer ? this.#timer.seconds : Number.NaN;
  }

  premultiplyAlpha(texture: GpuTexture): void {
    const encoder = this.#device.createCommandEncoder();
    this.#premultiplier ??= new Premultiplier(this.#device);
    this.#premultiplier.encode(encoder, texture);
    this.#submit(encoder);
  }

  generateMipmaps(texture: GpuTexture): void {
    const encoder = this.#encoder ?? this.#device.createCommandEncoder();
    this.#mipmaps.encode(encoder, texture);
    if (!this.#encoder) this.#submit(encoder);
  }

  beginFrame(timed: boolean): void {
    const device = this.#device;
    if (timed && this.#canTime) this.#timer ??= this.#createTimer();
    this.#runningTimer = timed && this.#timer?.ready ? this.#timer : null;
    this.#passCount = this.#drawCount = 0;
    this.#encoder = device.createCommandEncoder();
    if (this.culler?.encode(this.#encoder, this.#runningTimer?.getTimestampWrites(true))) this.#passCount++;
  }

  beginPass(target: GpuRenderTarget | null, flags: number, clearColor: Float32Array): void {
    const descriptor = target ? target.pass : this.#surfacePass;
    const color = target ? target.color : this.#surfaceColor;
    if (target) {
      color.resolveTarget = flags & PassFlags.resolve ? target.resolve : undefined;
      this.#targetWidth = target.width;
      this.#targetHeight = target.height;
    } else {
      if (!this.#surface) throw new TickworkError('NO_CANVAS', 'beginPass: there is no canvas. Draw into a target.');
      const texture = this.#surface.getCurrentTexture();
      color.view = texture.createView();
      this.#targetWidth = texture.width;
      this.#targetHeight = texture.height;
    }

    const clearValue = this.#clearValue;
    clearValue.r = clearColor[0];
    clearValue.g = clearColor[1];
    clearValue.b = clearColor[2];
    clearValue.a = clearColor[3];
    color.clearValue = clearValue;
    color.loadOp = flags & PassFlags.clearColor ? 'clear' : 'load';
    const depth = descriptor.depthStencilAttachment;
    if (depth) depth.depthLoadOp = flags & PassFlags.clearDepth ? 'clear' : 'load';
    descriptor.timestampWrites = this.#runningTimer?.getTimestampWrites(this.#passCount === 0);

    this.#passCount++;
    const pass = this.#encoder?.beginRenderPass(descriptor) ?? null;
    this.#pass = (pass && target && this.#bundler?.wrap(pass, target.layout)) ?? pass;
    this.#forgetState();
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    const left = clamp(x, this.#targetWidth);
    const top = clamp(y, this.#targetHeight);
    const right = clamp(x + width, this.#targetWidth);
    const bottom = clamp(y + height, this.#targetHeight);
    // WebGL clamps an oversized viewport; here it would void the frame.
    this.#pass?.setViewport(x, y, clamp(width, this.#maxViewportSize), clamp(height, this.#maxViewportSize), 0, 1);
    this.#pass?.setScissorRect(left, top, right - left, bottom - top);
    this.#forgetState();
  }

  setPipeline(pipeline: GpuPipeline): void {
    if (pipeline === this.#pipeline) return;
    this.#pipeline = pipeline;
    if (pipeline.native) this.#pass?.setPipeline(pipeline.native);
  }

  setBindGroup(index: number, group: GpuBindGroup): void {
    if (group === this.#groups[index]) return;
    this.#groups[index] = group;
    this.#pass?.setBindGroup(index, group.native);
  }

  setGeometry(geometry: GpuGeometry): void {
    if (geometry === this.#geometry) return;
    this.#geometry = geometry;
    const { vertexBuffers, indices } = geometry;
    for (let stream = 0; stream < vertexBuffers.length; stream++) {
      this.#pass?.setVertexBuffer(stream + 1, vertexBuffers[stream]);
    }
    if (indices) this.#pass?.setIndexBuffer(indices.buffer, indices.format);
  }

  setInstanceBuffer(buffer: GpuBuffer): void {
    if (buffer === this.#instanceBuffer) return;
    this.#instanceBuffer = buffer;
    this.#pass?.setVertexBuffer(0, buffer.native);
  }

  draw(first: number, count: number, firstInstance: number, instanceCount: number): void {
    const pipeline = this.#pipeline;
    if (!pipeline?.native || count === 0 || instanceCount === 0) return;
    this.#drawCount++;
    const isIndexed = pipeline.readsGeometry && this.#geometry?.indices;
    const drawArguments = this.#instanceBuffer?.drawArguments;
    // Such a buffer serves one draw, so that a later one without instances is not taken for it.
    if (drawArguments) this.#instanceBuffer = null;
    if (drawArguments) this.#pass?.[isIndexed ? 'drawIndexedIndirect' : 'drawIndirect'](drawArguments, 0);
    else if (isIndexed) this.#pass?.drawIndexed(count, instanceCount, first, 0, firstInstance);
    else this.#pass?.draw(count, instanceCount, first, firstInstance);
  }

  endPass(): void {
    this.#pass?.end();
    this.#pass = null;
  }

  endFrame(): void {
    const encoder = this.#encoder;
    if (!encoder) return;
    // A frame that threw may have left one open.
    this.endPass();
    this.#encoder = null;
    const timer = this.#passCount > 0 ? this.#runningTimer : null;
    timer?.resolve(encoder);
    this.#submit(encoder);
    timer?.read();
    this.#bundler?.endFrame();
    if (this.#drawCount >= FEWEST_DRAWS_TO_BUNDLE && !this.#wantsBundler) this.#loadBundler();
  }

  /** Returns what `create` does, and tells the renderer later if that raised an error of the kind `filter`. */
  protected abstract allocate<Descriptor extends MemoryDescriptor, Made>(
    filter: GPUErrorFilter,
    descriptor: Descriptor,
    create: (device: GPUDevice, descriptor: Descriptor) => Made,
  ): Made;

  #createTimer(): FrameTimer {
    // A timer without memory would void every frame that it measures.
    const leaveOut = (): void => {
      this.#canTime = false;
      this.#timer = null;
    };
    return this.allocate('out-of-memory', { label: 'frame timer', leaveOut }, (device) => new FrameTimer(device));
  }

  #loadBundler(): void {
    this.#wantsBundler = true;
    import('./bundles/bundled-pass.js').then(
      ({ BundledPass }) => {
        this.#bundler = new BundledPass(this.#device);
      },
      (error) => log.warn('Frames with many draws are slow: their code did not load.', error),
    );
  }

  #forgetState(): void {
    this.#pipeline = this.#geometry = this.#instanceBuffer = null;
    this.#groups.fill(null);
  }

  #submit(encoder: GPUCommandEncoder): void {
    this.#submission[0] = encoder.finish();
    this.#device.queue.submit(this.#submission);
  }
}
