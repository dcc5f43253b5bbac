import type { JsonValue } from '@tickwork/assets';

const COMPRESSIONS = { '': null, zlib: 'deflate', gzip: 'gzip', zstd: 'zstd' } as const;

/** The global ids of a layer or a chunk. Nothing is unpacked past `count` of them. */
export async function readCellData(layer: JsonValue, data: JsonValue, count: number): Promise<ArrayLike<number>> {
  if (typeof data.value !== 'string')
    return readIds(data, data.length, count, (index) => (data.value as unknown[])[index]);
  if (layer.get('encoding').value === 'csv') return readCsv(data, data.value, count);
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

function readIds(data: JsonValue, length: number, count: number, idAt: (index: number) => unknown): Uint32Array {
  if (length !== count) data.fail(`expected ${count} tiles, but it holds ${length}.`);
  const ids = new Uint32Array(count);
  for (let index = 0; index < count; index++) {
    const value = idAt(index);
    const id = typeof value === 'object' ? Number.NaN : Number(value);
    // A program that has only signed numbers writes a flipped tile as a negative one.
    if (id >>> 0 !== id && (id | 0) !== id) {
      if (Array.isArray(data.value)) data.at(index).expected('a tile id of 32 bits');
      data.fail(`its value ${index + 1} is no tile id of 32 bits.`);
    }
    ids[index] = id;
  }
  return ids;
}

function readCsv(data: JsonValue, text: string, count: number): Uint32Array {
  let length = text.endsWith(',') ? 0 : 1;
  for (let at = text.indexOf(','); at >= 0; at = text.indexOf(',', at + 1)) length++;
  let end = -1;
  return readIds(data, length, count, () => {
    const start = end + 1;
    end = text.indexOf(',', start);
    return text.slice(start, end < 0 ? undefined : end);
  });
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
    narrowWindows(packed, room);
    new (await import('fzstd')).Decompress(take).push(packed, true);
  } else {
    // Tiled tells the two apart by their first byte, whatever the layer says.
    const { readable, writable } = new DecompressionStream(packed[0] === 0x1f ? 'gzip' : 'deflate');
    const reader = readable.getReader();
    const writer = writable.getWriter();
    // The reader is told of the same faults.
    Promise.all([writer.write(packed), writer.close()]).catch(() => {});
    try {
      for (let part = await reader.read(); !part.done; part = await reader.read()) take(part.value);
    } finally {
      reader.cancel().catch(() => {});
    }
  }
  return bytes.subarray(0, length);
}

/** The decoder takes the window that a frame's header asks for, and moves all of it for each block. */
function narrowWindows(packed: Uint8Array, room: number): void {
  const widest = Math.max(Math.ceil(Math.log2(room)) - 10, 0) << 3;
  let moved = 0;
  const read = (at: number, size: number): number =>
    packed.subarray(at, at + size).reduceRight((sum, byte) => sum * 256 + byte, 0);
  for (let at = 0; at < packed.length; ) {
    if (read(at, 4) !== 0xfd2fb528) throw new RangeError('a frame has no zstd header');
    const flags = packed[at + 4];
    const isSingleSegment = (flags & 32) !== 0;
    const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
    if (!isSingleSegment) packed[at + 5] = Math.min(packed[at + 5], widest);
    const window = isSingleSegment ? 0 : 2 ** (10 + (packed[at + 5] >> 3));
    at += (isSingleSegment ? 5 : 6) + [0, 1, 2, 4][flags & 3] + sizeBytes;
    const size = read(at - sizeBytes, sizeBytes);
    if (size > room) throw new RangeError('it unpacks to more');
    for (let isLast = false; !isLast && at < packed.length; ) {
      moved += window || size;
      if (moved > 256 * room + 2 ** 20) throw new RangeError('it has too many blocks for so wide a window');
      const header = read(at, 3);
      const isRun = ((header >> 1) & 3) === 1;
      isLast = (header & 1) === 1;
      at += 3 + (isRun ? 1 : header >> 3);
    }
    at += flags & 4;
  }
}
