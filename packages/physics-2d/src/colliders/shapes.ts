import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { Grid } from './grid.js';

/** A rectangle about its middle. */
export interface BoxShape2D {
  readonly type: 'box';
  /** The size along X. */
  readonly width: number;
  /** The size along Y. */
  readonly height: number;
}

/** A disc. */
export interface CircleShape2D {
  readonly type: 'circle';
  /** Half its width. */
  readonly radius: number;
}

/** A rectangle with round ends, along Y. */
export interface CapsuleShape2D {
  readonly type: 'capsule';
  /** Half its width. */
  readonly radius: number;
  /** Its ends included. */
  readonly height: number;
}

/** The least convex polygon around some points. */
export interface HullShape2D {
  readonly type: 'hull';
  /** Two numbers a point. */
  readonly points: ArrayLike<number>;
}

/** Lines from point to point, for terrain. It has no inside, so it cannot belong to a dynamic body. */
export interface ChainShape2D {
  readonly type: 'chain';
  /** Two numbers a point. */
  readonly points: ArrayLike<number>;
  /** Whether a line leads from the last point back to the first. Default false. */
  readonly closed?: boolean;
}

/** The solid cells of a tile map, without seams. Its top left corner is its origin. Not for dynamic bodies. */
export interface TilesShape2D {
  readonly type: 'tiles';
  /** Row after row, from the top. A cell is solid unless it is 0 or false. */
  readonly cells: ArrayLike<number | boolean>;
  /** Cells in a row. */
  readonly columns: number;
  /** The size of a cell along X. */
  readonly tileWidth: number;
  /** The size of a cell along Y. */
  readonly tileHeight: number;
}

/** Several shapes that act as one. */
export interface CompoundShape2D {
  readonly type: 'compound';
  /** The parts, placed relative to the compound. */
  readonly shapes: readonly ColliderShape2D[];
}

/** Where a shape lies in the space of its node or compound. */
export interface ShapePlacement2D {
  /** Default: the origin. */
  readonly position?: ReadonlyNumberArray;
  /** In radians. Default 0. */
  readonly rotation?: number;
}

/** A shape that a query can sweep or overlap. */
export type ConvexShape2D = BoxShape2D | CircleShape2D | CapsuleShape2D | HullShape2D;

/** A collider, in its node's own units. */
export type ColliderShape2D = (ConvexShape2D | ChainShape2D | TilesShape2D | CompoundShape2D) & ShapePlacement2D;

/** A shape that has been checked, and shares no array with its caller. */
export type SimpleShape =
  BoxShape2D | CircleShape2D | CapsuleShape2D | ((HullShape2D | ChainShape2D) & { points: Float32Array }) | Grid;
