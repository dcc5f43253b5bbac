import type { Rotation } from '@dimforge/rapier3d-deterministic-compat';
import { COMMON_JOINTS, readUnitVector, readVector, type Space } from '@tickwork/physics-core/internal';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import { SHAPES_3D } from './colliders/shape-rules.js';
import { QueryHit } from './queries.js';
import { fromVector, toRotation, toShape, toVector } from './rapier/convert.js';

const readThree = (call: string, name: string, value: unknown): number[] =>
  readVector(call, name, value as ReadonlyNumberArray, [0, 0, 0]);

export const SPACE_3D: Space = {
  dimensions: 3,
  worldName: 'PhysicsWorld',
  up: 1,
  unit: 1,
  shapes: SHAPES_3D,
  jointOptions: { ...COMMON_JOINTS, revolute: ['axis', 'limits', 'motor'], spherical: ['axis'] },
  readPoint: readThree,
  readSpin: readThree,
  readRotation: (call, name, value) => readUnitVector(call, name, value as ReadonlyNumberArray, [0, 0, 0, 1]),
  createHit: () => new QueryHit(),
  toVector,
  fromVector,
  toRotation,
  fromRotation: (out, { x, y, z, w }: Rotation) => out.set([x, y, z, w]),
  toShape,
};
