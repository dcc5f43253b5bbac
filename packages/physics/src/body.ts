import { BodyBase, type BodySettings } from '@tickwork/physics-core';
import {
  checkVector,
  copyVector,
  type Push,
  pushBody,
  readVelocity,
  recordOf,
  simulationOf,
  teleportBody,
  writeVelocity,
} from '@tickwork/physics-core/internal';
import type { NumberArray, ReadonlyNumberArray } from '@tickwork/scene';
import type { ColliderFit } from './colliders/fit.js';
import type { ColliderShape } from './colliders/shapes.js';
import type { Joint } from './joints/joint.js';

/** What a body is made with. */
export interface BodyOptions extends Partial<BodySettings> {
  /** A shape, or a way to fit one to the meshes of the node and its descendants. Default `auto`. */
  collider?: ColliderFit | ColliderShape;
  /** The velocity with which it starts. */
  velocity?: ReadonlyNumberArray;
  /** The spin with which it starts. */
  angularVelocity?: ReadonlyNumberArray;
}

/**
 * A node's part in a simulation, from `world.addBody`. Vectors are in world space. Forces and impulses act on dynamic
 * bodies only, and throw `BODY_NOT_IN_SCENE` while the node is in no scene.
 */
export class Body extends BodyBase<Body, Joint, BodySettings, ColliderFit | ColliderShape> {
  /** Sets its velocity. A kinematic body then moves by itself, until its velocity and spin are 0 again. */
  setVelocity(x: number, y: number, z: number): this {
    const call = 'body.setVelocity';
    writeVelocity(call, simulationOf(this), recordOf(this), checkVector(call, x, y, z), 0);
    return this;
  }

  /** Fills `out` with its spin: the axis, times radians per second. */
  getAngularVelocity<Out extends NumberArray = number[]>(out?: Out): Out {
    return copyVector(simulationOf(this).space, out, readVelocity(simulationOf(this), recordOf(this)), 3);
  }

  /** Sets its spin. A kinematic body then turns by itself. */
  setAngularVelocity(x: number, y: number, z: number): this {
    const call = 'body.setAngularVelocity';
    writeVelocity(call, simulationOf(this), recordOf(this), checkVector(call, x, y, z), 3);
    return this;
  }

  /** Pushes it throughout the next step, at its centre of mass or at a `point`. Call it in each step that it lasts. */
  applyForce(x: number, y: number, z: number, point?: ReadonlyNumberArray): this {
    return this.#push('body.applyForce', 'force', x, y, z, point);
  }

  /** Twists it throughout the next step. */
  applyTorque(x: number, y: number, z: number): this {
    return this.#push('body.applyTorque', 'torque', x, y, z);
  }

  /** Changes its momentum at once, as by a blow at its centre of mass or at a `point`. */
  applyImpulse(x: number, y: number, z: number, point?: ReadonlyNumberArray): this {
    return this.#push('body.applyImpulse', 'impulse', x, y, z, point);
  }

  /** Changes its angular momentum at once. */
  applyAngularImpulse(x: number, y: number, z: number): this {
    return this.#push('body.applyAngularImpulse', 'angularImpulse', x, y, z);
  }

  /** Puts it and its node somewhere at once, without sweeping or blending. It keeps its velocity. */
  teleport(x: number, y: number, z: number, rotation?: ReadonlyNumberArray): this {
    const call = 'body.teleport';
    teleportBody(call, simulationOf(this), recordOf(this), checkVector(call, x, y, z), rotation);
    return this;
  }

  #push(call: string, kind: Push, x: number, y: number, z: number, point?: ReadonlyNumberArray): this {
    pushBody(call, simulationOf(this), recordOf(this), kind, checkVector(call, x, y, z), point);
    return this;
  }
}
