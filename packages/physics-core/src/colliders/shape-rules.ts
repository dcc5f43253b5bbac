import type { SceneNode } from '@tickwork/scene';
import type { Pose } from '../nodes/pose.js';

/** What shapes of any dimension have. */
export interface AnyShape {
  readonly type: string;
}

/** One collider, with the 4x4 matrix from its own space to its node's. */
export interface Part<Shape extends AnyShape = AnyShape> {
  shape: Shape;
  matrix: number[];
}

/** A shape at its final size, with its pose relative to its body. */
export interface Solid<Shape> {
  shape: Shape;
  pose: Pose;
}

/** A shape that is a grid, as boxes in its own space. All vectors have three numbers. */
export interface Cells {
  /** The box around all cells, and the size of one, which is infinite where there is only one layer. */
  middle: number[];
  halves: number[];
  size: number[];
  /** Visits the cells that meet some bounds. One is exact if it fills its box. */
  visit(least: number[], most: number[], each: (middle: number[], halves: number[], isExact: boolean) => void): void;
}

export type HasBody = (node: SceneNode) => boolean;

/** The shapes that one dimension has. */
export interface ShapeRules {
  /** The types, each with its own fields. */
  readonly fields: Readonly<Record<string, readonly string[]>>;
  /** The types that a query can take. */
  readonly convexTypes: readonly string[];
  /** The types that no dynamic body can have. */
  readonly sceneryTypes: readonly string[];
  /** The ways to fit colliders to a node. */
  readonly fits: readonly string[];
  /** A collider as code, for messages. */
  readonly example: string;
  /** Checks and copies one shape, whose type and names are known to be right. */
  copy(call: string, shape: AnyShape): AnyShape;
  /** Gives no parts if the node draws nothing. `isSolid` asks for shapes that have an inside. */
  fit(call: string, node: SceneNode, fit: string, isSolid: boolean, hasBody: HasBody): Part[];
  /** The same type of shape under a matrix whose axes have these lengths, if there is one. A mirror is a negative X. */
  stretch(shape: AnyShape, lengths: number[], isSheared: boolean): AnyShape | null;
  /** Any shape under any matrix, made of points. */
  bake(shape: AnyShape, matrix: number[]): AnyShape;
  /** A hull of the points that is thick enough to have a mass. */
  createHull(points: Float32Array): AnyShape;
  /** The shapes that a given one becomes in the solver, if that is more than one. */
  split?(shape: AnyShape): AnyShape[];
  /** Null unless the shape is a grid. */
  cellsOf(shape: AnyShape): Cells | null;
  /** The box around some points, and its middle. */
  boxAround(points: Float32Array): { shape: AnyShape; middle: number[] };
  /** The radius of a sphere about a shape's origin that holds it. */
  reachOf(shape: AnyShape): number;
}

export function isHull(shape: AnyShape): shape is AnyShape & { points: Float32Array } {
  return shape.type === 'hull';
}
