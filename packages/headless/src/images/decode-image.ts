import { TickworkError } from '@tickwork/core';
import type { EncodedImage, PixelData } from '@tickwork/scene';
import { importSharp } from '../native-modules.js';

const DECODABLE_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/avif', 'image/gif'];

/**
 * The `decodeImage` option of an AssetManager in Node. It gives what a browser gives the engine: RGBA bytes with
 * straight alpha, colour profiles and gamma ignored. It never decodes more pixels than `image` says there are, which is
 * the size that the manager has checked against its limits.
 */
export async function decodeImage(image: EncodedImage, signal?: AbortSignal): Promise<PixelData> {
  const { encoded, mimeType, width, height } = image;
  if (!DECODABLE_TYPES.includes(mimeType)) {
    throw new TickworkError('INVALID_IMAGE', `decodeImage: ${mimeType} is not read in Node. Convert it to PNG.`);
  }
  // To sharp, a limit of 0 is no limit.
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new RangeError(`decodeImage: the size is ${width} x ${height}. Pass the size in the file's header.`);
  }
  const sharp = await importSharp();
  signal?.throwIfAborted();
  const { data, info } = await sharp(encoded, {
    limitInputPixels: width * height,
    ignoreIcc: true,
    // Browsers follow a photograph's orientation tag, and forgive what is only worth a warning.
    autoOrient: mimeType === 'image/jpeg' || mimeType === 'image/png',
    failOn: 'error',
  })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  signal?.throwIfAborted();
  return { data: new Uint8Array(data.buffer, data.byteOffset, data.length), width: info.width, height: info.height };
}
