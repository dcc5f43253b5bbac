import { describe, requireInteger, requireOneOf } from '@tickwork/core';
import type { CommonCharacterOptions } from '@tickwork/physics-core';
import {
  ALL_GROUPS,
  type BodyState,
  createCharacterState,
  type Geometry,
  invalidCollider,
  readParts,
  requireNumber,
  type Simulation,
} from '@tickwork/physics-core/internal';
import type { SceneNode } from '@tickwork/scene';
import { fitParts } from '../colliders/fit.js';
import type { BoxShape2D } from '../colliders/shapes.js';

/** A 2D character's shape, in its node's own units. */
export interface CharacterSize2D {
  /** A `box`, the default, stands squarely on a ledge; a `capsule` slides off edges and round corners. */
  shape?: 'box' | 'capsule';
  /** Default: that of what the node draws, on which the shape is then centred along Y. */
  height?: number;
  /** Default: with a `height`, half of it; else that of what the node draws. */
  width?: number;
  /** How far the shape's centre is above the node's origin. With a `height`, default 0. */
  offset?: number;
}

/** What a 2D character is made with. */
export interface CharacterOptions2D extends CharacterSize2D, CommonCharacterOptions {
  /** The groups that it passes through, and stands on only when it comes from above. Default none. */
  oneWayMask?: number;
  /** For a view from above: it has no gravity and no ground, and slides along all that it meets. Default false. */
  topDown?: boolean;
}

export const SIZE_NAMES = ['shape', 'width', 'height', 'offset'];

export function createOutline(
  call: string,
  { space, hasBody }: Simulation,
  node: SceneNode,
  size: CharacterSize2D,
): Geometry {
  const type = requireOneOf(call, 'shape', size.shape ?? 'box', ['box', 'capsule'] as const);
  let drawn = { width: (size.height ?? 0) / 2, height: size.height, offset: 0 };
  if (size.height === undefined) {
    const [part] = fitParts(call, node, 'box', hasBody);
    if (!part) throw invalidCollider(call, `${describe(node)} draws nothing to fit a shape to. Pass a height.`);
    drawn = { ...(part.shape as BoxShape2D), offset: part.matrix[13] * space.up };
  }
  const { height = drawn.height, offset = drawn.offset } = size;
  const { width = type === 'box' ? drawn.width : Math.min(drawn.width, height as number) } = size;
  const shape = type === 'box' ? { type, width, height } : { type, radius: width / 2, height };
  const position = [0, requireNumber(call, 'offset', offset) * space.up];
  return { fit: null, parts: readParts(call, space, { ...shape, position }) };
}

export function createCharacterState2D(
  call: string,
  simulation: Simulation,
  node: SceneNode,
  options: CharacterOptions2D,
): BodyState {
  const names = [...SIZE_NAMES, 'oneWayMask', 'topDown'];
  const state = createCharacterState(call, simulation.space, options, names, () =>
    createOutline(call, simulation, node, options),
  );
  state.character.oneWayMask = requireInteger(call, 'oneWayMask', options.oneWayMask ?? 0, 0, ALL_GROUPS);
  state.character.isTopDown = requireOneOf(call, 'topDown', options.topDown ?? false, [true, false]);
  return state;
}
