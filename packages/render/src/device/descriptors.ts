// What a Device is told when an object is made. Names and meanings are WebGPU's wherever WebGPU has one.
import type { ColorFormat, DepthFormat, TextureFormat } from './formats.js';
import type { BufferHandle, SamplerHandle, TextureHandle } from './handles.js';

/**
 * A `table` is read by shaders as `array<vec4f>`: a storage buffer on WebGPU, a float texture on WebGL2.
 * `storage` is a vertex buffer that compute shaders can read and write. With the `compute` ability it also serves as a
 * table, and holds the numbers of indirect draws and dispatches.
 */
export type BufferUsage = 'vertex' | 'index' | 'uniform' | 'table' | 'storage';

/** Of an object that takes memory. */
export interface MemoryDescriptor {
  label: string;
  /** Takes the object out of use if it got no memory. Absent where nothing can be drawn without it. */
  leaveOut?: () => void;
}

export interface BufferDescriptor extends MemoryDescriptor {
  usage: BufferUsage;
  /** Fixed for the buffer's life. The contents start as zeros. */
  byteLength: number;
  /** Promises that it is written only once. */
  readOnly?: boolean;
  /** Says of a table that the GPU writes it too. */
  writtenByGpu?: boolean;
  /** When drawing on demand, a change to so many bytes at its start is no reason for a frame. */
  quietBytes?: number;
}

export type BufferData = Float32Array | Uint32Array | Int32Array | Uint16Array | Int16Array | Uint8Array | Int8Array;

export interface TextureDescriptor extends MemoryDescriptor {
  width: number;
  height: number;
  format: TextureFormat;
  mipLevels: number;
  /** Makes an array texture, even with one layer. It has one sample, and its levels are not generated. */
  layers?: number;
  /** A texture of 4 samples can only be drawn into and resolved; one of 1 can be sampled too. */
  samples: 1 | 4;
}

/** Tightly packed rows of pixels or blocks from the top down (half floats as their bits), or an image. */
export type TextureData = BufferData | Uint8ClampedArray | TexImageSource;

/** A texel of one level and layer, counted from the top left. What is absent is 0. */
export interface TextureOrigin {
  readonly level?: number;
  readonly layer?: number;
  readonly x?: number;
  readonly y?: number;
}

/** A rectangle of texels. Without a size it reaches to the level's edges. */
export interface TextureRegion extends TextureOrigin {
  readonly width?: number;
  readonly height?: number;
}

/**
 * A copy between two uncompressed images of one format and one sample. Depth is copied only whole. A command list tells
 * copies apart by identity, so make one once and never change it.
 */
export interface TextureCopy {
  readonly source: TextureHandle;
  readonly from?: TextureOrigin;
  /** Or a table that has a `tableWidth`, from `rgba32float`. */
  readonly destination: TextureHandle | BufferHandle;
  readonly to?: TextureOrigin;
  readonly width: number;
  readonly height: number;
}

/** A region with nothing left out. */
export function completeRegion(texture: TextureDescriptor, region: TextureRegion = {}): Required<TextureRegion> {
  const { level = 0, layer = 0, x = 0, y = 0 } = region;
  const { width = (texture.width >> level || 1) - x, height = (texture.height >> level || 1) - y } = region;
  return { level, layer, x, y, width, height };
}

export type Filter = 'nearest' | 'linear';
export type AddressMode = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';

export interface SamplerDescriptor {
  magFilter: Filter;
  minFilter: Filter;
  /** `none` samples the largest level only. */
  mipmapFilter: Filter | 'none';
  addressModeU: AddressMode;
  addressModeV: AddressMode;
  /** Above 1 only when all three filters are linear. */
  maxAnisotropy: number;
  /** Makes a comparison sampler: a texel passes where the reference is this to the texel's depth. */
  compare?: CompareFunction;
}

/** A `data-texture` holds floats that are loaded and not filtered: those of 32 bits, or depths. */
export type TextureBinding = `${'' | 'depth-' | 'data-' | 'uint-' | 'sint-'}texture${'' | '-array'}`;

/**
 * What stands at each binding number of a group. Every binding is visible to all shader stages, except `storage`: a
 * buffer of that usage, which a compute shader writes. A compute shader reads any type of data from a `table`.
 */
export type BindGroupLayout = readonly (
  | 'uniform'
  | 'table'
  | 'storage'
  | 'sampler'
  | 'comparison-sampler'
  | TextureBinding
)[];

export interface BindGroupDescriptor {
  label: string;
  /** A group fits every pipeline that has an equal layout. */
  layout: BindGroupLayout;
  resources: readonly (BufferHandle | TextureHandle | SamplerHandle)[];
}

export type VertexFormat =
  'float32' | `float32x${2 | 3 | 4}` | `${'unorm' | 'snorm' | 'uint'}8x4` | `${'unorm' | 'snorm' | 'uint'}16x${2 | 4}`;

/** The shader input that receives each instance's number from the instance buffer, as a `u32`. */
export const INSTANCE_LOCATION = 15;

