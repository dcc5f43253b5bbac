// What the opaque handles hold on WebGPU.
import type {
  BindGroupHandle,
  BufferHandle,
  GeometryHandle,
  PipelineHandle,
  RenderTargetHandle,
  SamplerHandle,
  TextureHandle,
} from '@tickwork/render/internal';

export interface GpuBuffer extends BufferHandle {
  readonly native: GPUBuffer;
  readonly binding: GPUBufferBinding;
}

export interface GpuTexture extends TextureHandle {
  readonly native: GPUTexture;
  readonly binding: GPUTextureView;
  /** One for each smaller level. Kept, because a render target's mipmaps are made again every frame. */
  readonly mipmapSteps: { pipeline: GPURenderPipeline; pass: GPURenderPassDescriptor; source: GPUBindGroup }[];
}

export interface GpuSampler extends SamplerHandle {
  readonly binding: GPUSampler;
}

export interface GpuBindGroup extends BindGroupHandle {
  readonly native: GPUBindGroup;
}

export interface GpuGeometry extends GeometryHandle {
  readonly vertexBuffers: readonly GPUBuffer[];
  readonly indices: { buffer: GPUBuffer; format: GPUIndexFormat } | null;
}

/** Its descriptors are rewritten for each pass, so that a frame makes none. */
export interface GpuRenderTarget extends RenderTargetHandle {
  readonly pass: GPURenderPassDescriptor;
  readonly colors: readonly GPURenderPassColorAttachment[];
  readonly resolves: readonly (GPUTextureView | undefined)[];
  readonly depthResolve: { pipeline: GPURenderPipeline; pass: GPURenderPassDescriptor; source: GPUBindGroup } | null;
  readonly layout: GPURenderBundleEncoderDescriptor;
  readonly width: number;
  readonly height: number;
}

export interface GpuPipeline extends PipelineHandle {
  /** Null once it is known to be invalid: setting it would void the whole frame. */
  native: GPURenderPipeline | GPUComputePipeline | null;
  readonly readsGeometry: boolean;
}
