import { invalidCollider, readCapsule, readNumbers, readSize, requireInteger } from '@tickwork/physics-core/internal';
import type { PrimitiveShape, ReadonlyNumberArray } from '@tickwork/scene';

/** The least convex solid around some points. */
export interface HullShape {
  readonly type: 'hull';
  /** Three numbers a point. */
  readonly points: ArrayLike<number>;
}

/** A surface of triangles. It has no inside, so it cannot belong to a dynamic body. */
export interface MeshShape {
  readonly type: 'mesh';
  /** Three numbers a vertex. */
  readonly points: ArrayLike<number>;
  /** Three a triangle. Without them, vertices are taken in order. */
  readonly indices?: ArrayLike<number>;
}

/** A grid of heights, centred on the origin. It cannot belong to a dynamic body. */
export interface HeightFieldShape {
  readonly type: 'heightField';
  /** Row after row, from -Z to +Z; each row from -X to +X. */
  readonly heights: ArrayLike<number>;
  /** Heights in a row. */
  readonly columns: number;
  /** The size along X. */
  readonly width: number;
  /** The size along Z. */
  readonly depth: number;
}

/** Several shapes that act as one. */
export interface CompoundShape {
  readonly type: 'compound';
  /** The parts, placed relative to the compound. */
  readonly shapes: readonly ColliderShape[];
}

/** Where a shape lies in the space of its node or compound. */
export interface ShapePlacement {
  /** Default: the origin. */
  readonly position?: ReadonlyNumberArray;
  /** A quaternion. Default: none. */
  readonly rotation?: ReadonlyNumberArray;
}

/** A shape that a query can sweep or overlap. */
export type ConvexShape = PrimitiveShape | HullShape;

/** A collider, in its node's own units. Capsules and cylinders stand along Y, and a capsule's height includes its caps. */
export type ColliderShape = (ConvexShape | MeshShape | HeightFieldShape | CompoundShape) & ShapePlacement;

/** A shape that has been checked, and shares no array with its caller. */
export type SimpleShape =
  | PrimitiveShape
  | (HullShape & { points: Float32Array })
  | (MeshShape & { points: Float32Array; indices: Uint32Array })
  | (HeightFieldShape & { heights: Float32Array });

export const SHAPE_FIELDS: Record<ColliderShape['type'], string[]> = {
  box: ['width', 'height', 'depth'],
  sphere: ['radius'],
  capsule: ['radius', 'height'],
  cylinder: ['radius', 'height'],
  hull: ['points'],
  mesh: ['points', 'indices'],
  heightField: ['heights', 'columns', 'width', 'depth'],
  compound: ['shapes'],
};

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
