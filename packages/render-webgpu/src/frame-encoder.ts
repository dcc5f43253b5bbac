import { TickworkError } from '@tickwork/core';
import { type MemoryDescriptor, PassFlags, type RepeatedDraws, type TextureCopy } from '@tickwork/render/internal';
import { FrameTimer } from './frame-timer.js';
import type { GpuBindGroup, GpuBuffer, GpuGeometry, GpuPipeline, GpuRenderTarget, GpuTexture } from './handles.js';
import { MipmapGenerator } from './mipmaps.js';
import { Premultiplier } from './premultiplier.js';
import { createColorAttachment, locate } from './textures.js';

/** What `RepeatedDraws.bundle` holds. */
interface Bundle {
  readonly target: GpuRenderTarget;
  readonly natives: GPURenderBundle[];
}

function readColor(out: GPUColorDict, colors: Float32Array, at: number): GPUColorDict {
  const isGiven = at < colors.length;
  out.r = isGiven ? colors[at] : 0;
  out.g = isGiven ? colors[at + 1] : 0;
  out.b = isGiven ? colors[at + 2] : 0;
  out.a = isGiven ? colors[at + 3] : 0;
  return out;
}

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
  readonly #blendConstant = { r: 0.5, g: 0.5, b: 0.5, a: 0.5 };
  readonly #surfaceColors = [createColorAttachment()];
  readonly #surfacePass: GPURenderPassDescriptor = { label: 'canvas', colorAttachments: this.#surfaceColors };
  readonly #computePassDescriptor: GPUComputePassDescriptor = {};
  readonly #submission: GPUCommandBuffer[] = [];
  readonly #copies = new WeakMap<TextureCopy, Parameters<GPUCommandEncoder['copyTextureToTexture']>>();

  #canTime: boolean;
  #timer: FrameTimer | null = null;
  /** The timer, in a frame that is being measured. */
  #runningTimer: FrameTimer | null = null;
  #passCount = 0;
  #encoder: GPUCommandEncoder | null = null;

  #pass: GPURenderPassEncoder | null = null;
  #computePass: GPUComputePassEncoder | null = null;
  /** Where draws go: the pass, or a bundle that is being made. */
  #draws: GPURenderPassEncoder | GPURenderBundleEncoder | null = null;
  #target: GpuRenderTarget | null = null;
  #depthResolve: GpuRenderTarget['depthResolve'] = null;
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
    this.#passCount = 0;
    this.#pass = this.#draws = this.#computePass = null;
    this.#encoder = device.createCommandEncoder();
  }

  beginPass(target: GpuRenderTarget | null, flags: number, clearColors: Float32Array): void {
    const descriptor = target ? target.pass : this.#surfacePass;
    const colors = target ? target.colors : this.#surfaceColors;
    if (target) {
      this.#targetWidth = target.width;
      this.#targetHeight = target.height;
    } else {
      if (!this.#surface) throw new TickworkError('NO_CANVAS', 'beginPass: there is no canvas. Draw into a target.');
      const texture = this.#surface.getCurrentTexture();
      colors[0].view = texture.createView();
      this.#targetWidth = texture.width;
      this.#targetHeight = texture.height;
    }

    for (let index = 0; index < colors.length; index++) {
      const color = colors[index];
      readColor(color.clearValue as GPUColorDict, clearColors, index * 4);
      color.loadOp = flags & PassFlags.clearColor ? 'clear' : 'load';
      color.resolveTarget = flags & PassFlags.resolve ? target?.resolves[index] : undefined;
    }
    const depth = descriptor.depthStencilAttachment;
    if (depth) depth.depthLoadOp = flags & PassFlags.clearDepth ? 'clear' : 'load';
    if (depth?.stencilStoreOp) depth.stencilLoadOp = flags & PassFlags.clearStencil ? 'clear' : 'load';
    this.#countPass(descriptor);
    this.#target = target;
    this.#depthResolve = flags & PassFlags.resolve ? (target?.depthResolve ?? null) : null;
    this.#pass = this.#draws = this.#encoder?.beginRenderPass(descriptor) ?? null;
  }

  beginComputePass(): void {
    this.#countPass(this.#computePassDescriptor);
    this.#computePass = this.#encoder?.beginComputePass(this.#computePassDescriptor) ?? null;
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    // WebGL clamps an oversized viewport; here it would void the frame.
    this.#pass?.setViewport(x, y, clamp(width, this.#maxViewportSize), clamp(height, this.#maxViewportSize), 0, 1);
    this.setScissor(x, y, width, height);
  }

  setScissor(x: number, y: number, width: number, height: number): void {
    const left = clamp(x, this.#targetWidth);
    const top = clamp(y, this.#targetHeight);
    const right = clamp(x + width, this.#targetWidth);
    const bottom = clamp(y + height, this.#targetHeight);
    this.#pass?.setScissorRect(left, top, right - left, bottom - top);
    this.#forgetState();
  }

  setStencilReference(reference: number): void {
    this.#pass?.setStencilReference(reference);
  }

  setBlendConstant(color: Float32Array): void {
    this.#pass?.setBlendConstant(readColor(this.#blendConstant, color, 0));
  }

  setPipeline(pipeline: GpuPipeline): void {
    if (pipeline === this.#pipeline) return;
    this.#pipeline = pipeline;
    if (!pipeline.native) return;
    this.#draws?.setPipeline(pipeline.native as GPURenderPipeline);
    this.#computePass?.setPipeline(pipeline.native as GPUComputePipeline);
  }

  setBindGroup(index: number, group: GpuBindGroup): void {
    if (group === this.#groups[index]) return;
    this.#groups[index] = group;
    this.#draws?.setBindGroup(index, group.native);
    this.#computePass?.setBindGroup(index, group.native);
  }

  setGeometry(geometry: GpuGeometry): void {
    if (geometry === this.#geometry) return;
    this.#geometry = geometry;
    const { vertexBuffers, indices } = geometry;
    for (let stream = 0; stream < vertexBuffers.length; stream++) {
      this.#draws?.setVertexBuffer(stream + 1, vertexBuffers[stream]);
    }
    if (indices) this.#draws?.setIndexBuffer(indices.buffer, indices.format);
  }

  setInstanceBuffer(buffer: GpuBuffer): void {
    if (buffer === this.#instanceBuffer) return;
    this.#instanceBuffer = buffer;
    this.#draws?.setVertexBuffer(0, buffer.native);
  }

  draw(first: number, count: number, firstInstance: number, instanceCount: number): void {
    const pipeline = this.#pipeline;
    if (!pipeline?.native || count === 0 || instanceCount === 0) return;
    if (pipeline.readsGeometry && this.#geometry?.indices)
      this.#draws?.drawIndexed(count, instanceCount, first, 0, firstInstance);
    else this.#draws?.draw(count, instanceCount, first, firstInstance);
  }

  drawIndirect({ native }: GpuBuffer, byteOffset: number): void {
    const pipeline = this.#pipeline;
    if (!pipeline?.native) return;
    if (pipeline.readsGeometry && this.#geometry?.indices) this.#draws?.drawIndexedIndirect(native, byteOffset);
    else this.#draws?.drawIndirect(native, byteOffset);
  }

  drawRepeated(draws: RepeatedDraws): void {
    const pass = this.#pass;
    const target = this.#target;
    if (!pass || !target) {
      draws.replay(this);
      return;
    }
    if ((draws.bundle as Bundle | null)?.target !== target) {
      const encoder = this.#device.createRenderBundleEncoder(target.layout);
      this.#draws = encoder;
      this.#forgetState();
      draws.replay(this);
      this.#draws = pass;
      draws.bundle = { target, natives: [encoder.finish()] } satisfies Bundle;
    }
    pass.executeBundles((draws.bundle as Bundle).natives);
    this.#forgetState();
  }

  dispatch(x: number, y: number, z: number): void {
    this.#computePass?.dispatchWorkgroups(x, y, z);
  }

  dispatchIndirect({ native }: GpuBuffer, byteOffset: number): void {
    this.#computePass?.dispatchWorkgroupsIndirect(native, byteOffset);
  }

  endPass(): void {
    (this.#pass ?? this.#computePass)?.end();
    const resolve = this.#depthResolve;
    this.#pass = this.#draws = this.#computePass = this.#depthResolve = null;
    if (resolve === null || this.#encoder === null) return;
    const pass = this.#encoder.beginRenderPass(resolve.pass);
    pass.setPipeline(resolve.pipeline);
    pass.setBindGroup(0, resolve.source);
    pass.draw(3);
    pass.end();
  }

  copyBuffer(source: GpuBuffer, from: number, destination: GpuBuffer, to: number, byteLength: number): void {
    this.#encoder?.copyBufferToBuffer(source.native, from, destination.native, to, byteLength);
  }

  copyTexture(copy: TextureCopy): void {
    let native = this.#copies.get(copy);
    if (!native) {
      const { source, from, destination, to, width, height } = copy;
      native = [locate(source as GpuTexture, from), locate(destination as GpuTexture, to), { width, height }];
      this.#copies.set(copy, native);
    }
    this.#encoder?.copyTextureToTexture(native[0], native[1], native[2]);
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
  }

  /** Returns what `create` does, and tells the renderer later if that raised an error of the kind `filter`. */
  protected abstract allocate<Descriptor extends MemoryDescriptor, Made>(
    filter: GPUErrorFilter,
    descriptor: Descriptor,
    create: (device: GPUDevice, descriptor: Descriptor) => Made,
  ): Made;

  /** No later frame is measured. */
  protected disposeTimer(): void {
    this.#canTime = false;
    this.#timer?.dispose();
    this.#timer = null;
  }

  #createTimer(): FrameTimer {
    // A timer without memory would void every frame that it measures.
    const leaveOut = (): void => this.disposeTimer();
    return this.allocate('out-of-memory', { label: 'frame timer', leaveOut }, (device) => new FrameTimer(device));
  }

  #countPass(descriptor: GPURenderPassDescriptor | GPUComputePassDescriptor): void {
    descriptor.timestampWrites = this.#runningTimer?.getTimestampWrites(this.#passCount === 0);
    this.#passCount++;
    this.#forgetState();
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
