import { requireOptions } from '@tickwork/core';
import {
  type BodyRecord,
  checkVector,
  recordOf,
  resizeCharacter,
  type Simulation,
  simulationOf,
  steer,
  withCharacter,
} from '@tickwork/physics-core/internal';
import { Body } from '../body.js';
import { type CharacterSize, createCapsule, SIZE_NAMES } from './character-shape.js';

/**
 * A kinematic body that you steer, from `world.addCharacter`. Up is +Y, and the world's gravity along it applies. The
 * world moves its node but never turns it, so face it as you like. It sends contact events for all that it touches.
 */
export class Character extends withCharacter(Body) {
  /** @internal */
  constructor(simulation: Simulation, record: BodyRecord) {
    super(simulation, record);
  }

  /** Makes it walk at a velocity along the world's X and Z, from now until the next call. */
  walk(x: number, z: number): this {
    checkVector('character.walk', x, 0, z);
    const { walk } = steer('character.walk', recordOf(this)).motion;
    walk[0] = x;
    walk[1] = z;
    return this;
  }

  /** Sets what {@link walk} and {@link verticalSpeed} do, at once. */
  override setVelocity(x: number, y: number, z: number): this {
    checkVector('character.setVelocity', x, y, z);
    this.walk(x, z).verticalSpeed = y;
    return this;
  }

  /** Gives it another capsule, as for crouching. To keep its feet in place, give an `offset` to match. */
  resize(size: CharacterSize): this {
    resizeCharacter(simulationOf(this), recordOf(this), (call) =>
      createCapsule(call, simulationOf(this), this.node, requireOptions(call, size, SIZE_NAMES)),
    );
    return this;
  }
}
