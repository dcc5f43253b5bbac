import { JointBase, type JointLimits, type JointMotor } from '@tickwork/physics-core';
import { changeLimits, changeMotor, type JointRecord, type Simulation } from '@tickwork/physics-core/internal';
import type { Body } from '../body.js';
import type { JointType } from './joint-options.js';

/** One of a spherical joint's own axes. Other joints have only `x`. */
export type JointAxis = 'x' | 'y' | 'z';

/** Holds two bodies together. It acts while both are simulated, and is disposed with either. */
export class Joint extends JointBase<Body, JointType> {
  readonly #simulation: Simulation;
  readonly #record: JointRecord;

  /** @internal */
  constructor(simulation: Simulation, record: JointRecord) {
    super(simulation, record);
    this.#simulation = simulation;
    this.#record = record;
  }

  /** Limits a revolute, prismatic or spherical joint, or frees it for null. */
  override setLimits(limits: JointLimits | null, axis: JointAxis = 'x'): this {
    changeLimits(this.#simulation, this.#record, limits, axis);
    return this;
  }

  /** Drives a revolute, prismatic or spherical joint, or lets it run free for null. */
  override setMotor(motor: JointMotor | null, axis: JointAxis = 'x'): this {
    changeMotor(this.#simulation, this.#record, motor, axis);
    return this;
  }
}
