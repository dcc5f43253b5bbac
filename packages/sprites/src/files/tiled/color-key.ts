import type { JsonValue } from '@tickwork/assets';
import type { PixelData, Texture } from '@tickwork/scene';
import { readColor } from './properties.js';

/** Gives a texture a copy of its pixels in which those of the colour at `place`, if there is one, are invisible. */
export function applyColorKey(texture: Texture, place: JsonValue): void {
  const color = readColor(place);
  const data = color === null ? null : copyPixels(texture);
  if (color === null || data === null) return;
  const key = Number.parseInt(color.slice(1, 7), 16);
  for (let at = 0; at < data.length; at += 4) {
    if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === key) data.fill(0, at, at + 4);
  }
  texture.update({ data, width: texture.width, height: texture.height });
}

/** Null for an image that is not decoded, or not bytes. */
function copyPixels({ image, width, height }: Texture): Uint8ClampedArray | null {
  const { source } = image;
  if ('data' in source) return image.hdr ? null : new Uint8ClampedArray((source as PixelData).data);
  if (typeof ImageBitmap === 'undefined' || !(source instanceof ImageBitmap)) return null;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context?.drawImage(source, 0, 0);
  return context?.getImageData(0, 0, width, height).data ?? null;
}
