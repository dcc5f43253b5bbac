// What a Device is told when an object is made. Names and meanings are WebGPU's wherever WebGPU has one.
import type { CompressedFormat } from '@tickwork/scene';
import type { BufferHandle, SamplerHandle, TextureHandle } from './handles.js';

/**
 * A `table` is read by shaders as `array<vec4f>`: a storage buffer on WebGPU, a float texture on WebGL2.
 * `instances` is a vertex buffer that the device's culler can read too.
 */
export type BufferUsage = 'vertex' | 'instances' | 'index' | 'uniform' | 'table';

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
}

export type BufferData = Float32Array | Uint32Array | Int32Array | Uint16Array | Int16Array | Uint8Array | Int8Array;

export type { CompressedFormat };
export type ColorFormat = 'rgba8unorm' | 'rgba8unorm-srgb' | 'rgba16float';
/** A compressed texture can only be written and sampled. */
export type TextureFormat = ColorFormat | 'depth32float' | CompressedFormat | `${CompressedFormat}-srgb`;

export interface TextureDescriptor extends MemoryDescriptor {
  width: number;
  height: number;
  format: TextureFormat;
  mipLevels: number;
  /** A texture of 4 samples can only be drawn into and resolved; one of 1 can be sampled too. */
  samples: 1 | 4;
}

/** Tightly packed rows of pixels or blocks from the top down (half floats as their bits), or an image of the texture's size. */
export type TextureData = Uint8Array | Uint8ClampedArray | Uint16Array | TexImageSource;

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

/** What stands at each binding number of a group. Every binding is visible to both shader stages. */
export type BindGroupLayout = readonly (
  | 'uniform'
  | 'table'
  | 'texture'
  | 'sampler'
  | 'depth-texture'
  | 'comparison-sampler'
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
export type CompareFunction = 'always' | 'equal' | 'less' | 'less-equal' | 'greater' | 'greater-equal';
export type BlendFactor = 'zero' | 'one' | 'src' | 'one-minus-src' | 'src-alpha' | 'one-minus-src-alpha' | 'dst';

/** Source and destination factors; the two products are added. */
export interface BlendState {
  color: readonly [source: BlendFactor, destination: BlendFactor];
  alpha: readonly [source: BlendFactor, destination: BlendFactor];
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
  /** `surface` for a pipeline that draws to the canvas, and null for one that writes only depth. */
  colorFormat: ColorFormat | 'surface' | null;
  blend: BlendState | null;
  /** Null for a target without a depth texture. */
  depth: { compare: CompareFunction; write: boolean } | null;
  samples: 1 | 4;
}

export interface RenderTargetDescriptor {
  label: string;
  /** At least one of `color` and `depth` is given. */
  color: TextureHandle | null;
  depth: TextureHandle | null;
  /** Where a pass that asks for it averages the samples of `color` into. */
  resolve: TextureHandle | null;
}
