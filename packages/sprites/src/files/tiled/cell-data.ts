import type { JsonValue } from '@tickwork/assets';

const COMPRESSIONS = { '': null, zlib: 'deflate', gzip: 'gzip', zstd: 'zstd' } as const;

/** The global ids of a layer or a chunk. Nothing is unpacked past `count` of them. */
export async function readCellData(layer: JsonValue, data: JsonValue, count: number): Promise<ArrayLike<number>> {
  if (typeof data.value !== 'string') {
    if (data.length !== count) data.expected(`${count} tiles`);
    const ids = data.value as number[];
    const wrong = count === 0 ? -1 : ids.findIndex((id) => typeof id !== 'number' || id >>> 0 !== id);
    return wrong < 0 ? (ids ?? []) : data.at(wrong).expected('a tile id of 32 bits');
  }
  const compression = layer.get('compression').choice(COMPRESSIONS, '');
  let bytes: Uint8Array;
  try {
    const text = atob(data.value);
    const packed = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
    bytes = compression === null ? packed : await unpack(packed, compression, count * 4);
  } catch (cause) {
    return data.fail(
      `this is not ${count} tiles in base64${compression ? ` and ${layer.get('compression').value}` : ''} (${cause}).`,
    );
  }
  if (bytes.length !== count * 4) data.fail(`expected ${count} tiles, but it holds ${bytes.length / 4}.`);
  return new Uint32Array(bytes.buffer, 0, count);
}

async function unpack(
  packed: Uint8Array<ArrayBuffer>,
  format: CompressionFormat | 'zstd',
  room: number,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(room);
  let length = 0;
  const take = (chunk: Uint8Array): void => {
    if (length + chunk.length > room) throw new RangeError('it unpacks to more');
    bytes.set(chunk, length);
    length += chunk.length;
  };
  if (format === 'zstd') {
    requireModestWindow(packed, room);
    new (await import('fzstd')).Decompress(take).push(packed, true);
  } else {
    const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream(format)).getReader();
    try {
      for (let part = await reader.read(); !part.done; part = await reader.read()) take(part.value);
    } finally {
      reader.cancel().catch(() => {});
    }
  }
  return bytes.subarray(0, length);
}

/** The decoder takes as much memory as a frame's header asks for, so every header is read first. */
function requireModestWindow(packed: Uint8Array, room: number): void {
  const read = (at: number, size: number): number =>
    packed.subarray(at, at + size).reduceRight((sum, byte) => sum * 256 + byte, 0);
  for (let at = 0; at < packed.length; ) {
    if (read(at, 4) !== 0xfd2fb528) throw new RangeError('a frame has no zstd header');
    const flags = packed[at + 4];
    const isSingleSegment = (flags & 32) !== 0;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
    const window = isSingleSegment ? 0 : 2 ** (10 + (packed[at + 5] >> 3));
    at += (isSingleSegment ? 5 : 6) + [0, 1, 2, 4][flags & 3] + sizeBytes;
    if (read(at - sizeBytes, sizeBytes) > room || window > Math.max(2 * room, 1 << 23))
      throw new RangeError('it unpacks to more');
    for (let isLast = false; !isLast && at < packed.length; ) {
      const header = read(at, 3);
      const isRun = ((header >> 1) & 3) === 1;
      isLast = (header & 1) === 1;
      at += 3 + (isRun ? 1 : header >> 3);
    }
    at += flags & 4;
  }
}
