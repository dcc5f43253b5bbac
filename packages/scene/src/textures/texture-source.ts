import { TickworkError } from '@tickwork/core';

/** RGBA pixels in rows from the top, with straight alpha: bytes, or the bits of half floats in a Uint16Array. */
export interface PixelData {
  /** Four numbers for each pixel. */
  readonly data: Uint8Array | Uint8ClampedArray | Uint16Array;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
}

/** An image file on a platform that has no decoder. It can be inspected and counted, but is drawn as if absent. */
export interface EncodedImage {
  /** The file's bytes. */
  readonly encoded: Uint8Array;
  /** Such as `image/png`. */
  readonly mimeType: string;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
}

/** A way of storing blocks of pixels, by its name in WebGPU. Blocks are 4 x 4 unless the name has another size. */
export type CompressedFormat =
  | `astc-${'4x4' | `5x${4 | 5}` | `6x${5 | 6}` | `8x${5 | 6 | 8}` | `10x${5 | 6 | 8 | 10}` | `12x${10 | 12}`}-unorm`
  | `bc${1 | 2 | 3 | 7}-rgba-unorm`
  | `${'bc4-r-' | 'bc5-rg-' | 'eac-r11' | 'eac-rg11'}${'unorm' | 'snorm'}`
  | `bc6h-rgb-${'ufloat' | 'float'}`
  | `etc2-${'rgb8' | 'rgb8a1' | 'rgba8'}unorm`;

/** A {@link CompressedImage} in one format. */
export interface TranscodedImage {
  /** A compressed one only if width and height are whole blocks, which WebGL2 alone does not ask of ASTC and ETC2. */
  readonly format: CompressedFormat | 'rgba8unorm';
  /** From the largest down, each as tightly packed rows from the top. */
  readonly levels: readonly Uint8Array[];
}

/** An image that stays compressed on the GPU. Each device asks for it in a format of its own, and again after a loss. */
export interface CompressedImage {
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
  /** How many sizes it brings. No more are made. */
  readonly levelCount: number;
  /** What a pixel is counted as in the memory statistics. */
  readonly bytesPerPixel: number;
  /** Gives the first `levelCount` levels in the best of `formats`, or as RGBA bytes if none suits. Throws if it can do neither. */
  transcode(formats: readonly CompressedFormat[], levelCount: number): TranscodedImage;
}

/** What a texture shows: pixels, a compressed image, or an image, bitmap, canvas or video of the browser. */
export type TextureSource = PixelData | EncodedImage | CompressedImage | TexImageSource;

/** The size of a source in pixels; throws unless it has one and its data fits it. */
export function measureSource(source: TextureSource): [width: number, height: number] {
  const sized = (source ?? {}) as Partial<HTMLImageElement & HTMLVideoElement & VideoFrame> & Partial<PixelData>;
  const width = sized.naturalWidth ?? sized.videoWidth ?? sized.displayWidth ?? sized.width ?? Number.NaN;
  const height = sized.naturalHeight ?? sized.videoHeight ?? sized.displayHeight ?? sized.height ?? Number.NaN;
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    throw new TickworkError(
      'INVALID_TEXTURE',
      `Texture: the source measures ${width} x ${height}. Pass { data, width, height } or an image that has loaded.`,
    );
  }
  const data = sized.data;
  const isPixelArray = data instanceof Uint8Array || data instanceof Uint8ClampedArray || data instanceof Uint16Array;
  if (data !== undefined && !(isPixelArray && data.length === width * height * 4)) {
    throw new TickworkError(
      'INVALID_TEXTURE',
      `Texture: the data is a ${data?.constructor.name} of ${data?.length}. For ${width} x ${height} RGBA pixels, pass a Uint8Array of ${width * height * 4}.`,
    );
  }
  if (__DEV__ && 'transcode' in source) {
    const { levelCount } = source;
    const most = countLevels(width, height);
    if (!(Number.isInteger(levelCount) && levelCount >= 1 && levelCount <= most)) {
      throw new TickworkError('INVALID_TEXTURE', `Texture: the levelCount is ${levelCount}, not 1 to ${most}.`);
    }
  }
  return [width, height];
}

/** The length of a full chain of mipmaps. */
export function countLevels(width: number, height: number): number {
  return 32 - Math.clz32(Math.max(width, height));
}
