import { type PixelData, parseColor, type Texture } from '@tickwork/scene';

/** Gives a texture a copy of its pixels in which those of a CSS colour are invisible. */
export function applyColorKey(texture: Texture, color: string): void {
  const data = copyPixels(texture);
  if (data === null) return;
  const [red, green, blue] = Array.from(parseColor(color), (linear) =>
    Math.round(255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055)),
  );
  const key = (red << 16) | (green << 8) | blue;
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
