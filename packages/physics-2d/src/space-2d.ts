import { refuseArgument } from '@tickwork/core';
import { COMMON_JOINTS, requireNumber, type Space } from '@tickwork/physics-core/internal';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import { createShapeRules } from './colliders/shape-rules.js';
import { QueryHit2D } from './queries.js';
import { fromVector, toAngle, toShape, toVector, writeTurn } from './rapier/convert.js';

/** A third number is passed over, so that a node's position can be given as it is. */
function readPoint(call: string, name: string, value: ReadonlyNumberArray): number[] {
  if (value?.length !== 2 && value?.length !== 3) refuseArgument(call, name, value, 'an array of 2 numbers');
  return [requireNumber(call, name, value[0]), requireNumber(call, name, value[1]), 0];
}

export function createSpace(up: 1 | -1, unit: number): Space {
  return {
    dimensions: 2,
    worldName: 'PhysicsWorld2D',
    up,
    unit,
    shapes: createShapeRules(up),
    jointOptions: { ...COMMON_JOINTS, revolute: ['limits', 'motor'] },
    readPoint,
    readSpin: (call, name, value) => [0, 0, requireNumber(call, name, value)],
    readRotation(call, name, value): number[] {
      const quaternion = [0, 0, 0, 1];
      writeTurn(quaternion, 0, requireNumber(call, `${name}, in radians,`, value));
      return quaternion;
    },
    createHit: () => new QueryHit2D(),
    toVector,
    fromVector,
    toRotation: toAngle,
    fromRotation: (out, angle: number) => writeTurn(out, 0, angle),
    toShape,
  };
}
