// Stepping, reading and removing go through Rapier's raw sets: its World wrapper visits every body, asleep or not, in
// each step and for each removal. No code of a user's ever runs inside a call into WebAssembly.
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { AXES, type BodySettings, isLocked } from '../bodies/body-settings.js';
import type { BodyRecord, BodyState, JointRecord } from '../bodies/records.js';
import type { JointDescription } from '../joints/joint-description.js';
import { Pose } from '../nodes/pose.js';
import type { Space } from '../space.js';
import { type Contact, POSE_LENGTH, type Push, type Solver } from '../world/solver.js';
import { HandleTable } from './handle-table.js';
import type { RapierEvents, RapierManifold, RapierModule, RapierWorld } from './rapier-api.js';
import type { RapierColliders } from './rapier-colliders.js';

/** The first body of every world has no colliders, and holds the joints that go to the world itself. */
const ANCHOR_HANDLE = 0;

/**
 * How stiff contacts are, in hertz. Rapier's usual softness lets a small, fast ball sink through a thin moving wall in
 * the step after it was stopped there, so they are stiffer while a continuous body is that fast.
 */
const CONTACT_FREQUENCY = { usual: 30, forBullets: 60 };
const BULLET_SPEED = 20;

const velocity = /* @__PURE__ */ new Float64Array(6);
const currentPose = /* @__PURE__ */ new Pose();
const contactVector = /* @__PURE__ */ new Float64Array(3);

/** All of a solver that is the same in 2D and 3D. */
export abstract class RapierSolver implements Solver {
  readonly moved: BodyRecord[] = [];
  movedCount = 0;
  movedPoses: Float32Array = new Float32Array(64 * POSE_LENGTH);

  readonly #bodies = new HandleTable<BodyRecord>();
  readonly #raw: RapierWorld['bodies']['raw'];
  readonly #events: RapierEvents;
  readonly #gravity: { free(): void };
  #mayHaveBullets = false;
  #hasBullet = false;
  #report: Parameters<Solver['step']>[1] | null = null;

  constructor(
    readonly space: Space,
    readonly rapier: RapierModule,
    readonly world: RapierWorld,
    readonly colliders: RapierColliders,
  ) {
    this.#raw = world.bodies.raw;
    this.#events = new rapier.EventQueue(true);
    this.#gravity = rapier.VectorOps.intoRaw(world.gravity);
  }

  abstract readPose(body: BodyRecord, out: Pose): void;
  abstract readTarget(body: BodyRecord, out: Pose): void;
  abstract aim(body: BodyRecord, pose: Pose): void;
  abstract readVelocity(body: BodyRecord, out: Float64Array): void;

  /** A solver like this one for another of Rapier's worlds. */
  protected abstract wrap(world: RapierWorld): Solver;
  protected abstract runPipeline(gravity: unknown, events: RapierEvents): void;
  /** Writes a body's pose to `movedPoses`, from `at` on. */
  protected abstract readMovedPose(handle: number, at: number): void;
  protected abstract writePose(handle: number, position: Float64Array | null, rotation: Float64Array | null): void;
  protected abstract removeRigidBody(handle: number): void;
  protected abstract applyLocks(handle: number, settings: BodySettings): void;
  /** A spin or a torque as Rapier takes it. */
  protected abstract toSpin(values: ArrayLike<number>): unknown;
  /** Joins two bodies, and returns the handle. Limits and motors measure `body` relative to `other`. */
  protected abstract createJoint(description: JointDescription, body: number, other: number): number;
  /** Rapier's number for one of a joint's free axes. */
  protected abstract axisOf(description: JointDescription, axis: number): number;

