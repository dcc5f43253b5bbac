// Texture formats, by WebGPU's names.

/** A way of storing blocks of 4 x 4 pixels. Such a texture can only be written and sampled. */
export type CompressedFormat =
  'astc-4x4-unorm' | 'bc1-rgba-unorm' | 'bc3-rgba-unorm' | 'bc7-rgba-unorm' | 'etc2-rgb8unorm' | 'etc2-rgba8unorm';

/** Formats of 32 bits and of integers have one sample, and are never filtered or mipmapped by the device. */
export type ColorFormat =
  `${'r' | 'rg' | 'rgba'}${'8unorm' | `${16 | 32}float` | `${8 | 16 | 32}${'uint' | 'sint'}`}` | 'rgba8unorm-srgb';

/** Reversed depth keeps its precision only as a float. */
export type DepthFormat = 'depth32float' | 'depth24plus-stencil8' | 'depth32float-stencil8';

export type TextureFormat = ColorFormat | DepthFormat | CompressedFormat | `${CompressedFormat}-srgb`;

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
