import type { EncodedImage } from '@tickwork/scene';

type Size = [width: number, height: number];

/** Recognises an image file and reads its size, without decoding it. Null if it is of no known kind, or is cut short. */
export function readImageHeader(encoded: Uint8Array): EncodedImage | null {
  const view = new DataView(encoded.buffer, encoded.byteOffset, encoded.length);
  const start = String.fromCharCode(...encoded.subarray(0, 32));
  const image = (format: string, [width, height]: Size): EncodedImage | null =>
    width > 0 && height > 0 ? { encoded, mimeType: `image/${format}`, width, height } : null;
  try {
    if (start.startsWith('\x89PNG') && start.includes('IHDR')) {
      return image('png', [view.getUint32(16), view.getUint32(20)]);
    }
    if (start.startsWith('\xff\xd8')) return image('jpeg', measureJpeg(view));
    if (start.startsWith('WEBPVP8', 8)) return image('webp', measureWebp(view, start[15]));
    if (start.startsWith('ftyp', 4) && start.includes('avif')) return image('avif', measureAvif(view));
    if (start.startsWith('GIF8')) return image('gif', [view.getUint16(6, true), view.getUint16(8, true)]);
    if (start.startsWith('BM')) return image('bmp', [view.getInt32(18, true), Math.abs(view.getInt32(22, true))]);
  } catch {
    // The view refused to read past the end.
  }
  return null;
}

/** Deflate packs no better than this. */
const MOST_BYTES_FROM_ONE = 1032;
const PNG_DEPTH_BYTE = 24;

/** Throws for a PNG that is too short for its size, since a decoder takes the memory before it finds that out. */
export function requireRoomForPixels({ encoded, mimeType, width, height }: EncodedImage): void {
  if (
    mimeType === 'image/png' &&
    (width * height * encoded[PNG_DEPTH_BYTE]) / 8 > encoded.length * MOST_BYTES_FROM_ONE
  ) {
    throw new Error(`${encoded.length} bytes are too few for ${width} x ${height} pixels`);
  }
}

function measureJpeg(view: DataView): Size {
  for (let at = 2; ; ) {
    const marker = view.getUint16(at);
    // C0 to CF start a frame, but for three that define tables.
    if (marker >> 4 === 0xffc && ![0xffc4, 0xffc8, 0xffcc].includes(marker)) {
      return [view.getUint16(at + 7), view.getUint16(at + 5)];
    }
    const isPadding = marker <= 0xff00 || marker === 0xffff;
    at += isPadding ? 1 : 2 + view.getUint16(at + 2);
  }
}

function measureWebp(view: DataView, variant: string): Size {
  if (variant === 'X') return [(view.getUint32(23, true) >>> 8) + 1, (view.getUint32(26, true) >>> 8) + 1];
  if (variant !== 'L') return [view.getUint16(26, true) & 0x3fff, view.getUint16(28, true) & 0x3fff];
  const bits = view.getUint32(21, true);
  return [(bits & 0x3fff) + 1, ((bits >> 14) & 0x3fff) + 1];
}

const AVIF_EXTENTS_BOX = 0x69737065;
const AVIF_DATA_BOX = 0x6d646174;

/** Tiles and thumbnails state sizes too; the picture's is the largest. */
function measureAvif(view: DataView): Size {
  let size: Size = [0, 0];
  for (let at = 0; at + 16 <= view.byteLength && view.getUint32(at) !== AVIF_DATA_BOX; at++) {
    if (view.getUint32(at) !== AVIF_EXTENTS_BOX) continue;
    size = [Math.max(size[0], view.getUint32(at + 8)), Math.max(size[1], view.getUint32(at + 12))];
  }
  return size;
}
