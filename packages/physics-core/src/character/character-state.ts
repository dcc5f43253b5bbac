import { requireOptions } from '@tickwork/core';
import { writeSineCosine } from '@tickwork/scene/internal';
import { type BodySettings, DEFAULT_SETTINGS, mergeSettings } from '../bodies/body-settings.js';
import { type BodyState, createBodyState } from '../bodies/records.js';
import type { Geometry } from '../colliders/geometry.js';
import { requireNumber } from '../solver-numbers.js';
import type { Space } from '../space.js';

/** How a character moves, in any dimension. The defaults of lengths are in metres. */
export interface CommonCharacterOptions
  extends Partial<Pick<BodySettings, 'gravity' | 'gravityScale' | 'group' | 'mask' | 'friction'>> {
  /** The steepest slope that it can stand on, in radians. It slides down steeper ones. Default 50°. */
  maxSlope?: number;
  /** The highest step that it walks up. Default 0.35 m. */
  stepHeight?: number;
  /** The deepest drop that it follows without falling. Default 0.35 m. */
  snapDistance?: number;
  /** The most force with which it pushes dynamic bodies. Default 500 N. */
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
  /** The groups that stop it only from above. */
  oneWayMask: number;
  /** Whether its next step begins by sinking through the one-way platform under it. */
  isDropping: boolean;
  /** Whether it has no ground, and slides along everything alike. */
  isTopDown: boolean;
  motion: Motion;
  /** The serial of the body that it stands on, or 0. */
  groundSerial: number;
  /** Where its last step ended. If it is anywhere else, it has been teleported. */
  lastPosition: number[];
}

const OPTION_NAMES = [
  'maxSlope',
  'stepHeight',
  'snapDistance',
  'pushForce',
  'gravity',
  'gravityScale',
  'group',
  'mask',
  'friction',
];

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

/** @param ownNames The options that only this dimension has. */
export function createCharacterState(
  call: string,
  space: Space,
  options: CommonCharacterOptions,
  ownNames: readonly string[],
  createShape: () => Geometry,
): BodyState & { character: CharacterState } {
  requireOptions(call, options, [...ownNames, ...OPTION_NAMES]);
  const { unit } = space;
  const {
    maxSlope = (50 * Math.PI) / 180,
    stepHeight = 0.35 * unit,
    snapDistance = 0.35 * unit,
    pushForce = 500 * unit,
  } = options;
  const sineCosine = Float64Array.of(requireNumber(call, 'maxSlope, in radians,', maxSlope, 0, 1.5), 0);
  writeSineCosine(sineCosine, 0);
  const character: CharacterState = {
    // Normals come in 32 bits, and a slope of exactly the limit should count.
    leastNormalY: sineCosine[1] - 1e-3,
    stepHeight: requireNumber(call, 'stepHeight', stepHeight, 0),
    snapDistance: requireNumber(call, 'snapDistance', snapDistance, 0),
    pushForce: requireNumber(call, 'pushForce', pushForce, 0),
    oneWayMask: 0,
    isDropping: false,
    isTopDown: false,
    motion: createMotion(),
    groundSerial: 0,
    lastPosition: [0, 0, 0],
  };
  const settings = mergeSettings(call, space, DEFAULT_SETTINGS, { ...options, type: 'kinematic' });
  return Object.assign(createBodyState(settings, createShape()), { character });
}
