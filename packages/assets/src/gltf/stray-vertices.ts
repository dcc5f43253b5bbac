// A GPU draws a mesh without the triangles that have a corner at NaN or past its vertices, so such files are about.
import type { PrimitiveTopology } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import { type Rejoining, SHAPES } from './geometry.js';
import type { ModelReader } from './model-reader.js';
import type { Selection } from './vertices.js';

/** What is left of a primitive, as a list of points, lines or triangles. */
export interface SoundPart extends Selection {
  readonly topology: PrimitiveTopology;
}

const LISTS = ['point-list', 'line-list', 'triangle-list'] as const;

/** A primitive without what touches a stray vertex; null if it has none. */
export function dropStrayVertices(
  reader: ModelReader,
  position: JsonValue,
  indexReference: JsonValue,
  [topology, rejoining]: [PrimitiveTopology, Rejoining?],
): SoundPart | null {
  const { accessors } = reader;
  const { data, count: total, offset, stride } = accessors.read(position, SHAPES.position[0]);
  const given = indexReference.exists
    ? accessors.packed(accessors.readIndices(indexReference, 'SCALAR'), indexReference)
    : null;
  const count = given?.length ?? total;
  const corners = topology === 'point-list' ? 1 : topology.startsWith('line') ? 2 : 3;
  const step = topology.endsWith('strip') || rejoining ? 1 : corners;
  const room = Math.ceil(count / step) * corners;
  reader.spend(4 * (2 * total + room), position);

  // One more than each vertex's new number, so that 0 is a vertex that has none yet.
  const places = new Uint32Array(total);
  const isSound = (vertex: number): boolean => {
    const at = offset + vertex * stride;
    return vertex < total && Number.isFinite(data[at] + data[at + 1] + data[at + 2]);
  };
  const vertices = new Uint32Array(total);
  const indices = new Uint32Array(room);
  const shape = Array<number>(corners).fill(0);
  let [kept, length] = [0, 0];
  for (let first = 0; first + corners <= count + Number(rejoining === 'loop'); first += step) {
    // Every other triangle of a strip runs the other way round.
    const isTurned = topology === 'triangle-strip' && first % 2 === 1;
    for (let corner = 0; corner < corners; corner++) {
      const at = rejoining === 'fan' && corner === 0 ? 0 : (first + (isTurned ? 2 - corner : corner)) % count;
      shape[corner] = given ? given[at] : at;
    }
    if (!shape.every(isSound)) continue;
    for (const vertex of shape) {
      if (places[vertex] === 0) {
        vertices[kept++] = vertex;
        places[vertex] = kept;
      }
      indices[length++] = places[vertex] - 1;
    }
  }
  const isWhole = places.every((_, vertex) => isSound(vertex)) && (given?.every((vertex) => vertex < total) ?? true);
  if (isWhole) return null;
  return { topology: LISTS[corners - 1], vertices: vertices.subarray(0, kept), indices: indices.subarray(0, length) };
}
