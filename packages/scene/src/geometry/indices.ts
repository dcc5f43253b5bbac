import { describeValue } from '@tickwork/core';
import { DataBuffer } from './data-buffer.js';
import { invalidGeometry } from './vertex-attribute.js';

/** A buffer of vertex numbers. */
export type IndexBuffer = DataBuffer<Uint16Array | Uint32Array>;

/** Vertex numbers, in any integer array or in a buffer that is shared. */
export type IndexInput = readonly number[] | Uint8Array | Uint16Array | Uint32Array | IndexBuffer;

/** WebGL2 always reads this 16-bit index as the end of a strip, so a primitive with such a vertex needs 32 bits. */
const RESTART_INDEX = 0xffff;

export function requireIndicesWithin(indices: ArrayLike<number>, vertexCount: number): void {
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (index >>> 0 === index && index < vertexCount) continue;
    throw invalidGeometry(
      `indices[${at}] is ${index}, but there are ${vertexCount} vertices. Use whole numbers below that.`,
    );
  }
}

/** Checks indices, and gives them in a type that both backends read alike. */
export function planIndices(input: IndexInput, vertexCount: number): IndexBuffer | Uint16Array | Uint32Array {
  const values = input instanceof DataBuffer ? input.data : input;
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
    throw invalidGeometry(`"indices" is ${describeValue(input)}. Pass an array of whole numbers, or a DataBuffer.`);
  }
  requireIndicesWithin(values, vertexCount);
  const fitsShort = vertexCount <= RESTART_INDEX;
  const isUsable = values instanceof Uint32Array || (values instanceof Uint16Array && fitsShort);
  if (isUsable) return input as IndexBuffer | Uint16Array | Uint32Array;
  return fitsShort ? Uint16Array.from(values) : Uint32Array.from(values);
}
