import * as quat from 'gl-matrix/esm/quat.js';
import { type BodyRecord, type JointRecord, NO_HANDLE } from '../bodies/records.js';
import { angleWithin, findGoal, isWide, windowOf } from '../joints/hinge-range.js';
import type { JointDescription } from '../joints/joint-description.js';
import { angleOfTurn, Pose } from '../nodes/pose.js';
import type { RapierSolver } from './rapier-solver.js';

/** The first body of every world has no colliders, and holds the joints that go to the world itself. */
const ANCHOR_HANDLE = 0;

/** Rapier's motors take the shorter way round, so one with limits is never sent farther than this at once. */
const LONGEST_LEG = 2.5;

/** In metres or radians a second. */
const CREEP = 2;

/** In radians a second. A fast motor would drive a hinge past its limit, so it is slowed as it gets there. */
const FAST = 10;
const LANDING_SPEED = 5;

const isFast = (motor: JointDescription['motors'][0]): boolean =>
  !!motor && !motor.stiffness && Math.abs(motor.velocity) > FAST;

const pose = /* @__PURE__ */ new Pose();
const turn = /* @__PURE__ */ new Float64Array(4);

function needsSteering({ type, limits, motors }: JointDescription, axis: number): boolean {
  const [range, motor] = [limits[axis], motors[axis]];
  if (type === 'prismatic' || !range) return false;
  if (isWide(range) || isFast(motor)) return true;
  return !!motor?.stiffness && range.some((limit) => Math.abs(motor.position - limit) > LONGEST_LEG);
}

/** The joints of one Rapier world. */
export class RapierJoints {
  readonly #solver: RapierSolver;
  /** Joints whose limits or motors may depend on their angles. */
  readonly #steered = new Set<JointRecord>();
  /** Restored bodies, which get their joints later. */
  #adopted: BodyRecord[] = [];

  constructor(solver: RapierSolver) {
    this.#solver = solver;
  }

  add(joint: JointRecord): void {
    const solver = this.#solver;
    const { raw } = solver.world.impulseJoints;
    const { description } = joint;
    joint.handle = solver.createJoint(description, joint.body.state.handle, joint.other?.state.handle ?? ANCHOR_HANDLE);
    raw.jointSetContactsEnabled(joint.handle, description.collide);
    description.limits.forEach((limits, axis) => {
      if (limits) this.#applyLimits(joint, axis);
      if (description.motors[axis]) this.applyMotor(joint, axis);
    });
    this.watch(joint);
  }

  adopt(body: BodyRecord): void {
    this.#adopted.push(body);
  }

  applyMotor(joint: JointRecord, axis: number, goal?: number, speed = 0): void {
    const { handle, description, body, other } = joint;
    const { raw } = this.#solver.world.impulseJoints;
    const rawAxis = this.#solver.axisOf(description, axis);
    const { position = 0, velocity = 0, stiffness = 0, damping = 0, maxForce = 0 } = description.motors[axis] ?? {};
    const leverage = description.type === 'revolute' ? body.state.leverage * (other?.state.leverage ?? 1) : 1;
    raw.jointConfigureMotor(handle, rawAxis, goal ?? position, (speed || velocity) / leverage, stiffness, damping);
    raw.jointSetMotorMaxForce(handle, rawAxis, maxForce * leverage);
    if (description.steering) description.steering[axis].speed = speed;
    this.watch(joint);
  }

  beforeStep(): void {
    if (this.#adopted.length > 0) {
      for (const body of this.#adopted) for (const joint of body.joints) this.watch(joint);
      this.#adopted = [];
    }
    if (this.#steered.size === 0) return;
    const isAwake = (end: BodyRecord | null): boolean => !!end?.movesItself && !this.#solver.isSleeping(end);
    const awake: JointRecord[] = [];
    for (const joint of this.#steered) {
      if (joint.handle === NO_HANDLE) this.#steered.delete(joint);
      else if (isAwake(joint.body) || isAwake(joint.other)) awake.push(joint);
    }
    // A restored world has met its joints in another order.
    for (const joint of awake.sort((one, another) => one.handle - another.handle)) this.#steer(joint);
  }

  /** Whether a motor is so slow that the solver could put its bodies to sleep, which stops it. */
  #creeps({ description: { type, motors } }: JointRecord): boolean {
    const slow = type === 'prismatic' ? CREEP * this.#solver.space.unit : CREEP;
    return motors.some((motor) => !!motor?.velocity && !motor.stiffness && Math.abs(motor.velocity) < slow);
  }

  /** Notes a joint's new limits or motor, or a new collider at one of its ends. */
  watch(joint: JointRecord): void {
    const { description } = joint;
    if (joint.handle === NO_HANDLE) return;
    const isAxle = description.type === 'revolute' && (!description.limits[0] || !!description.motors[0]);
    for (const end of isAxle ? [joint.body, joint.other] : []) {
      if (end?.state.settings.type === 'dynamic') this.#solver.turntables.add(end);
    }
    if (this.#creeps(joint) || description.limits.some((_, axis) => needsSteering(description, axis)))
      this.#steered.add(joint);
  }

  #applyLimits({ handle, description }: JointRecord, axis: number): void {
    const [least, most] = windowOf(description, axis);
    this.#solver.world.impulseJoints.raw.jointSetLimits(handle, this.#solver.axisOf(description, axis), least, most);
  }

  #steer(joint: JointRecord): void {
    const { body, other, description } = joint;
    if (this.#creeps(joint)) {
      for (const end of [body, other]) if (end?.state.settings.type === 'dynamic') this.#solver.setSleeping(end, false);
    }
    quat.copy(turn, description.otherAxes);
    if (other) {
      this.#solver.readPose(other, pose);
      quat.multiply(turn, pose.rotation, turn);
    }
    this.#solver.readPose(body, pose);
    quat.multiply(turn, quat.conjugate(turn, turn), quat.multiply(pose.rotation, pose.rotation, description.axes));

    description.limits.forEach((limits, axis) => {
      if (!limits || !needsSteering(description, axis)) return;
      const measured = angleOfTurn(turn[this.#solver.space.dimensions === 2 ? 2 : axis], turn[3]);
      const angle = angleWithin(description, axis, measured);
      description.steering ??= description.limits.map(() => ({ side: 0, isOnLeg: false }));
      const steering = description.steering[axis];
      const offCentre = angle - (limits[0] + limits[1]) / 2;
      // A change wakes the bodies, so a hinge that rests in the middle keeps its side.
      if (isWide(limits) && (steering.side === 0 || offCentre * steering.side < -0.1)) {
        steering.side = offCentre < 0 ? -1 : 1;
        this.#applyLimits(joint, axis);
      }
      const motor = description.motors[axis];
      const way = motor?.stiffness ? findGoal(limits, motor.position) - angle : 0;
      const isOnLeg = Math.abs(way) > LONGEST_LEG;
      if (isOnLeg) this.applyMotor(joint, axis, angle + Math.sign(way) * LONGEST_LEG);
      else if (steering.isOnLeg) this.applyMotor(joint, axis);
      steering.isOnLeg = isOnLeg;
      if (!motor || !isFast(motor)) return;
      const sign = Math.sign(motor.velocity);
      const left = sign * (limits[sign > 0 ? 1 : 0] - angle);
      const most = Math.max(left / (2 * this.#solver.world.timestep), LANDING_SPEED);
      const speed = most < Math.abs(motor.velocity) ? sign * most : 0;
      if (speed !== (steering.speed ?? 0)) this.applyMotor(joint, axis, undefined, speed);
    });
  }
}
