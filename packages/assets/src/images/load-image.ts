import { type EncodedImage, originOf, Texture, TextureImage, type TextureSource } from '@tickwork/scene';
import { AssetError, reasonOf } from '../asset-error.js';
import { type FileSource, readFile } from '../files/file-source.js';
import { describeStart, refuseByFormat } from '../files/text.js';
import { type AssetLimits, requireWithin } from '../limits.js';
import type { LoadTask } from '../loading/load-task.js';
import { noteOrigin } from '../loading/origins.js';
import type { Services } from '../loading/services.js';
import type { TextureLoadOptions } from '../options.js';
import { readImageHeader, requireRoomForPixels } from './image-header.js';

/**
 * Turns an image file into pixels, with straight alpha and no colour conversion. It must not change the file's bytes.
 * A result that has `close()` is closed when the last texture that shows it is gone.
 */
export type ImageDecoder = (image: EncodedImage, signal: AbortSignal) => TextureSource | Promise<TextureSource>;

/** How to read a kind of image file. */
export interface ImageFormat {
  /** The file's size and type, or null if it is not of this kind. */
  readHeader(bytes: Uint8Array): EncodedImage | null;
  /** Null leaves the image encoded. */
  decode: ImageDecoder | null;
}

/** Counts an image, once, against what all those of one load may take, and blames `place` if that is too much. */
export type ImageBudget = (key: string, size: ImageSize, place: { url: string; pointer?: string }) => void;

interface ImageSize {
  readonly width: number;
  readonly height: number;
}

export function createImageBudget(limits: AssetLimits): ImageBudget {
  const counted = new Set<string>();
  let bytes = 0;
  return (key, { width, height }, place) => {
    if (!counted.has(key)) bytes += width * height * 4;
    counted.add(key);
    requireWithin(limits, 'textureBytes', bytes, place);
  };
}

export function platformDecoder(): ImageDecoder | null {
  if (typeof createImageBitmap !== 'function') return null;
  return ({ encoded, mimeType }) =>
    createImageBitmap(new Blob([encoded as Uint8Array<ArrayBuffer>], { type: mimeType }), {
      colorSpaceConversion: 'none',
      premultiplyAlpha: 'none',
    });
}

/** Chooses by the file's first bytes. The formats that platforms cannot decode are fetched only when one turns up. */
async function detectFormat({ limits, decodeImage }: Services, bytes: Uint8Array, url: string): Promise<ImageFormat> {
  const start = String.fromCharCode(...bytes.subarray(0, 7));
  if (start.startsWith('#?')) return (await import('./radiance.js')).radianceFormat(limits, url);
  if (start === '\xabKTX 20') return (await import('./ktx2.js')).ktx2Format(limits, url);
  return { readHeader: readImageHeader, decode: decodeImage };
}

/**
 * Loads an image that all its users share, and which `task` holds until it ends.
 * @param approve May refuse the image before it is decoded.
 */
export async function loadImage(
  services: Services,
  task: LoadTask,
  source: FileSource,
  approve?: (size: ImageSize) => void,
  format?: ImageFormat,
): Promise<TextureImage> {
  const { url } = source;
  const key = `image ${source.key}`;
  const live = services.shared.find<TextureImage>(task, key);
  if (live) {
    approve?.(live);
    return live;
  }
  const { bytes } = await readFile(services, task, source);
  const refuse = (cause: unknown): never => {
    if (cause instanceof AssetError) throw cause;
    throw new AssetError('INVALID_IMAGE', url, `the image cannot be decoded (${reasonOf(cause)}).`, { cause });
  };
  const { readHeader, decode } = format ?? (await detectFormat(services, bytes, url));
  let header: EncodedImage | null;
  try {
    header = readHeader(bytes);
  } catch (cause) {
    return refuse(cause);
  }
  if (!header) {
    const problem = `this is no whole PNG, JPEG, WebP, AVIF, GIF, BMP, KTX2 or Radiance image: ${describeStart(bytes)}.`;
    return refuseByFormat(
      new AssetError('INVALID_IMAGE', url, problem),
      'INVALID_IMAGE',
      { bytes, url },
      'fetchTexture',
    );
  }
  requireWithin(services.limits, 'imageSize', Math.max(header.width, header.height), source);
  approve?.(header);
  return services.shared.obtain(task, key, async ({ signal }) => {
    try {
      if (decode) requireRoomForPixels(header);
      const pixels = decode ? await decode(header, signal) : header;
      return new TextureImage(pixels, { name: url, readOnly: true, ownsSource: true });
    } catch (cause) {
      return refuse(cause);
    }
  });
}

export async function loadTexture(
  services: Services,
  task: LoadTask,
  source: FileSource,
  { signal: _signal, scope: _scope, onProgress: _onProgress, name, ...sampling }: TextureLoadOptions,
  budget?: ImageBudget,
): Promise<Texture> {
  const image = await loadImage(services, task, source, (size) => budget?.(source.key, size, source));
  task.signal.throwIfAborted();
  if (!originOf(image)) noteOrigin(image, { name: 'image' }, source, {});
  const texture = task.own(new Texture(image, { ...sampling, name: name ?? source.url }));
  return noteOrigin(texture, { name: 'texture' }, source, {});
}
