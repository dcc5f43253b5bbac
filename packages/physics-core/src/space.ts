import type { NumberArray, ReadonlyNumberArray } from '@tickwork/scene';
import type { AnyShape, ShapeRules } from './colliders/shape-rules.js';
import type { HitBase } from './queries/query-types.js';
import type { RapierModule, RapierShape, RapierVector } from './rapier/rapier-api.js';
import { readUnitVector } from './solver-numbers.js';

/** Checks and copies what a user gave. */
type Reader<Given> = (call: string, name: string, value: Given) => number[];

/**
 * All that differs between 2D and 3D, apart from the solver. Inside a world everything has three dimensions, as nodes
 * do: a 2D vector has a Z of 0, and a 2D rotation is a quaternion about Z.
 */
export interface Space {
  readonly dimensions: 2 | 3;
  /** The name of the world's class, for messages. */
  readonly worldName: string;
  /** The sign of Y towards the sky. */
  readonly up: 1 | -1;
  /** How many of the world's units make a metre. */
  readonly unit: number;
  readonly shapes: ShapeRules;
  /** The types of joint, each with the options that only it takes. */
  readonly jointOptions: Readonly<Record<string, readonly string[]>>;

  readonly readPoint: Reader<ReadonlyNumberArray>;
  /** Gives a quaternion. */
  readonly readRotation: Reader<unknown>;
  /** Gives an axis times radians per second. */
  readonly readSpin: Reader<unknown>;
  createHit(): HitBase<unknown>;

  /** These convert to and from what Rapier's own classes take. */
  toVector(values: ArrayLike<number>): RapierVector;
  fromVector<Out extends NumberArray>(out: Out, vector: RapierVector): Out;
  toRotation(quaternion: ArrayLike<number>): unknown;
  fromRotation(out: Float64Array, rotation: unknown): void;
  toShape(rapier: RapierModule, shape: AnyShape): RapierShape;
}

export function readDirection(call: string, name: string, value: ReadonlyNumberArray, space: Space): number[] {
  return readUnitVector(call, name, space.readPoint(call, name, value), [0, 0, 0]);
}

/** Copies as many numbers as a user's vector has. */
export function copyVector<Out extends NumberArray>(
  { dimensions }: Space,
  out: Out | undefined,
  source: ArrayLike<number>,
  at = 0,
): Out {
  const target: NumberArray = out ?? [];
  for (let axis = 0; axis < dimensions; axis++) target[axis] = source[at + axis];
  return target as Out;
}
