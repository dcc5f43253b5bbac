import { requireInstance, requireOptions } from '@tickwork/core';
import { requireAlive } from '../require-alive.js';
import { Primitive } from './primitive.js';
import { cornerOffset, countTriangles } from './topology.js';
import { invalidGeometry, type VertexAttribute } from './vertex-attribute.js';

/** What {@link computeNormals} takes. */
export interface ComputeNormalsOptions {
  /**
   * Whether vertices at one place get one normal, which hides texture seams and rounds hard edges. Default: true for a
   * primitive without indices, which has no other way to say what is joined.
   */
  weld?: boolean;
}

/** Gives each vertex the mean normal of the triangles around it, by area. Call it again after moving vertices. */
export function computeNormals(primitive: Primitive, options: ComputeNormalsOptions = {}): Primitive {
  requireInstance('computeNormals', 'primitive', primitive, Primitive);
  requireAlive('computeNormals', primitive);
  const { topology, vertexCount } = primitive;
  if (!topology.startsWith('triangle')) {
    throw invalidGeometry(`computeNormals: a ${topology} has no faces. Pass a primitive of triangles.`);
  }
  if (primitive.procedural) throw invalidGeometry('computeNormals: it is procedural. Make normals in its shader.');
  const position = primitive.getAttribute('position');
  const indices = primitive.indices?.data;
  const { weld = !indices } = requireOptions('computeNormals', options, ['weld']);
  const owners = weld ? findFirstAtSamePlace(position, vertexCount) : null;

  const sums = new Float64Array(vertexCount * 3);
  const corners = [0, 0, 0];
  const triangleCount = countTriangles(topology, indices?.length ?? vertexCount);
  for (let triangle = 0; triangle < triangleCount; triangle++) {
    for (let corner = 0; corner < 3; corner++) {
      const at = cornerOffset(topology === 'triangle-strip', triangle, corner);
      const vertex = indices ? indices[at] : at;
      corners[corner] = owners ? owners[vertex] : vertex;
    }
    addFaceNormal(sums, position, corners);
  }

  const normal = new Float32Array(vertexCount * 3);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const at = (owners ? owners[vertex] : vertex) * 3;
    const length = Math.sqrt(sums[at] * sums[at] + sums[at + 1] * sums[at + 1] + sums[at + 2] * sums[at + 2]);
    // A vertex of no face still needs a length of 1.
    if (!(length > 0)) normal[vertex * 3 + 1] = 1;
    else for (let axis = 0; axis < 3; axis++) normal[vertex * 3 + axis] = sums[at + axis] / length;
  }
  return primitive.getAttribute('normal') ? primitive.update('normal', normal) : primitive.set({ normal });
}

/** Adds the cross product of a triangle's edges, whose length is twice its area, to the sum of each corner. */
function addFaceNormal(sums: Float64Array, { buffer, offset, stride }: VertexAttribute, corners: number[]): void {
  const data = buffer.data;
  const first = offset + corners[0] * stride;
  const second = offset + corners[1] * stride;
  const third = offset + corners[2] * stride;
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    const cross =
      (data[second + next] - data[first + next]) * (data[third + last] - data[first + last]) -
      (data[second + last] - data[first + last]) * (data[third + next] - data[first + next]);
    for (let corner = 0; corner < 3; corner++) sums[corners[corner] * 3 + axis] += cross;
  }
}

function findFirstAtSamePlace({ buffer: { data }, offset, stride }: VertexAttribute, vertexCount: number): Uint32Array {
  const firstByPlace = new Map<string, number>();
  return Uint32Array.from({ length: vertexCount }, (_, vertex) => {
    const at = offset + vertex * stride;
    const place = `${data[at]} ${data[at + 1]} ${data[at + 2]}`;
    const first = firstByPlace.get(place) ?? vertex;
    firstByPlace.set(place, first);
    return first;
  });
}
