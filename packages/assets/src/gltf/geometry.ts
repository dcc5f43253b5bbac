// Turns accessors into the read-only buffers that all loads of a file share.
import { type BufferArray, DataBuffer, type IndexBuffer, type VertexAttribute } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { AccessorData } from './accessors.js';
import type { ModelReader } from './model-reader.js';
import type { Vertices } from './vertices.js';

/** The attributes that the reader gives a primitive. */
export type GltfAttribute = 'position' | 'normal' | 'tangent' | 'uv' | 'uv1' | 'color';

/** The two modes that WebGPU lacks, and which therefore get indices of another topology. */
export type Rejoining = 'loop' | 'fan';

/** The types of accessor that each may have, and how many of their numbers count. Assimp gives coordinates a third. */
export const SHAPES: Record<GltfAttribute, [types: string[], components: number]> = {
  position: [['VEC3', 'VEC4'], 3],
  normal: [['VEC3', 'VEC4'], 3],
  tangent: [['VEC4'], 4],
  uv: [['VEC2', 'VEC3', 'VEC4'], 2],
  uv1: [['VEC2', 'VEC3', 'VEC4'], 2],
  color: [['VEC3', 'VEC4'], 4],
};
const LONGEST_STRIDE_BYTES = 252;
/** The next index would restart a strip. */
const MOST_SHORT_INDEXED_VERTICES = 0xffff;

/** The geometry of `key`, which is made only if no earlier load's is still alive. */
export function share(reader: ModelReader, key: string, make: () => VertexAttribute): VertexAttribute {
  reader.signal.throwIfAborted();
  const geometry = reader.file.shareGeometry(key, make);
  reader.task.hold(geometry.buffer);
  return geometry;
}

export function wrap(data: BufferArray, components: number, place: JsonValue): VertexAttribute {
  const buffer = new DataBuffer(data, { name: `${place.url}#${place.pointer}`, readOnly: true });
  return { buffer, components, offset: 0, stride: components };
}

function requireFinitePositions({ data, count, offset, stride }: AccessorData, place: JsonValue): void {
  for (let vertex = 0, at = offset; vertex < count; vertex++, at += stride) {
    if (!Number.isFinite(data[at] + data[at + 1] + data[at + 2])) {
      place.fail(`vertex ${vertex} is at (${data.subarray(at, at + 3).join(', ')}). Positions must be finite.`);
    }
  }
}

function readVertexData(vertices: Vertices, name: GltfAttribute, reference: JsonValue): AccessorData {
  const [types, mostComponents] = SHAPES[name];
  const whole = vertices.read(reference, types);
  const accessor = { ...whole, components: Math.min(whole.components, mostComponents) };
  // Integers can mean only fractions here, whether or not the exporter says so.
  return name === 'position' || name.startsWith('uv') ? accessor : { ...accessor, normalized: true };
}

export function readAttribute(
  reader: ModelReader,
  vertices: Vertices,
  name: GltfAttribute,
  reference: JsonValue,
): VertexAttribute {
  const json = reference.follow('accessors');
  vertices.requireAll(reference);
  return share(reader, `${SHAPES[name]} ${name === 'position'} ${json.index} ${vertices.key}`, () => {
    const accessor = readVertexData(vertices, name, reference);
    const { data, count, components, offset, stride, normalized } = accessor;
    const isFloat = data instanceof Float32Array;
    if (name === 'position' && isFloat) requireFinitePositions(accessor, json);
    const isInterleaved = stride > components && data.length === count * stride;
    if (isFloat && isInterleaved && stride * 4 <= LONGEST_STRIDE_BYTES) {
      const rows = share(reader, `rows ${json.get('bufferView').value} ${data.byteOffset} ${count}`, () => {
        reader.spend(data.byteLength, json);
        return wrap(data, stride, json);
      });
      return { buffer: rows.buffer, components, offset, stride };
    }
    // Both backends read integers only as fractions, and only in whole multiples of four bytes.
    const isUsable =
      isFloat || (normalized && data.BYTES_PER_ELEMENT < 4 && (components * data.BYTES_PER_ELEMENT) % 4 === 0);
    const values = isUsable ? reader.accessors.packed(accessor, json) : reader.accessors.toFloats(accessor, json);
    return wrap(values, components, json);
  });
}

/** The indices of a primitive, in a type that the engine takes without copying; null if it needs none. */
export function readIndices(
  reader: ModelReader,
  reference: JsonValue,
  vertices: Vertices,
  rejoining?: Rejoining,
): IndexBuffer | null {
  const hasIndices = reference.exists || vertices.isNarrowed;
  if (!hasIndices && !rejoining) return null;
  const vertexCount = vertices.count;
  const isLong = vertexCount > MOST_SHORT_INDEXED_VERTICES;
  const source = hasIndices ? `${reference.value} ${isLong} ${vertices.key}` : `of ${vertexCount}`;
  const { buffer } = share(reader, `indices ${rejoining} ${source}`, () => {
    const accessor = hasIndices ? vertices.readIndices(reference) : undefined;
    // Long indices from the file stay so, since shortening one that is too large would hide the fault.
    const type = isLong || (accessor?.data instanceof Uint32Array && !vertices.isNarrowed) ? Uint32Array : Uint16Array;
    const given =
      accessor &&
      (accessor.data instanceof type
        ? reader.accessors.packed(accessor, reference)
        : reader.accessors.pack(accessor, reference, type));
    if (given && !rejoining) return wrap(given, 1, reference);

    const count = given?.length ?? vertexCount;
    const length = rejoining === 'loop' ? count + 1 : Math.max(0, count - 2) * 3;
    reader.spend(length * type.BYTES_PER_ELEMENT, reference);
    const indices = new type(length);
    for (let at = 0; at < length; at++) {
      // Triangle i of a fan is (i + 1, i + 2, 0).
      const corner = at % 3;
      const from = rejoining === 'loop' ? at % count : corner === 2 ? 0 : (at - corner) / 3 + corner + 1;
      indices[at] = given ? given[from] : from;
    }
    return wrap(indices, 1, reference);
  });
  return buffer as IndexBuffer;
}
