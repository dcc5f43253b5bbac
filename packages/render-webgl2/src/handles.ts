// What the opaque handles hold on WebGL2.
import type {
  Attachment,
  BindGroupHandle,
  BufferHandle,
  GeometryHandle,
  PipelineHandle,
  RenderTargetHandle,
  SamplerHandle,
  TexelLayout,
  TextureHandle,
} from '@tickwork/render/internal';

export interface GlBuffer extends BufferHandle {
  /** A texture, for a table. */
  readonly native: WebGLBuffer | WebGLTexture;
  /** The width of a table's texture; 0 for a real buffer. */
  readonly tableWidth: number;
  /** A table's, so that it can be copied into as a texture is. */
  readonly attachment?: GLenum;
  /** Whether a vertex array may be pointing at it for instance numbers. */
  feedsInstances: boolean;
}

export interface GlTexture extends TextureHandle {
  /** A renderbuffer, if multisampled. */
  readonly native: WebGLTexture | WebGLRenderbuffer;
  /** `TEXTURE_2D` or `TEXTURE_2D_ARRAY`. */
  readonly target: GLenum;
  /** Null for depth and compressed formats. */
  readonly texel: TexelLayout | null;
  /** The attachment point for its format; for a colour, the first. */
  readonly attachment: GLenum;
  /** WebGL starts depth at 1 and WebGPU at 0, so the first pass always clears it. These images have had theirs. */
  readonly clearedDepths: Set<number> | null;
}

export interface GlSampler extends SamplerHandle {
  readonly native: WebGLSampler;
}

export interface GlBindGroup extends BindGroupHandle {
  /** The buffer, texture or sampler at each binding number. */
  readonly natives: readonly object[];
  /** What each texture is bound as. */
  readonly targets: readonly GLenum[];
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
  /** For each colour. */
  readonly resolveFramebuffers: readonly (WebGLFramebuffer | undefined)[];
  readonly colors: readonly GlTexture[];
  readonly depth: Attachment | null;
  readonly width: number;
  readonly height: number;
  /** A bit for each colour that draws reach now. */
  drawnColors: number;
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

/** The four factors of `blendFuncSeparate`, then the two modes of `blendEquationSeparate`. */
export type GlBlend = readonly GLenum[];

export interface GlColorState {
  readonly blend: GlBlend | null;
  readonly writeMask: number;
}

export interface GlStencil {
  /** For the front, then the back: the comparison and the three operations of `stencilOp`. */
  readonly faces: readonly (readonly GLenum[])[];
  readonly readMask: number;
  readonly writeMask: number;
}

export interface GlPipeline extends PipelineHandle {
  readonly program: GlProgram;
  readonly mode: GLenum;
  readonly readsGeometry: boolean;
  readonly instanced: boolean;
  /** 0 for none. */
  readonly cullFace: GLenum;
  readonly counterClockwise: boolean;
  /** One for each colour target, or just one if all that are written agree. */
  readonly colors: readonly GlColorState[];
  /** A bit for each colour target that is written. */
  readonly drawnColors: number;
  /** 0 for no depth test. */
  readonly depthCompare: GLenum;
  readonly depthWrite: boolean;
  readonly depthBias: { constant: number; slope: number } | null;
  readonly stencil: GlStencil | null;
}