  step(deltaTime: number, report: Parameters<Solver['step']>[1]): void {
    const { world } = this;
    world.timestep = deltaTime;
    this.runPipeline(this.#gravity, this.#events);
    this.#report = report;
    this.#events.drainCollisionEvents(this.#onCollision);
    const previousCount = this.movedCount;
    this.movedCount = 0;
    this.#hasBullet = false;
    world.islands.forEachActiveRigidBodyHandle(this.#onActive);
    world.integrationParameters.contact_natural_frequency = CONTACT_FREQUENCY[this.#hasBullet ? 'forBullets' : 'usual'];
    // Stale entries would keep removed bodies from the garbage collector.
    if (this.movedCount < previousCount) this.moved.length = this.movedCount;
  }

  setGravity(gravity: readonly number[]): void {
    this.world.gravity = this.space.toVector(gravity);
    Object.assign(this.#gravity, this.world.gravity);
  }

  countAwake(): number {
    let count = 0;
    this.world.islands.forEachActiveRigidBodyHandle((handle) => {
      if (this.#bodies.get(handle)?.isPresent && !this.#raw.rbIsSleeping(handle)) count++;
    });
    return count;
  }

  countManifolds(first: BodyRecord, second: BodyRecord): number {
    if (this.#isOneConvexShape(first) && this.#isOneConvexShape(second)) return 1;
    let count = 0;
    this.#forEachManifold(first, second, () => count++);
    return count;
  }

  describeContact(first: BodyRecord, second: BodyRecord, out: Contact): boolean {
    const { point, normal } = out;
    let pointCount = 0;
    point.fill(0);
    normal.fill(0);
    out.impulse = 0;
    this.#forEachManifold(first, second, (manifold, flipped) => {
      vec3.scaleAndAdd(normal, normal, this.space.fromVector(contactVector, manifold.normal()), flipped ? 1 : -1);
      for (let index = 0; index < manifold.numContacts(); index++) out.impulse += manifold.contactImpulse(index);
      for (let index = 0; index < manifold.numSolverContacts(); index++) {
        const contactPoint = manifold.solverContactPoint(index);
        if (!contactPoint) continue;
        vec3.add(point, point, this.space.fromVector(contactVector, contactPoint));
        pointCount++;
      }
    });
    if (pointCount === 0) return false;
    vec3.scale(point, point, 1 / pointCount);
    vec3.normalize(normal, normal);
    return true;
  }

  addBody(body: BodyRecord, pose: Pose): void {
    const { state } = body;
    const description = new this.rapier.RigidBodyDesc(this.#typeOf(state));
    description.canSleep = state.settings.canSleep;
    description.translation = this.space.toVector(pose.position);
    description.rotation = this.space.toRotation(pose.rotation);
    state.handle = this.world.createRigidBody(description).handle;
    this.#bodies.set(state.handle, body);
    this.#applyBodySettings(state);
    this.colliders.create(body, pose);
    if (state.launch.some((speed) => speed !== 0)) this.writeVelocity(body, state.launch);
  }

  removeBody(body: BodyRecord): void {
    const { handle } = body.state;
    this.removeRigidBody(handle);
    this.#bodies.set(handle, null);
    this.colliders.setOwner(body, null);
  }

  applySettings(body: BodyRecord): void {
    this.#applyBodySettings(body.state);
    this.colliders.applySettings(body);
  }

  resizeColliders(body: BodyRecord): void {
    this.readPose(body, currentPose);
    this.colliders.resize(body, currentPose);
    this.#raw.rbWakeUp(body.state.handle);
  }

  replaceColliders(body: BodyRecord): void {
    this.colliders.remove(body);
    this.readPose(body, currentPose);
    this.colliders.create(body, currentPose);
  }

  teleport(body: BodyRecord, position: Float64Array | null, rotation: Float64Array | null): void {
    const { handle } = body.state;
    // Rapier switches off a body whose numbers have overflowed.
    if (!this.#raw.rbIsEnabled(handle)) this.#raw.rbSetEnabled(handle, true);
    this.writePose(handle, position, rotation);
    this.readPose(body, currentPose);
    this.colliders.place(body, currentPose);
  }

  writeVelocity({ state }: BodyRecord, speeds: ArrayLike<number>): void {
    const { lockPosition, lockRotation, type } = state.settings;
    velocity.set(speeds);
    // Rapier's locks only stop forces, so a speed along a locked axis would last for ever.
    for (let axis = 0; axis < 3 && type === 'dynamic'; axis++) {
      if (isLocked(lockPosition, AXES[axis])) velocity[axis] = 0;
      if (isLocked(lockRotation, AXES[axis])) velocity[3 + axis] = 0;
    }
    const rigidBody = this.world.getRigidBody(state.handle);
    rigidBody.setLinvel(this.space.toVector(velocity), true);
    rigidBody.setAngvel(this.toSpin(velocity.subarray(3)), true);
  }

  push({ state }: BodyRecord, kind: Push, amount: ArrayLike<number>, point: ArrayLike<number> | null): void {
    const { space } = this;
    const rigidBody = this.world.getRigidBody(state.handle);
    if (kind === 'torque' || kind === 'angularImpulse') {
      rigidBody[kind === 'torque' ? 'addTorque' : 'applyTorqueImpulse'](this.toSpin(amount), true);
    } else if (point) {
      const method = kind === 'force' ? 'addForceAtPoint' : 'applyImpulseAtPoint';
      rigidBody[method](space.toVector(amount), space.toVector(point), true);
    } else {
      rigidBody[kind === 'force' ? 'addForce' : 'applyImpulse'](space.toVector(amount), true);
    }
  }

  clearForces({ state }: BodyRecord): void {
    this.#raw.rbResetForces(state.handle, false);
    this.#raw.rbResetTorques(state.handle, false);
  }

  readMass({ state }: BodyRecord): number {
    return this.#raw.rbMass(state.handle);
  }

  isSleeping({ state }: BodyRecord): boolean {
    return this.#raw.rbIsSleeping(state.handle);
  }

  setSleeping({ state }: BodyRecord, sleeping: boolean): void {
    if (sleeping) this.#raw.rbSleep(state.handle);
    else this.#raw.rbWakeUp(state.handle);
  }

  addJoint(joint: JointRecord): void {
    const { raw } = this.world.impulseJoints;
    const { description } = joint;
    joint.handle = this.createJoint(description, joint.body.state.handle, joint.other?.state.handle ?? ANCHOR_HANDLE);
    raw.jointSetContactsEnabled(joint.handle, description.collide);
    description.limits.forEach((limits, axis) => {
      if (limits) raw.jointSetLimits(joint.handle, this.axisOf(description, axis), limits[0], limits[1]);
      if (description.motors[axis]) this.#applyMotor(joint, axis);
    });
  }

  removeJoint(joint: JointRecord): void {
    this.world.impulseJoints.remove(joint.handle, true);
  }

  updateMotor(joint: JointRecord, axis: number): void {
    this.#applyMotor(joint, axis);
    for (const end of [joint.body, joint.other]) if (end) this.setSleeping(end, false);
  }

  drawOutlines(): { positions: Float32Array; colors: Float32Array } {
    const { vertices, colors } = this.world.debugRender(
      undefined,
      ({ handle }) => !!this.colliders.owners.get(handle)?.isPresent,
    );
    return { positions: vertices, colors };
  }

  serialize(): Uint8Array {
    return this.world.takeSnapshot();
  }

  deserialize(bytes: Uint8Array, bodies: readonly BodyState[], jointHandles: readonly number[]): Solver | null {
    // Rapier's own `restoreSnapshot` leaves these parts to the garbage collector.
    const parts = this.world.serializationPipeline.raw.deserializeAll(bytes);
    if (!parts) return null;
    const world = this.rapier.World.fromRaw(parts);
    parts.free();
    const holds = ({ handle, colliders }: BodyState): boolean =>
      world.bodies.raw.contains(handle) && colliders.every((collider) => world.colliders.raw.contains(collider));
    if (bodies.every(holds) && jointHandles.every((handle) => world.impulseJoints.raw.contains(handle))) {
      return this.wrap(world);
    }
    world.free();
    return null;
  }

  adopt(body: BodyRecord): void {
    this.#mayHaveBullets ||= body.state.settings.continuous;
    this.#bodies.set(body.state.handle, body);
    this.colliders.setOwner(body, body);
  }

  free(): void {
    this.#events.free();
    this.#gravity.free();
    this.world.free();
  }

  readonly #onActive = (handle: number): void => {
    const body = this.#bodies.get(handle);
    if (body === null) return;
    const at = this.movedCount * POSE_LENGTH;
    if (at === this.movedPoses.length) {
      const grown = new Float32Array(2 * at);
      grown.set(this.movedPoses);
      this.movedPoses = grown;
    }
    this.moved[this.movedCount++] = body;
    this.readMovedPose(handle, at);
    if (this.#mayHaveBullets && !this.#hasBullet && this.#raw.rbIsCcdEnabled(handle)) {
      const least = BULLET_SPEED * this.space.unit;
      this.readVelocity(body, velocity);
      this.#hasBullet = vec3.squaredLength(velocity) > least * least;
    }
  };

  readonly #onCollision = (firstHandle: number, secondHandle: number, began: boolean): void => {
    const first = this.colliders.owners.get(firstHandle);
    const second = this.colliders.owners.get(secondHandle);
    if (first !== null && second !== null && first !== second) this.#report?.(first, second, began);
  };

  #forEachManifold(
    first: BodyRecord,
    second: BodyRecord,
    visit: (manifold: RapierManifold, flipped: boolean) => void,
  ): void {
    const { narrowPhase, bodies } = this.world;
    for (const own of first.state.colliders) {
      for (const other of second.state.colliders) {
        narrowPhase.contactPair(own, other, bodies, (manifold, flipped) => {
          if (manifold.numSolverContacts() > 0) visit(manifold, flipped);
        });
      }
    }
  }

  #isOneConvexShape({ state }: BodyRecord): boolean {
    const { parts } = state.geometry;
    return parts.length === 1 && this.space.shapes.convexTypes.includes(parts[0].shape.type);
  }

  #applyMotor({ handle, description }: JointRecord, axis: number): void {
    const { raw } = this.world.impulseJoints;
    const rawAxis = this.axisOf(description, axis);
    const { position = 0, velocity = 0, stiffness = 0, damping = 0, maxForce = 0 } = description.motors[axis] ?? {};
    raw.jointConfigureMotor(handle, rawAxis, position, velocity, stiffness, damping);
    raw.jointSetMotorMaxForce(handle, rawAxis, maxForce);
  }

  #typeOf({ settings, isDriven }: BodyState): number {
    const { Dynamic, Fixed, KinematicPositionBased, KinematicVelocityBased } = this.rapier.RigidBodyType;
    if (settings.type === 'kinematic') return isDriven ? KinematicVelocityBased : KinematicPositionBased;
    return settings.type === 'dynamic' ? Dynamic : Fixed;
  }

  #applyBodySettings(state: BodyState): void {
    const raw = this.#raw;
    const { handle, settings } = state;
    raw.rbSetBodyType(handle, this.#typeOf(state), true);
    raw.rbSetLinearDamping(handle, settings.linearDamping);
    raw.rbSetAngularDamping(handle, settings.angularDamping);
    raw.rbSetGravityScale(handle, settings.gravity ? settings.gravityScale : 0, true);
    this.applyLocks(handle, settings);
    raw.rbEnableCcd(handle, settings.continuous);
    this.#mayHaveBullets ||= settings.continuous;
    raw.rbWakeUp(handle);
  }
}
