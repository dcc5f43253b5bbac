import { TickworkError } from '@tickwork/core';
import { writeSineCosine } from '@tickwork/scene/internal';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Body } from '../body.js';
import type { RapierSolver } from '../rapier/rapier-solver.js';
import { describe, disposedError, requireNumber, requireOneOf } from '../shared/checks.js';
import { Pose, pointToWorld } from '../shared/pose.js';
import type { JointRecord } from '../shared/records.js';
import type { Simulation } from '../shared/simulation.js';
import {
  type JointDescription,
  type JointLimits,
  type JointMotor,
  type JointType,
  readLimits,
  readMotor,
} from './joint-description.js';

/** One of a spherical joint's own axes. Other joints have only `x`. */
export type JointAxis = 'x' | 'y' | 'z';

const AXES: JointAxis[] = ['x', 'y', 'z'];

/** The angle of a turn about X, by Newton's method, because Math.atan2 differs between JavaScript engines. */
function angleAboutX([x, , , w]: Iterable<number>): number {
  const length = (w < 0 ? -1 : 1) * Math.sqrt(x * x + w * w);
  if (length === 0) return 0;
  const sineCosine = new Float64Array(2);
  let half = x / length;
  for (let round = 0; round < 4; round++) {
    sineCosine[0] = half;
    writeSineCosine(sineCosine, 0);
    half += (x * sineCosine[1] - w * sineCosine[0]) / length;
  }
  return 2 * half;
}

/** Holds two bodies together. It acts while both are simulated, and is disposed with either. */
export class Joint {
  readonly #simulation: Simulation;
  readonly #record: JointRecord<JointDescription>;

  /** @internal */
  constructor(simulation: Simulation, record: JointRecord<JointDescription>) {
    this.#simulation = simulation;
    this.#record = record;
  }

  /** Its kind. */
  get type(): JointType {
    return this.#record.description.type;
  }

  /** The body that limits and motors speak of. */
  get body(): Body {
    return this.#record.body.facade as Body;
  }

  /** The body that it is joined to, or null for the world. */
  get other(): Body | null {
    return (this.#record.other?.facade as Body) ?? null;
  }

  /** Whether it, one of its bodies or its world is disposed. */
  get disposed(): boolean {
    return this.#record.disposed;
  }

  /** A revolute joint's angle, from -π to π; a prismatic one's travel; for the rest, the gap between the anchors. */
  get position(): number {
    const { body, other, description } = this.#requireAlive('joint.position');
    const [pose, otherPose] = [body, other].map((end) => (end ? this.#simulation.poseOf(end) : new Pose()));
    const fromOtherAxes = quat.conjugate([], quat.multiply([], otherPose.rotation, description.otherAxes));
    if (this.type === 'revolute') {
      return angleAboutX(quat.multiply([], fromOtherAxes, quat.multiply([], pose.rotation, description.axes)));
    }
    pointToWorld(pose.position, pose, description.anchor);
    const gap = [0, 0, 0];
    pointToWorld(gap, otherPose, description.otherAnchor);
    vec3.subtract(gap, pose.position, gap);
    return this.type === 'prismatic'
      ? vec3.transformQuat(gap, gap, fromOtherAxes)[0]
      : Math.sqrt(vec3.squaredLength(gap));
  }

  /** Limits a revolute, prismatic or spherical joint, or frees it for null. */
  setLimits(limits: JointLimits | null, axis: JointAxis = 'x'): this {
    const call = 'joint.setLimits';
    const index = this.#requireAxis(call, axis);
    this.#record.description.limits[index] = limits === null ? null : readLimits(call, this.type, limits);
    this.#simulation.joints.rebuild(this.#record);
    return this;
  }

  /** Drives a revolute, prismatic or spherical joint, or lets it run free for null. */
  setMotor(motor: JointMotor | null, axis: JointAxis = 'x'): this {
    const call = 'joint.setMotor';
    const index = this.#requireAxis(call, axis);
    this.#record.description.motors[index] = motor === null ? null : readMotor(call, motor);
    const { joints, solver } = this.#simulation;
    if (joints.prepareToChange(this.#record)) (solver as RapierSolver).updateMotor(this.#record, index);
    return this;
  }

  /** Changes the length of a rope or the rest length of a spring. */
  setLength(length: number): this {
    const call = 'joint.setLength';
    const { description } = this.#requireAlive(call);
    if (this.type !== 'rope' && this.type !== 'spring') this.#refuseType(call, 'a rope or a spring');
    description.length = requireNumber(call, 'length', length, 0);
    this.#simulation.joints.rebuild(this.#record);
    return this;
  }

  /** Lets the bodies go. Later calls do nothing. */
  dispose(): void {
    this.#simulation.joints.dispose(this.#record);
  }

  #requireAlive(call: string): JointRecord<JointDescription> {
    if (this.disposed) throw disposedError(call, `the joint of ${describe(this.#record.body.node)}`);
    return this.#record;
  }

  #requireAxis(call: string, axis: JointAxis): number {
    const { length } = this.#requireAlive(call).description.limits;
    if (length === 0) this.#refuseType(call, 'a revolute, prismatic or spherical joint');
    return AXES.indexOf(requireOneOf(call, 'axis', axis, AXES.slice(0, length)));
  }

  #refuseType(call: string, expected: string): never {
    throw new TickworkError('WRONG_JOINT_TYPE', `${call}: this is a ${this.type} joint. Call it on ${expected}.`);
  }
}
