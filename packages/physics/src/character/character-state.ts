import type { SceneNode } from '@tickwork/scene';
import { writeSineCosine } from '@tickwork/scene/internal';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { fitParts, type Geometry } from '../colliders/fit.js';
import { invalidCollider, readShape } from '../colliders/shapes.js';
import { type BodySettings, DEFAULT_SETTINGS, mergeSettings } from '../shared/body-settings.js';
import { describe, requireNumber, requireOptions, SMALLEST } from '../shared/checks.js';
import { type BodyState, createBodyState } from '../shared/records.js';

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
export interface CharacterOptions
  extends CharacterSize,
    Partial<Pick<BodySettings, 'gravity' | 'gravityScale' | 'group' | 'mask' | 'friction'>> {
  /** The steepest slope that it can stand on, in radians. It slides down steeper ones. Default 50°. */
  maxSlope?: number;
  /** The highest step that it walks up, in metres. Default 0.35. */
  stepHeight?: number;
  /** The deepest drop that it follows without falling, in metres. Default 0.35. */
  snapDistance?: number;
  /** The most force with which it pushes dynamic bodies, in newtons. Default 500. */
  pushForce?: number;
}

/** What a character is told to do, and what it knows from its last step. */
export interface Motion {
  /** The X and Z of the velocity that it is asked to have. */
  walk: number[];
  verticalSpeed: number;
  /** The velocity that it had from its ground, which it keeps in the air. */
  drift: number[];
  /** How fast it really moved. */
  velocity: number[];
  isGrounded: boolean;
  groundNormal: number[];
  /** Where it stands, in the world and in the space of its ground. */
  foothold: number[];
  localFoothold: number[];
}

export interface CharacterState {
  /** The cosine of the steepest slope. */
  leastNormalY: number;
  stepHeight: number;
  snapDistance: number;
  pushForce: number;
  motion: Motion;
  /** The serial of the body that it stands on, or 0. */
  groundSerial: number;
  /** Where its last step ended. If it is anywhere else, it has been teleported. */
  lastPosition: number[];
}

export const SIZE_NAMES = ['height', 'radius', 'offset'];

export function createMotion(): Motion {
  const zero = (): number[] => [0, 0, 0];
  return {
    walk: [0, 0],
    verticalSpeed: 0,
    drift: zero(),
    velocity: zero(),
    isGrounded: false,
    groundNormal: [0, 1, 0],
    foothold: zero(),
    localFoothold: zero(),
  };
}

export function createCapsule(
  call: string,
  node: SceneNode,
  size: CharacterSize,
  hasBody: (node: SceneNode) => boolean,
): Geometry {
  let { height, radius, offset } = size;
  if (height === undefined) {
    const [fitted] = fitParts(call, node, 'capsule', true, hasBody);
    if (fitted?.shape.kind !== 'capsule') {
      throw invalidCollider(call, `${describe(node)} has no mesh to fit a capsule to. Pass a height.`);
    }
    height = fitted.shape.height;
    radius ??= fitted.shape.radius;
    offset ??= fitted.matrix[13];
  }
  radius ??= requireNumber(call, 'height', height, SMALLEST) / 4;
  const shape = readShape(call, { kind: 'capsule', radius, height }, ['capsule'], []);
  const matrix = mat4.fromTranslation([], [0, requireNumber(call, 'offset', offset ?? 0), 0]) as number[];
  return { fit: null, parts: [{ shape, matrix }] };
}

export function createCharacterState(
  call: string,
  node: SceneNode,
  options: CharacterOptions,
  hasBody: (node: SceneNode) => boolean,
): BodyState<Geometry> {
  const ownNames = ['maxSlope', 'stepHeight', 'snapDistance', 'pushForce'];
  requireOptions(call, options, [...SIZE_NAMES, ...ownNames, 'gravity', 'gravityScale', 'group', 'mask', 'friction']);
  const { maxSlope = (50 * Math.PI) / 180, stepHeight = 0.35, snapDistance = 0.35, pushForce = 500 } = options;
  const sineCosine = Float64Array.of(requireNumber(call, 'maxSlope, in radians,', maxSlope, 0, 1.5), 0);
  writeSineCosine(sineCosine, 0);
  const character: CharacterState = {
    // Normals come in 32 bits, and a slope of exactly the limit should count.
    leastNormalY: sineCosine[1] - 1e-3,
    stepHeight: requireNumber(call, 'stepHeight', stepHeight, 0),
    snapDistance: requireNumber(call, 'snapDistance', snapDistance, 0),
    pushForce: requireNumber(call, 'pushForce', pushForce, 0),
    motion: createMotion(),
    groundSerial: 0,
    lastPosition: [0, 0, 0],
  };
  const settings = mergeSettings(call, DEFAULT_SETTINGS, { ...options, type: 'kinematic' });
  return Object.assign(createBodyState(settings, createCapsule(call, node, options, hasBody)), { character });
}
