// KTX2 files that hold one family of GPUs' own format, which is uploaded as it is.
import type { CompressedFormat, CompressedImage, TranscodedImage } from '@tickwork/scene';

export interface BlockLayout {
  readonly format: CompressedFormat;
  readonly blockWidth: number;
  readonly blockHeight: number;
  readonly blockBytes: number;
}

const FIRST_BLOCK_FORMAT = 131;
const withSrgb = (format: string): string[] => [format, format];
const withSigned = (start: string): string[] => [`${start}unorm`, `${start}snorm`];

/** In the order of Vulkan's numbers. It has BC1 with and without alpha, and WebGPU only with. */
const BLOCK_FORMATS = [
  ...[1, 1, 2, 3].flatMap((number) => withSrgb(`bc${number}-rgba-unorm`)),
  ...['bc4-r-', 'bc5-rg-'].flatMap(withSigned),
  'bc6h-rgb-ufloat',
  'bc6h-rgb-float',
  ...['bc7-rgba-unorm', 'etc2-rgb8unorm', 'etc2-rgb8a1unorm', 'etc2-rgba8unorm'].flatMap(withSrgb),
  ...['eac-r11', 'eac-rg11'].flatMap(withSigned),
  ...'4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12'
    .split(' ')
    .flatMap((size) => withSrgb(`astc-${size}-unorm`)),
] as CompressedFormat[];

export function findBlockLayout(vkFormat: number): BlockLayout | undefined {
  const format = BLOCK_FORMATS[vkFormat - FIRST_BLOCK_FORMAT];
  if (!format) return undefined;
  const [blockWidth, blockHeight] = /(\d+)x(\d+)/.exec(format)?.slice(1).map(Number) ?? [4, 4];
  return { format, blockWidth, blockHeight, blockBytes: /^bc[14]|-r11|rgb8/.test(format) ? 8 : 16 };
}

/** Names those formats that a file may well have, but that WebGPU lacks. */
export function describeFormat(vkFormat: number): string {
  const family = { 1000054: ' (PVRTC)', 1000066: ' (HDR ASTC)' }[Math.floor(vkFormat / 1000)];
  return `vkFormat ${vkFormat}${family ?? ''}`;
}

export function createBlockImage(
  { format, blockWidth, blockHeight, blockBytes }: BlockLayout,
  width: number,
  height: number,
  levels: readonly Uint8Array[],
): CompressedImage {
  return {
    width,
    height,
    levelCount: levels.length,
    bytesPerPixel: blockBytes / (blockWidth * blockHeight),
    transcode(formats, levelCount): TranscodedImage {
      if (formats.includes(format)) return { format, levels: levels.slice(0, levelCount) };
      throw new Error(`it is in ${format}, which this GPU lacks. Encode it as UASTC or ETC1S, which suit every GPU.`);
    },
  };
}
