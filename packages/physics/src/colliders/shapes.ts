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
