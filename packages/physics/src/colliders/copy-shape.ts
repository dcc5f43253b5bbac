import { requireInteger } from '@tickwork/core';
import { invalidCollider, readCapsule, readNumbers, readSize } from '@tickwork/physics-core/internal';
import type { ColliderShape, CompoundShape, MeshShape, SimpleShape } from './shapes.js';

/** A mesh without the triangles that have no area, which the solver cannot take; null if none is left. */
export function createMeshShape(points: Float32Array, indices: ArrayLike<number>): SimpleShape | null {
  const kept: number[] = [];
  const edge = (from: number, to: number, axis: number): number => points[to * 3 + axis] - points[from * 3 + axis];
  for (let at = 0; at + 2 < indices.length; at += 3) {
    const [first, second, third] = [indices[at], indices[at + 1], indices[at + 2]];
    const hasArea = [0, 1, 2].some((axis) => {
      const next = (axis + 1) % 3;
      return (
        edge(first, second, axis) * edge(first, third, next) !== edge(first, second, next) * edge(first, third, axis)
      );
    });
    if (hasArea) kept.push(first, second, third);
  }
  return kept.length > 0 ? { type: 'mesh', points, indices: Uint32Array.from(kept) } : null;
}

function readMesh(call: string, shape: MeshShape): SimpleShape {
  const points = readNumbers(call, 'points', shape.points, shape.indices ? 3 : 9);
  const count = points.length / 3;
  const indices = shape.indices
    ? Array.from(shape.indices, (index) => requireInteger(call, 'an index', index, 0, count - 1))
    : Array.from({ length: count }, (_, index) => index);
  if (indices.length % 3 !== 0) throw invalidCollider(call, `there are ${indices.length} indices. Give 3 a triangle.`);
  const mesh = createMeshShape(points, indices);
  if (mesh === null) throw invalidCollider(call, 'no triangle of the mesh has an area. Give at least one that has.');
  return mesh;
}

/** Checks and copies one shape, whose type and names are known to be right. */
export function copyShape(call: string, shape: Exclude<ColliderShape, CompoundShape>): SimpleShape {
  const size = (name: string): number => readSize(call, shape, name);
  switch (shape.type) {
    case 'box':
      return { type: 'box', width: size('width'), height: size('height'), depth: size('depth') };
    case 'sphere':
      return { type: 'sphere', radius: size('radius') };
    case 'capsule':
      return readCapsule(call, shape);
    case 'cylinder':
      return { type: 'cylinder', radius: size('radius'), height: size('height') };
    case 'hull':
      return { type: 'hull', points: readNumbers(call, 'points', shape.points, 3) };
    case 'mesh':
      return readMesh(call, shape);
    case 'heightField': {
      const columns = requireInteger(call, 'columns', shape.columns, 2, 0xffff);
      const heights = readNumbers(call, 'heights', shape.heights, columns);
      if (heights.length === columns) throw invalidCollider(call, 'the height field has 1 row. Give at least 2.');
      return { type: 'heightField', heights, columns, width: size('width'), depth: size('depth') };
    }
  }
}
