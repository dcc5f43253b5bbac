import type { NumberArray } from '@tickwork/scene';
import { requireLiveBody } from '../bodies/body-actions.js';
import { recordOf, simulationOf } from '../bodies/body-base.js';
import type { BodyRecord } from '../bodies/records.js';
import type { Geometry } from '../colliders/geometry.js';
import { requireNumber } from '../solver-numbers.js';
import { copyVector } from '../space.js';
import type { Simulation } from '../world/simulation.js';
import type { CharacterState } from './character-state.js';

/** What characters have in any dimension, besides what bodies have. */
export interface CharacterBase<Body> {
  /** Whether its last step ended on something that it can stand on. */
  readonly grounded: boolean;
  /** The body that it stands on, or null. */
  readonly ground: Body | null;
  /** How fast it rises. Gravity lowers this, and a floor or a ceiling makes it 0. */
  verticalSpeed: number;
  /** Sends it upwards at `speed`, if it is grounded. Returns whether it was. In the air, set `verticalSpeed`. */
  jump(speed: number): boolean;
  /** Fills `out` with the normal of the ground that it last stood on. */
  getGroundNormal<Out extends NumberArray = number[]>(out?: Out): Out;
  /** Fills `out` with how fast it really moved in its last step, apart from being carried. */
  getVelocity<Out extends NumberArray = number[]>(out?: Out): Out;
  /** Does nothing: turn its node instead. */
  setAngularVelocity(): this;
}

export type BodyClass<Body> = new (simulation: Simulation, record: BodyRecord) => Body;

export function characterOf(body: BodyRecord): CharacterState {
  return body.state.character as CharacterState;
}

/** The state of a character that is about to be told something. */
export function steer(call: string, body: BodyRecord): CharacterState {
  requireLiveBody(call, body);
  return characterOf(body);
}

export function resizeCharacter(
  simulation: Simulation,
  body: BodyRecord,
  createShape: (call: string) => Geometry,
): void {
  const call = 'character.resize';
  requireLiveBody(call, body);
  const geometry = createShape(call);
  const isSimulated = simulation.prepareToChange(call, body);
  body.state.geometry = geometry;
  if (isSimulated) simulation.resizeColliders(body);
}

/** Extends a dimension's class of bodies by what its characters share with the other's. */
export function withCharacter<Body extends object>(Base: BodyClass<Body>): BodyClass<Body & CharacterBase<Body>> {
  class Steered extends (Base as BodyClass<object>) implements CharacterBase<Body> {
    get grounded(): boolean {
      return recordOf(this).isPresent && characterOf(recordOf(this)).motion.isGrounded;
    }

    get ground(): Body | null {
      const ground = this.grounded
        ? simulationOf(this).inSolver.get(characterOf(recordOf(this)).groundSerial)
        : undefined;
      return ground?.isPresent ? (ground.facade as Body) : null;
    }

    get verticalSpeed(): number {
      return characterOf(recordOf(this)).motion.verticalSpeed;
    }
    set verticalSpeed(speed: number) {
      requireNumber('character.verticalSpeed', 'the speed', speed);
      steer('character.verticalSpeed', recordOf(this)).motion.verticalSpeed = speed;
    }

    jump(speed: number): boolean {
      requireNumber('character.jump', 'speed', speed, 0);
      const { motion } = steer('character.jump', recordOf(this));
      if (this.grounded) motion.verticalSpeed = speed;
      return this.grounded;
    }

    getGroundNormal<Out extends NumberArray = number[]>(out?: Out): Out {
      return copyVector(simulationOf(this).space, out, characterOf(recordOf(this)).motion.groundNormal);
    }

    getVelocity<Out extends NumberArray = number[]>(out?: Out): Out {
      return copyVector(simulationOf(this).space, out, characterOf(recordOf(this)).motion.velocity);
    }

    setAngularVelocity(): this {
      return this;
    }
  }
  return Steered as unknown as BodyClass<Body & CharacterBase<Body>>;
}
