import type { NumberArray, ReadonlyNumberArray } from '@tickwork/scene';
import { type ColliderFit, createGeometry } from './colliders/fit.js';
import type { ColliderShape } from './colliders/shapes.js';
import type { Joint } from './joints/joint.js';
import { toVector } from './rapier/convert.js';
import type { RapierSolver } from './rapier/rapier-solver.js';
import { BodyBase, readVelocity, requireLiveBody, requireSimulated, writeVelocity } from './shared/body-base.js';
import type { BodySettings } from './shared/body-settings.js';
import { readUnitVector, readVector, refuse, requireNumber } from './shared/checks.js';
import type { BodyRecord } from './shared/records.js';
import type { Simulation } from './shared/simulation.js';

/** What a body is made with. */
export interface BodyOptions extends Partial<BodySettings> {
  /** A shape, or a way to fit one to the meshes of the node and its descendants. Default `auto`. */
  collider?: ColliderFit | ColliderShape;
  /** The velocity with which it starts. */
  velocity?: ReadonlyNumberArray;
  /** The spin with which it starts. */
  angularVelocity?: ReadonlyNumberArray;
}

const checked = /* @__PURE__ */ new Float64Array(3);

/** Valid until the next call. */
export function checkVector(call: string, x: number, y: number, z: number): Float64Array {
  checked[0] = requireNumber(call, 'x', x);
  checked[1] = requireNumber(call, 'y', y);
  checked[2] = requireNumber(call, 'z', z);
  return checked;
}

export function copyVector<Out extends NumberArray>(out: Out | undefined, source: ArrayLike<number>, at = 0): Out {
  const target: NumberArray = out ?? [];
  for (let axis = 0; axis < 3; axis++) target[axis] = source[at + axis];
  return target as Out;
}

/**
 * A node's part in a simulation, from `world.addBody`. Vectors are in world space. Forces and impulses act on dynamic
 * bodies only, and throw `BODY_NOT_IN_SCENE` while the node is in no scene.
 */
export class Body extends BodyBase<Body, Joint> {
  readonly #simulation: Simulation;
  readonly #record: BodyRecord;

  /** @internal */
  constructor(simulation: Simulation, record: BodyRecord) {
    super(simulation, record);
    this.#simulation = simulation;
    this.#record = record;
  }

  /** Fills `out` with the velocity of its centre of mass. */
  getVelocity<Out extends NumberArray = number[]>(out?: Out): Out {
    return copyVector(out, readVelocity(this.#simulation, this.#record));
  }

  /** Sets its velocity. A kinematic body then moves by itself, until its velocity and spin are 0 again. */
  setVelocity(x: number, y: number, z: number): this {
    const call = 'body.setVelocity';
    writeVelocity(call, this.#simulation, this.#record, [...checkVector(call, x, y, z)], 0);
    return this;
  }

  /** Fills `out` with its spin: the axis, times radians per second. */
  getAngularVelocity<Out extends NumberArray = number[]>(out?: Out): Out {
    return copyVector(out, readVelocity(this.#simulation, this.#record), 3);
  }

  /** Sets its spin. A kinematic body then turns by itself. */
  setAngularVelocity(x: number, y: number, z: number): this {
    const call = 'body.setAngularVelocity';
    writeVelocity(call, this.#simulation, this.#record, [...checkVector(call, x, y, z)], 3);
    return this;
  }

  /** Pushes it throughout the next step, at its centre of mass or at a `point`. Call it in each step that it lasts. */
  applyForce(x: number, y: number, z: number, point?: ReadonlyNumberArray): this {
    return this.#push('body.applyForce', point ? 'addForceAtPoint' : 'addForce', x, y, z, point);
  }

  /** Twists it throughout the next step. */
  applyTorque(x: number, y: number, z: number): this {
    return this.#push('body.applyTorque', 'addTorque', x, y, z);
  }

  /** Changes its momentum at once, as by a blow at its centre of mass or at a `point`. */
  applyImpulse(x: number, y: number, z: number, point?: ReadonlyNumberArray): this {
    return this.#push('body.applyImpulse', point ? 'applyImpulseAtPoint' : 'applyImpulse', x, y, z, point);
  }

  /** Changes its angular momentum at once. */
  applyAngularImpulse(x: number, y: number, z: number): this {
    return this.#push('body.applyAngularImpulse', 'applyTorqueImpulse', x, y, z);
  }

  /** Puts it and its node somewhere at once, without sweeping or blending. It keeps its velocity. */
  teleport(x: number, y: number, z: number, rotation?: ReadonlyNumberArray): this {
    const call = 'body.teleport';
    const position = checkVector(call, x, y, z).slice();
    const turn = rotation ? readUnitVector(call, 'rotation', rotation, new Float64Array(4)) : null;
    const record = this.#record;
    requireLiveBody(call, record);
    const isSimulated = this.#simulation.prepareToMove(call, record);
    const isUpright = record.state.character !== null;
    if (isSimulated) this.#simulation.place(record, position, isUpright ? null : turn);
    else this.node.setWorldPosition(x, y, z);
    if (turn && (isUpright || !isSimulated)) this.node.setWorldRotation(turn[0], turn[1], turn[2], turn[3]);
    this.#simulation.poses?.teleport(this.node);
    return this;
  }

  /** Replaces its colliders, or fits them again after its meshes have changed. Its contacts end, and begin again. */
  setCollider(collider: ColliderFit | ColliderShape = 'auto'): this {
    const call = 'body.setCollider';
    const simulation = this.#simulation;
    const record = this.#record;
    requireLiveBody(call, record);
    if (record.state.character) refuse(call, 'the body', this.node, 'no character, or call character.resize');
    const geometry = createGeometry(call, this.node, collider, this.settings, simulation.hasBody);
    const isSimulated = simulation.prepareToChange(call, record);
    record.state.geometry = geometry;
    if (isSimulated) simulation.replaceColliders(record);
    return this;
  }

  #push(
    call: string,
    method:
      | 'addForce'
      | 'addForceAtPoint'
      | 'addTorque'
      | 'applyImpulse'
      | 'applyImpulseAtPoint'
      | 'applyTorqueImpulse',
    x: number,
    y: number,
    z: number,
    point?: ReadonlyNumberArray,
  ): this {
    const amount = toVector(checkVector(call, x, y, z));
    const at = point && toVector(readVector(call, 'point', point, checked));
    requireSimulated(call, this.#simulation, this.#record);
    if (this.type !== 'dynamic') return this;
    const rigidBody = (this.#simulation.solver as RapierSolver).rigidBodyOf(this.#record);
    if (method === 'addForceAtPoint' || method === 'applyImpulseAtPoint') rigidBody[method](amount, at ?? amount, true);
    else rigidBody[method](amount, true);
    if (method.startsWith('add')) this.#simulation.forced.add(this.#record);
    return this;
  }
}
