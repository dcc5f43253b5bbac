import { requireInteger, requireOptions } from '@tickwork/core';
import {
  ALL_GROUPS,
  type BodyRecord,
  characterOf,
  checkVector,
  recordOf,
  requireNumber,
  resizeCharacter,
  type Simulation,
  simulationOf,
  steer,
  withCharacter,
} from '@tickwork/physics-core/internal';
import { Body2D } from '../body.js';
import { type CharacterSize2D, createOutline, SIZE_NAMES } from './character-shape.js';

/**
 * A kinematic 2D body that you steer, from `world.addCharacter`. The world's gravity along Y applies. The world moves
 * its node but never turns it, so turn or mirror it as you like. It sends contact events for all that it touches.
 */
export class Character2D extends withCharacter(Body2D) {
  /** @internal */
  constructor(simulation: Simulation, record: BodyRecord) {
    super(simulation, record);
  }

  /** Makes it walk at a speed along the world's X, from now until the next call. */
  walk(speed: number): this {
    requireNumber('character.walk', 'speed', speed);
    steer('character.walk', recordOf(this)).motion.walk[0] = speed;
    return this;
  }

  /** Sets what {@link walk} and {@link verticalSpeed} do, from a velocity in world space. This steers it in a top-down game. */
  override setVelocity(x: number, y: number): this {
    checkVector('character.setVelocity', x, y, 0);
    this.walk(x).verticalSpeed = y * simulationOf(this).space.up;
    return this;
  }

  /** The groups that it stands on only when it comes from above. To drop through a platform, {@link dropThrough}. */
  get oneWayMask(): number {
    return characterOf(recordOf(this)).oneWayMask;
  }
  set oneWayMask(mask: number) {
    const call = 'character.oneWayMask';
    steer(call, recordOf(this)).oneWayMask = requireInteger(call, 'the mask', mask, 0, ALL_GROUPS);
  }

  /** Lets it fall through the one-way platform that it stands on. Returns whether it stood on one. */
  dropThrough(): boolean {
    const state = steer('character.dropThrough', recordOf(this));
    if (((this.ground?.settings.group ?? 0) & state.oneWayMask) === 0) return false;
    state.motion.isGrounded = false;
    state.isDropping = true;
    return true;
  }

  /** Gives it another shape, as for crouching. To keep its feet in place, give an `offset` to match. */
  resize(size: CharacterSize2D): this {
    const simulation = simulationOf(this);
    resizeCharacter(simulation, recordOf(this), (call) =>
      createOutline(call, simulation, this.node, requireOptions(call, size, SIZE_NAMES)),
    );
    return this;
  }
}
