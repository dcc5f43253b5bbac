// What the opaque handles hold on WebGL2.
import type {
  BindGroupHandle,
  BufferHandle,
  GeometryHandle,
  PipelineHandle,
  RenderTargetHandle,
  SamplerHandle,
  TextureFormat,
  TextureHandle,
} from '@tickwork/render/internal';

export interface GlBuffer extends BufferHandle {
  /** A texture, for a table. */
  readonly native: WebGLBuffer | WebGLTexture;
  /** The width of a table's texture; 0 for a real buffer. */
  readonly tableWidth: number;
  /** Whether a vertex array may be pointing at it for instance numbers. */
  feedsInstances: boolean;
}

export interface GlTexture extends TextureHandle {
  /** A renderbuffer, if multisampled. */
  readonly native: WebGLTexture | WebGLRenderbuffer;
  readonly label: string;
  readonly width: number;
  readonly height: number;
  readonly format: TextureFormat;
  readonly mipLevels: number;
  readonly samples: number;
  /** WebGL starts depth at 1 and WebGPU at 0, so a depth texture's first pass always clears it. */
  depthCleared: boolean;
}

export interface GlSampler extends SamplerHandle {
  readonly native: WebGLSampler;
}

export interface GlBindGroup extends BindGroupHandle {
  /** The buffer, texture or sampler at each binding number. */
  readonly natives: readonly object[];
}

export interface GlGeometry extends GeometryHandle {
  readonly native: WebGLVertexArrayObject;
  /** Bytes in one index; 0 without indices. */
  readonly indexBytes: number;
  /** Where the vertex array's instance attribute points now. */
  instanceBuffer: GlBuffer | null;
  firstInstance: number;
}

export interface GlRenderTarget extends RenderTargetHandle {
  readonly native: WebGLFramebuffer;
  readonly resolveFramebuffer: WebGLFramebuffer | null;
  readonly color: GlTexture | null;
  readonly depth: GlTexture | null;
}

export interface BindingPoint {
  readonly group: number;
  readonly binding: number;
}

/** A linked shader, shared by the pipelines that have its text. */
export interface GlProgram {
  readonly native: WebGLProgram;
  /** What each uniform block slot reads. */
  readonly blocks: readonly BindingPoint[];
  /** What each texture unit reads. */
  readonly units: readonly (BindingPoint & { readonly sampler: BindingPoint | null })[];
  clipLocation: WebGLUniformLocation | null;
  /** The `yOrigin` that the clip uniform has now, from which its other parts follow. */
  clipOrigin: number;
}

export type BlendFactors = readonly [GLenum, GLenum, GLenum, GLenum];

export interface GlPipeline extends PipelineHandle {
  readonly program: GlProgram;
  readonly mode: GLenum;
  readonly readsGeometry: boolean;
  readonly instanced: boolean;
  /** 0 for none. */
  readonly cullFace: GLenum;
  readonly counterClockwise: boolean;
  readonly blend: BlendFactors | null;
  /** 0 for no depth test. */
  readonly depthCompare: GLenum;
  readonly depthWrite: boolean;
}
