import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { GltfExtension } from '../extension.js';

/** The strides that are allowed, in words and as a test. */
type Strides = [description: string, allows: (stride: number) => boolean];

const WORDS: Strides = ['a multiple of 4 up to 256', (stride) => stride > 0 && stride % 4 === 0 && stride <= 256];
const INDICES: Strides = ['2 or 4', (stride) => stride === 2 || stride === 4];
const VECTORS: Strides = ['4 or 8', (stride) => stride === 4 || stride === 8];
const MODES = { ATTRIBUTES: WORDS, TRIANGLES: INDICES, INDICES };
const FILTERS: Record<string, Strides> = {
  NONE: WORDS,
  OCTAHEDRAL: VECTORS,
  QUATERNION: ['8', (stride) => stride === 8],
  EXPONENTIAL: WORDS,
  COLOR: VECTORS,
};

/** The first byte of the older of the two streams of vertices. */
const FIRST_VERTEX_VERSION = 0xa0;

/** The fewest bytes that can hold `count` elements: two bits stand for 16 bytes of vertices, or for 256 in version 1. */
function leastBytes(mode: unknown, count: number, stride: number, source: Uint8Array): number {
  if (mode === 'ATTRIBUTES') return (count * stride) / (source[0] === FIRST_VERTEX_VERSION ? 64 : 1024);
  return mode === 'TRIANGLES' ? count / 3 : count;
}

const hooks: Omit<GltfExtension, 'name'> = {
  prepare: () => MeshoptDecoder.ready,
  skipBuffer: (data) => data.lenient.get('fallback').boolean(),
  readBufferView(data, reader): Uint8Array {
    // The decoder trusts these, so they are checked here.
    const [mode, filter, count, stride] = ['mode', 'filter', 'count', 'byteStride'].map((key) => data.get(key));
    const ofMode = mode.choice(MODES);
    const ofFilter = filter.choice(ofMode === WORDS ? FILTERS : { NONE: ofMode }, 'NONE');
    if (!ofFilter[1](stride.integer())) stride.expected(ofFilter[0]);
    if (mode.value === 'TRIANGLES' && count.integer() % 3 !== 0) count.expected('a multiple of 3');
    const source = reader.readBufferRange(data);
    reader.spend(count.integer() * stride.integer(), count);
    // The decoder would take the memory first, and never give it back.
    if (source.length < leastBytes(mode.value, count.integer(), stride.integer(), source)) {
      data.fail(`its ${source.length} bytes cannot hold ${count.value} elements.`);
    }
    const bytes = new Uint8Array(count.integer() * stride.integer());
    MeshoptDecoder.decodeGltfBuffer(
      bytes,
      count.integer(),
      stride.integer(),
      source,
      mode.string(),
      filter.string('NONE'),
    );
    return bytes;
  },
};

export const MESHOPT_EXTENSIONS: GltfExtension[] = [
  { name: 'KHR_meshopt_compression', ...hooks },
  { name: 'EXT_meshopt_compression', ...hooks },
];
