// GPU objects as the renderer sees them: opaque. Each backend extends these with its own fields.
import type { BufferDescriptor, TextureDescriptor } from './descriptors.js';

export interface BufferHandle {
  readonly kind: 'buffer';
  readonly descriptor: Readonly<BufferDescriptor>;
  /** Without the ability `compute` a table is an image, with this many of its rows in each line of texels. */
  readonly tableWidth?: number;
}

export interface TextureHandle {
  readonly kind: 'texture';
  readonly descriptor: Readonly<TextureDescriptor>;
}

export interface SamplerHandle {
  readonly kind: 'sampler';
}

export interface BindGroupHandle {
  readonly kind: 'bindGroup';
}

export interface GeometryHandle {
  readonly kind: 'geometry';
}

export interface RenderTargetHandle {
  readonly kind: 'renderTarget';
}

export interface PipelineHandle {
  readonly kind: 'pipeline';
  /** Whether it is a compute pipeline that is not idempotent. */
  readonly advancesState?: boolean;
}

export type Handle =
  BufferHandle | TextureHandle | SamplerHandle | BindGroupHandle | GeometryHandle | RenderTargetHandle | PipelineHandle;
