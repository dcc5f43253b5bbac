import type { CompressedFormat } from './formats.js';

/** The formats of each of WebGPU's features, in the order of GL's numbers for them. */
// biome-ignore format: a table
export const COMPRESSED_FAMILIES: Record<'astc' | 'bc' | 'etc2', readonly CompressedFormat[]> = {
  astc: '4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12'.split(' ').map((size) => `astc-${size}-unorm` as CompressedFormat),
  bc: [
    'bc1-rgba-unorm', 'bc2-rgba-unorm', 'bc3-rgba-unorm',
    'bc4-r-unorm', 'bc4-r-snorm', 'bc5-rg-unorm', 'bc5-rg-snorm',
    'bc7-rgba-unorm', 'bc6h-rgb-float', 'bc6h-rgb-ufloat',
  ],
  etc2: [
    'eac-r11unorm', 'eac-r11snorm', 'eac-rg11unorm', 'eac-rg11snorm',
    'etc2-rgb8unorm', 'etc2-rgb8a1unorm', 'etc2-rgba8unorm',
  ],
};

/** Those of floats, or of one or two channels, are always linear. */
export const hasSrgbTwin = (format: string): boolean => !/^(eac|bc[456])/.test(format);

/** The width and height of a format's blocks. An uncompressed one has blocks of one pixel. */
export function blockSizeOf(format: string): number[] {
  return /^(astc|bc|e)/.test(format) ? (/(\d+)x(\d+)/.exec(format)?.slice(1).map(Number) ?? [4, 4]) : [1, 1];
}
