import type { NumberArray } from '@tickwork/scene';
import { Body, checkVector, copyVector } from '../body.js';
import { requireLiveBody } from '../shared/body-base.js';
import { requireNumber, requireOptions } from '../shared/checks.js';
import type { BodyRecord } from '../shared/records.js';
import type { Simulation } from '../shared/simulation.js';
import { type CharacterSize, type CharacterState, createCapsule, type Motion, SIZE_NAMES } from './character-state.js';

/**
 * A kinematic body that you steer, from `world.addCharacter`. Up is +Y, and the world's gravity along it applies. The
 * world moves its node but never turns it, so face it as you like. It sends contact events for all that it touches.
 */
export class Character extends Body {
  readonly #simulation: Simulation;
  readonly #record: BodyRecord;

  /** @internal */
  constructor(simulation: Simulation, record: BodyRecord) {
    super(simulation, record);
    this.#simulation = simulation;
    this.#record = record;
  }

  /** Whether its last step ended on something that it can stand on. */
  get grounded(): boolean {
    return this.simulated && this.#state.motion.isGrounded;
  }

  /** The body that it stands on, or null. */
  get ground(): Body | null {
    const ground = this.grounded ? this.#simulation.inSolver.get(this.#state.groundSerial) : undefined;
    return ground?.isPresent ? (ground.facade as Body) : null;
  }

  /** How fast it rises. Gravity lowers this, and a floor or a ceiling makes it 0. */
  get verticalSpeed(): number {
    return this.#state.motion.verticalSpeed;
  }
  set verticalSpeed(speed: number) {
    requireNumber('character.verticalSpeed', 'the speed', speed);
    this.#steer('character.verticalSpeed').verticalSpeed = speed;
  }

  /** Makes it walk at a velocity along the world's X and Z, from now until the next call. */
  walk(x: number, z: number): this {
    checkVector('character.walk', x, 0, z);
    const { walk } = this.#steer('character.walk');
    walk[0] = x;
    walk[1] = z;
    return this;
  }

  /** Sends it upwards at `speed`, if it is grounded. Returns whether it was. In the air, set `verticalSpeed`. */
  jump(speed: number): boolean {
    requireNumber('character.jump', 'speed', speed, 0);
    const motion = this.#steer('character.jump');
    if (this.grounded) motion.verticalSpeed = speed;
    return this.grounded;
  }

  /** Fills `out` with the normal of the ground that it last stood on. */
  getGroundNormal<Out extends NumberArray = number[]>(out?: Out): Out {
    return copyVector(out, this.#state.motion.groundNormal);
  }

  /** Fills `out` with how fast it really moved in its last step, apart from being carried. */
  override getVelocity<Out extends NumberArray = number[]>(out?: Out): Out {
    return copyVector(out, this.#state.motion.velocity);
  }

  /** Sets what {@link walk} and {@link verticalSpeed} do, at once. */
  override setVelocity(x: number, y: number, z: number): this {
    checkVector('character.setVelocity', x, y, z);
    this.walk(x, z).verticalSpeed = y;
    return this;
  }

  /** Does nothing: turn its node instead. */
  override setAngularVelocity(): this {
    return this;
  }

  /** Gives it another capsule, as for crouching. To keep its feet in place, give an `offset` to match. */
  resize(size: CharacterSize): this {
    const call = 'character.resize';
    const simulation = this.#simulation;
    requireLiveBody(call, this.#record);
    const geometry = createCapsule(call, this.node, requireOptions(call, size, SIZE_NAMES), simulation.hasBody);
    const isSimulated = simulation.prepareToChange(call, this.#record);
    this.#record.state.geometry = geometry;
    if (isSimulated) simulation.resizeColliders(this.#record);
    return this;
  }

  get #state(): CharacterState {
    return this.#record.state.character as CharacterState;
  }

  #steer(call: string): Motion {
    requireLiveBody(call, this.#record);
    return this.#state.motion;
  }
}
