// Reads a texture's alpha on the CPU, as the GPU would at the largest level.
import type { Texture, TextureWrap } from './texture.js';
import type { TextureImage } from './texture-image.js';
import type { CompressedImage } from './texture-source.js';

/** A compressed image can be unpacked only as a whole, so its alpha is kept. */
const unpacked = /* @__PURE__ */ new WeakMap<CompressedImage, Uint8Array>();
let probe: OffscreenCanvasRenderingContext2D | null = null;

/** From 0 to 1. An image whose pixels cannot be read counts as solid. */
export function readAlpha({ image, sampling }: Texture, u: number, v: number): number {
  const { width, height } = image;
  const at = (column: number, row: number): number =>
    readTexel(image, wrap(column, width, sampling.wrapU), wrap(row, height, sampling.wrapV));
  if (image.disposed || !Number.isFinite(u + v)) return 1;
  if (sampling.magFilter === 'nearest') return at(Math.floor(u * width), Math.floor(v * height));
  const [x, y] = [u * width - 0.5, v * height - 0.5];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const along = (row: number): number => mix(at(left, row), at(left + 1, row), x - left);
  return mix(along(top), along(top + 1), y - top);
}

function mix(first: number, second: number, share: number): number {
  return first + (second - first) * share;
}

function wrap(texel: number, size: number, mode: TextureWrap): number {
  if (mode === 'clamp-to-edge') return Math.min(Math.max(texel, 0), size - 1);
  const period = mode === 'repeat' ? size : 2 * size;
  const place = ((texel % period) + period) % period;
  return place < size ? place : period - 1 - place;
}

function readTexel({ source, width, height, hdr }: TextureImage, x: number, y: number): number {
  if ('drawn' in source || 'encoded' in source) return 1;
  const index = y * width + x;
  if ('data' in source) {
    const alpha = source.data[index * 4 + 3];
    return hdr ? 2 ** ((alpha >> 10) - 15) * (1 + (alpha & 1023) / 1024) : alpha / 255;
  }
  try {
    if ('transcode' in source) return unpackAlpha(source)[index] / 255;
    probe ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    if (probe === null) return 1;
    probe.clearRect(0, 0, 1, 1);
    probe.drawImage(source, -x, -y, width, height);
    return probe.getImageData(0, 0, 1, 1).data[3] / 255;
  } catch {
    // It is closed, damaged or from another origin, which the renderer reports. The last taints a canvas for good.
    probe = null;
    return 1;
  }
}

function unpackAlpha(source: CompressedImage): Uint8Array {
  let alphas = unpacked.get(source);
  if (alphas === undefined) {
    const [bytes] = source.transcode([], 1).levels;
    alphas = new Uint8Array(bytes.length / 4).map((_, index) => bytes[index * 4 + 3]);
    unpacked.set(source, alphas);
  }
  return alphas;
}
