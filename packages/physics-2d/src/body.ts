import { requireOneOf } from '@tickwork/core';
import { BodyBase, type BodySettings } from '@tickwork/physics-core';
import {
  checkVector,
  type Push,
  pushBody,
  readVelocity,
  recordOf,
  requireNumber,
  simulationOf,
  teleportBody,
  writeVelocity,
} from '@tickwork/physics-core/internal';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { ColliderFit2D } from './colliders/fit.js';
import type { ColliderShape2D } from './colliders/shapes.js';
import { setTile } from './colliders/tile-edits.js';
import type { Joint2D } from './joints/joint.js';

/** How a 2D body behaves. Its `density` is in kilograms per square metre. */
export interface BodySettings2D extends BodySettings {
  /** Axes along which the simulation may not move it. Default none. */
  lockPosition: boolean | 'x' | 'y' | 'xy';
  /** Whether the simulation may not turn it. Default false. */
  lockRotation: boolean;
}

/** What a 2D body is made with. */
export interface BodyOptions2D extends Partial<BodySettings2D> {
  /** A shape, or a way to fit one to the sprites and meshes of the node and its descendants. Default `auto`. */
  collider?: ColliderFit2D | ColliderShape2D;
  /** The velocity with which it starts. */
  velocity?: ReadonlyNumberArray;
  /** The spin with which it starts. */
  angularVelocity?: number;
}

const aboutZ = (call: string, amount: number): number[] => [0, 0, requireNumber(call, 'the amount', amount)];

/**
 * A node's part in a 2D simulation, from `world.addBody`. Vectors are in world space, and a positive angle turns +X
 * towards +Y. Forces and impulses act on dynamic bodies only, and throw `BODY_NOT_IN_SCENE` while the node is in no scene.
 */
export class Body2D extends BodyBase<Body2D, Joint2D, BodySettings2D, ColliderFit2D | ColliderShape2D> {
  /** Its spin, in radians per second. */
  getAngularVelocity(): number {
    return readVelocity(simulationOf(this), recordOf(this))[5];
  }

  /** Sets its spin. A kinematic body then turns by itself. */
  setAngularVelocity(spin: number): this {
    const call = 'body.setAngularVelocity';
    writeVelocity(call, simulationOf(this), recordOf(this), aboutZ(call, spin), 3);
    return this;
  }

  /** Sets its velocity. A kinematic body then moves by itself, until its velocity and spin are 0 again. */
  setVelocity(x: number, y: number): this {
    writeVelocity('body.setVelocity', simulationOf(this), recordOf(this), checkVector('body.setVelocity', x, y, 0), 0);
    return this;
  }

  /** Pushes it throughout the next step, at its centre of mass or at a `point`. Call it in each step that it lasts. */
  applyForce(x: number, y: number, point?: ReadonlyNumberArray): this {
    return this.#push('body.applyForce', 'force', x, y, point);
  }

  /** Changes its momentum at once, as by a blow at its centre of mass or at a `point`. */
  applyImpulse(x: number, y: number, point?: ReadonlyNumberArray): this {
    return this.#push('body.applyImpulse', 'impulse', x, y, point);
  }

  /** Twists it throughout the next step. */
  applyTorque(torque: number): this {
    return this.#twist('body.applyTorque', 'torque', torque);
  }

  /** Changes its angular momentum at once. */
  applyAngularImpulse(impulse: number): this {
    return this.#twist('body.applyAngularImpulse', 'angularImpulse', impulse);
  }

  /** Puts it and its node somewhere at once, without sweeping or blending. It keeps its velocity. */
  teleport(x: number, y: number, rotation?: number): this {
    teleportBody('body.teleport', simulationOf(this), recordOf(this), checkVector('body.teleport', x, y, 0), rotation);
    return this;
  }

  /**
   * Makes one cell of its `tiles` collider solid or empty, at a cost that does not depend on the size of the map. The
   * collider's first cell is at column 0 and row 0. As in `cells`, all but 0 and false is solid.
   */
  setTile(column: number, row: number, solid: boolean | number): this {
    const call = 'body.setTile';
    const isSolid = typeof solid === 'number' ? Boolean(solid) : requireOneOf(call, 'solid', solid, [true, false]);
    setTile(call, simulationOf(this), recordOf(this), column, row, isSolid);
    return this;
  }

  #push(call: string, kind: Push, x: number, y: number, point?: ReadonlyNumberArray): this {
    pushBody(call, simulationOf(this), recordOf(this), kind, checkVector(call, x, y, 0), point);
    return this;
  }

  #twist(call: string, kind: Push, amount: number): this {
    pushBody(call, simulationOf(this), recordOf(this), kind, aboutZ(call, amount));
    return this;
  }
}