/** One vertex buffer's part of a vertex. */
export interface VertexStreamLayout {
  /** Bytes from one vertex to the next: a multiple of 4, at most 252. */
  stride: number;
  attributes: readonly { location: number; format: VertexFormat; offset: number }[];
}

export interface GeometryDescriptor {
  label: string;
  layout: readonly VertexStreamLayout[];
  /** One vertex buffer for each stream of the layout. */
  buffers: readonly BufferHandle[];
  indices: { buffer: BufferHandle; format: IndexFormat } | null;
}

export type IndexFormat = 'uint16' | 'uint32';
export type Topology = 'point-list' | 'line-list' | 'line-strip' | 'triangle-list' | 'triangle-strip';
export type CompareFunction =
  'never' | 'always' | 'equal' | 'not-equal' | 'less' | 'less-equal' | 'greater' | 'greater-equal';
export type BlendFactor =
  | 'zero'
  | 'one'
  | 'src-alpha-saturated'
  | `${'' | 'one-minus-'}${'src' | 'src-alpha' | 'dst' | 'dst-alpha' | 'constant'}`;
export type BlendOperation = 'add' | 'subtract' | 'reverse-subtract' | 'min' | 'max';

/** The operation is `add` by default. `min` and `max` take the factors `one`. */
export type BlendComponent = readonly [source: BlendFactor, destination: BlendFactor, operation?: BlendOperation];

export interface BlendState {
  color: BlendComponent;
  alpha: BlendComponent;
}

/** How a pipeline writes its output `@location(n)` to colour target `n`. */
export interface ColorTarget {
  /** `surface` for the canvas. */
  format: ColorFormat | 'surface';
  blend?: BlendState | null;
  /** A sum of red 1, green 2, blue 4 and alpha 8. Default: all. It must be 0 for a target that gets no output. */
  writeMask?: number;
}

export type StencilOperation = 'keep' | 'zero' | 'replace' | 'invert' | `${'in' | 'de'}crement-${'clamp' | 'wrap'}`;

/** By default everything passes, and the stencil is kept. */
export interface StencilFace {
  /** A fragment passes where the reference is this to the stencil. */
  compare?: CompareFunction;
  failOp?: StencilOperation;
  depthFailOp?: StencilOperation;
  passOp?: StencilOperation;
}

export interface StencilState {
  front: StencilFace;
  /** Default: the same as `front`. */
  back?: StencilFace;
  /** Default: all bits. */
  readMask?: number;
  writeMask?: number;
}

export interface DepthState {
  /** Default `depth32float`. */
  format?: DepthFormat;
  compare: CompareFunction;
  write: boolean;
  /** Added to the depth of triangles: whole steps of the format, and a multiple of the depth's change over a pixel. */
  bias?: { constant: number; slope: number };
  /** Needs a format that has a stencil. */
  stencil?: StencilState;
}

/** A piece of WGSL under the name that errors in it are reported with. */
export interface ShaderChunk {
  readonly name: string;
  readonly code: string;
}

export interface PipelineDescriptor {
  label: string;
  /** Joined in order into one module of the WGSL subset, whose entry points are `vertexMain` and `fragmentMain`. */
  shader: readonly ShaderChunk[];
  bindGroupLayouts: readonly BindGroupLayout[];
  /** Empty for a shader that needs only `vertex_index`; it is then drawn without `setGeometry`. */
  vertexLayout: readonly VertexStreamLayout[];
  /** Whether the shader reads {@link INSTANCE_LOCATION}. */
  instanced: boolean;
  topology: Topology;
  /** The index format of an indexed strip. */
  stripIndexFormat: IndexFormat | null;
  cullMode: 'none' | 'back' | 'front';
  frontFace: 'ccw' | 'cw';
  /** One for each colour of the target. To blend or mask those that are written differently takes `independent-blend`. */
  colors: readonly ColorTarget[];
  /** Null for a target without a depth texture. */
  depth: DepthState | null;
  samples: 1 | 4;
}

export interface ComputePipelineDescriptor {
  label: string;
  /** Joined in order into one module. All of WGSL is allowed, since it is never translated. */
  shader: readonly ShaderChunk[];
  entryPoint: string;
  bindGroupLayouts: readonly BindGroupLayout[];
  /** Promises that running it again on the same inputs changes nothing, so that drawing on demand may leave that out. */
  idempotent?: boolean;
}

/** One level and layer of a texture, to draw into. No part of that texture can be read in the same pass. */
export interface Attachment {
  texture: TextureHandle;
  level?: number;
  layer?: number;
  /** For 4 samples: where a pass that asks for it puts a colour's average, or the first sample of a `depth32float`. */
  resolve?: TextureHandle;
}

/** At least one attachment, all of the same size and samples. Every GPU takes four colours of 32 bytes a pixel in all. */
export interface RenderTargetDescriptor {
  label: string;
  colors: readonly Attachment[];
  depth: Attachment | null;
}
