import { describe, requireOneOf, TickworkError } from '@tickwork/core';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { AXES } from '../bodies/body-settings.js';
import type { JointRecord } from '../bodies/records.js';
import { disposedError } from '../errors.js';
import { angleOfTurn, Pose, pointToWorld } from '../nodes/pose.js';
import { requireNumber } from '../solver-numbers.js';
import type { Simulation } from '../world/simulation.js';
import { angleWithin, isWide } from './hinge-range.js';
import { optionsOfJoint, readLimits, readMotor } from './joint-description.js';
import type { JointLimits, JointMotor } from './joint-options.js';

function requireLiveJoint(call: string, joint: JointRecord): JointRecord {
  if (joint.disposed) throw disposedError(call, `the joint of ${describe(joint.body.node)}`);
  return joint;
}

function refuseType(call: string, { description }: JointRecord, expected: string): never {
  throw new TickworkError('WRONG_JOINT_TYPE', `${call}: this is a ${description.type} joint. Call it on ${expected}.`);
}

function requireAxis(call: string, { space }: Simulation, joint: JointRecord, axis: string): number {
  const { length } = requireLiveJoint(call, joint).description.limits;
  const kinds = space.dimensions === 2 ? 'revolute or prismatic' : 'revolute, prismatic or spherical';
  if (length === 0) refuseType(call, joint, `a ${kinds} joint`);
  return AXES.indexOf(requireOneOf(call, 'axis', axis, AXES.slice(0, length)));
}

export function changeLimits(
  simulation: Simulation,
  joint: JointRecord,
  limits: JointLimits | null,
  axis: string,
): void {
  const call = 'joint.setLimits';
  const index = requireAxis(call, simulation, joint, axis);
  const { description } = joint;
  const range = limits === null ? null : readLimits(call, description.type, limits);
  if (description.steering && !(range && isWide(range))) description.steering[index].side = 0;
  description.limits[index] = range;
  simulation.joints.rebuild(joint);
}

export function changeMotor(simulation: Simulation, joint: JointRecord, motor: JointMotor | null, axis: string): void {
  const call = 'joint.setMotor';
  const index = requireAxis(call, simulation, joint, axis);
  joint.description.motors[index] = motor === null ? null : readMotor(call, motor);
  if (simulation.joints.prepareToChange(joint)) simulation.solver.updateMotor(joint, index);
}

/** What joints have in any dimension. */
export abstract class JointBase<Body, Type extends string> {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly #simulation: Simulation;
  readonly #record: JointRecord;

  /** @internal */
  constructor(simulation: Simulation, record: JointRecord) {
    this.#simulation = simulation;
    this.#record = record;
  }

  /** Its type. */
  get type(): Type {
    return this.#record.description.type as Type;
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
    const { body, other, description } = requireLiveJoint('joint.position', this.#record);
    const [pose, otherPose] = [body, other].map((end) => (end ? this.#simulation.poseOf(end) : new Pose()));
    const fromOtherAxes = quat.conjugate([], quat.multiply([], otherPose.rotation, description.otherAxes));
    if (this.type === 'revolute') {
      const turn = quat.multiply([], fromOtherAxes, quat.multiply([], pose.rotation, description.axes));
      return angleWithin(description, 0, angleOfTurn(turn[this.#simulation.space.dimensions === 2 ? 2 : 0], turn[3]));
    }
    pointToWorld(pose.position, pose, description.anchor);
    const gap = [0, 0, 0];
    pointToWorld(gap, otherPose, description.otherAnchor);
    vec3.subtract(gap, pose.position, gap);
    return this.type === 'prismatic'
      ? vec3.transformQuat(gap, gap, fromOtherAxes)[0]
      : Math.sqrt(vec3.squaredLength(gap));
  }

  /** Limits a revolute or prismatic joint, or frees it for null. */
  setLimits(limits: JointLimits | null): this {
    changeLimits(this.#simulation, this.#record, limits, 'x');
    return this;
  }

  /** Drives a revolute or prismatic joint, or lets it run free for null. */
  setMotor(motor: JointMotor | null): this {
    changeMotor(this.#simulation, this.#record, motor, 'x');
    return this;
  }

  /** Changes the length of a rope or the rest length of a spring. */
  setLength(length: number): this {
    const call = 'joint.setLength';
    const { description } = requireLiveJoint(call, this.#record);
    if (this.type !== 'rope' && this.type !== 'spring') refuseType(call, this.#record, 'a rope or a spring');
    description.length = requireNumber(call, 'length', length, 0);
    this.#simulation.joints.rebuild(this.#record);
    return this;
  }

  /**
   * The options with which `addJoint` makes it again. Where the axes of a spherical joint differ, `drives` has the
   * `limits` and `motor` of each instead, for {@link setLimits} and {@link setMotor}.
   */
  getOptions(): Record<string, unknown> {
    return optionsOfJoint(requireLiveJoint('joint.getOptions', this.#record).description);
  }

  /** Lets the bodies go. Later calls do nothing. */
  dispose(): void {
    this.#simulation.joints.dispose(this.#record);
  }
}
