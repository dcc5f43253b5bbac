// GPU objects as the renderer sees them: opaque. Each backend extends these with its own fields.

export interface BufferHandle {
  readonly kind: 'buffer';
}

export interface TextureHandle {
  readonly kind: 'texture';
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
}

export type Handle =
  BufferHandle | TextureHandle | SamplerHandle | BindGroupHandle | GeometryHandle | RenderTargetHandle | PipelineHandle;
