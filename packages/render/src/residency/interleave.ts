import { DataBuffer } from '@tickwork/scene';
import type { VertexStreamLayout } from '../device/descriptors.js';

export interface VertexStream {
  buffer: DataBuffer;
  /** In bytes. */
  stride: number;
  attributes: VertexStreamLayout['attributes'][0][];
}

/** The most that one attribute takes. */
const VALUE_BYTES = 16;

/** Copies the attributes of some streams into a new one, which is the caller's to dispose. */
export function interleave(streams: readonly VertexStream[], vertexCount: number): VertexStream {
  const parts = streams.flatMap((stream) => stream.attributes.map((attribute) => [stream, attribute] as const));
  const stride = parts.length * VALUE_BYTES;
  const bytes = new Uint8Array(stride * vertexCount);
  const attributes = parts.map(([{ buffer, stride: oldStride }, attribute], index) => {
    const { data } = buffer;
    const source = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    const offset = index * VALUE_BYTES;
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      const start = vertex * oldStride + attribute.offset;
      bytes.set(source.subarray(start, start + VALUE_BYTES), vertex * stride + offset);
    }
    return { ...attribute, offset };
  });
  return { buffer: new DataBuffer(bytes), stride, attributes };
}
