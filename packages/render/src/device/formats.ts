// Texture formats, by WebGPU's names.

/** A way of storing blocks of pixels. Such a texture can only be written and sampled. */
export type CompressedFormat =
  | `astc-${'4x4' | `5x${4 | 5}` | `6x${5 | 6}` | `8x${5 | 6 | 8}` | `10x${5 | 6 | 8 | 10}` | `12x${10 | 12}`}-unorm`
  | `bc${1 | 2 | 3 | 7}-rgba-unorm`
  | `${'bc4-r-' | 'bc5-rg-' | 'eac-r11' | 'eac-rg11'}${'unorm' | 'snorm'}`
  | `bc6h-rgb-${'ufloat' | 'float'}`
  | `etc2-${'rgb8' | 'rgb8a1' | 'rgba8'}unorm`;

/** Formats of 32 bits and of integers have one sample, and are never filtered or mipmapped by the device. */
export type ColorFormat =
  `${'r' | 'rg' | 'rgba'}${'8unorm' | `${16 | 32}float` | `${8 | 16 | 32}${'uint' | 'sint'}`}` | 'rgba8unorm-srgb';

/** Reversed depth keeps its precision only as a float. */
export type DepthFormat = 'depth32float' | 'depth24plus-stencil8' | 'depth32float-stencil8';

export type TextureFormat =
  | ColorFormat
  | DepthFormat
  | CompressedFormat
  | `${Exclude<CompressedFormat, `${'eac' | `bc${4 | 5 | 6}`}${string}`>}-srgb`;

/** What a colour format's name says. */
export interface TexelLayout {
  readonly channels: 'r' | 'rg' | 'rgba';
  /** In each channel. */
  readonly bits: number;
  readonly kind: 'unorm' | 'float' | 'uint' | 'sint';
}

/** Null for depth and compressed formats. */
export function texelLayoutOf(format: TextureFormat): TexelLayout | null {
  const [, channels, bits, kind] = /^(r[gba]*)(\d+)([a-z]+)/.exec(format) ?? [];
  return channels ? ({ channels, bits: Number(bits), kind } as TexelLayout) : null;
}

/** Texels that were read back: bytes for `unorm` formats, and 32 bits for each channel of all others. */
export type Texels = Uint8Array | Float32Array | Uint32Array | Int32Array;

/** The array that each kind of format is read back into. */
export const TEXEL_ARRAYS = { unorm: Uint8Array, float: Float32Array, uint: Uint32Array, sint: Int32Array };
