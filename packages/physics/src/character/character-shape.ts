import { describe } from '@tickwork/core';
import type { CommonCharacterOptions } from '@tickwork/physics-core';
import {
  type Geometry,
  invalidCollider,
  requireNumber,
  type Simulation,
  SMALLEST,
} from '@tickwork/physics-core/internal';
import type { SceneNode } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { copyShape } from '../colliders/copy-shape.js';
import { fitParts } from '../colliders/fit.js';

/** A character's capsule, in its node's own units. */
export interface CharacterSize {
  /** Caps included. Default: that of the node's meshes, on which the capsule is then centred. */
  height?: number;
  /** Default: with a `height`, a quarter of it; else half the width of the node's meshes. */
  radius?: number;
  /** How far the capsule's centre is above the node's origin. With a `height`, default 0. */
  offset?: number;
}

/** What a character is made with. */
export interface CharacterOptions extends CharacterSize, CommonCharacterOptions {}

export const SIZE_NAMES = ['height', 'radius', 'offset'];

export function createCapsule(call: string, { hasBody }: Simulation, node: SceneNode, size: CharacterSize): Geometry {
  let { height, radius, offset } = size;
  if (height === undefined) {
    const [fitted] = fitParts(call, node, 'capsule', true, hasBody);
    if (fitted?.shape.type !== 'capsule') {
      throw invalidCollider(call, `${describe(node)} has no mesh to fit a capsule to. Pass a height.`);
    }
    height = fitted.shape.height;
    radius ??= fitted.shape.radius;
    offset ??= fitted.matrix[13];
  }
  radius ??= requireNumber(call, 'height', height, SMALLEST) / 4;
  const shape = copyShape(call, { type: 'capsule', radius, height });
  const matrix = mat4.fromTranslation([], [0, requireNumber(call, 'offset', offset ?? 0), 0]) as number[];
  return { fit: null, parts: [{ shape, matrix }] };
}
