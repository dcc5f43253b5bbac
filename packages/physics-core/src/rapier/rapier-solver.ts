// Stepping, reading and removing go through Rapier's raw sets: its World wrapper visits every body, asleep or not, in
// each step and for each removal. No code of a user's ever runs inside a call into WebAssembly.
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodySettings } from '../bodies/body-settings.js';
import type { BodyRecord, BodyState, HasState, JointRecord } from '../bodies/records.js';
import type { JointDescription } from '../joints/joint-description.js';
import { Pose } from '../nodes/pose.js';
import type { Space } from '../space.js';
import { type Contact, POSE_LENGTH, type Push, type Solver } from '../world/solver.js';
import { AwakeBodies } from './awake-bodies.js';
import { ContinuousSweeps } from './continuous-sweeps.js';
import { deserializeWorld } from './deserialize-world.js';
import { FastSpin } from './fast-spin.js';
import { HandleTable, slotOf } from './handle-table.js';
import type { RapierEvents, RapierModule, RapierWorld } from './rapier-api.js';
import { applyBodySettings, applyPush, readForces, typeOf, writeVelocity } from './rapier-bodies.js';
import type { RapierColliders } from './rapier-colliders.js';
import { describeContact, forEachManifold } from './rapier-contacts.js';
import { RapierJoints } from './rapier-joints.js';
import { RapierTuning } from './rapier-tuning.js';
import { type MapSweeps, SeamFilter } from './seam-filter.js';
import { LEAST_SPIN, Turntables } from './turntables.js';

/**
 * How stiff contacts are, in hertz. Rapier's usual softness lets a small, fast ball sink through a thin moving wall in
 * the step after it was stopped there, so they are stiffer while a continuous body is that fast.
 */
const CONTACT_FREQUENCY = { usual: 30, forBullets: 60 };
const BULLET_SPEED = 20;

/** A body that keeps less than this share of its mass has become much lighter. */
const LIGHTER = 0.5;

const currentPose = /* @__PURE__ */ new Pose();

/** Sweeps bodies against triangles in Rapier's place. */
export interface MeshSweeps {
  readonly isNeeded: boolean;
  /** Notes a body's new colliders, or that it has gone. */
  reshape(body: BodyRecord, isThere: boolean): void;
  beforeStep(awake: AwakeBodies, deltaTime: number): void;
  afterStep(): void;
}

/** All of a solver that is the same in 2D and 3D. */
export abstract class RapierSolver implements Solver {
  readonly moved: BodyRecord[] = [];
  movedCount = 0;
  movedPoses: Float32Array = new Float32Array(64 * POSE_LENGTH);

  readonly #bodies = new HandleTable<BodyRecord>();
  readonly #raw: RapierWorld['bodies']['raw'];
  readonly #events: RapierEvents;
  readonly #gravity: { free(): void };
  readonly #tuning: RapierTuning;
  readonly joints: RapierJoints = new RapierJoints(this);
  readonly turntables: Turntables = new Turntables(this);
  readonly mapSweeps: MapSweeps | null = null;
  protected readonly meshSweeps: MeshSweeps | null = null;
  readonly seams: SeamFilter = new SeamFilter(this);
  readonly #sweeps: ContinuousSweeps = new ContinuousSweeps(this);
  readonly #spin: FastSpin;
  readonly #awake: AwakeBodies = new AwakeBodies(this, this.#bodies);
  readonly #vector: Float32Array;
  #hasBullet = false;
  #deltaTime = 0;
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
    this.#tuning = new RapierTuning(space, rapier, world);
    this.#spin = new FastSpin(this, this.#tuning);
    this.#vector = new Float32Array(space.dimensions);
  }

  abstract readPose(body: HasState, out: Pose): void;
  abstract readTarget(body: HasState, out: Pose): void;
  abstract aim(body: BodyRecord, pose: Pose): void;
  /** As Rapier has it, which for a fast wheel is not quite the spin that the game sees. */
  abstract readSolverVelocity(body: HasState, out: Float64Array): void;
  /** Gives a body that many times the inertia of its colliders. */
  abstract scaleInertia(handle: number, factor: number): void;
  /** In radians a second. */
  abstract measureSpin(handle: number): number;
  abstract createEmpty(): Solver;

  /** A solver like this one for another of Rapier's worlds. */
  protected abstract wrap(world: RapierWorld): Solver;
  protected abstract runPipeline(gravity: unknown, events: RapierEvents, filter: SeamFilter['filter']): void;
  /** Writes a body's pose to `movedPoses`, from `at` on. */
  protected abstract readMovedPose(handle: number, at: number): void;
  protected abstract writePose(handle: number, position: Float64Array | null, rotation: Float64Array | null): void;
  protected abstract removeRigidBody(handle: number): void;
  abstract applyLocks(handle: number, settings: BodySettings): void;
  /** A spin or a torque as Rapier takes it. */
  abstract toSpin(values: ArrayLike<number>): unknown;
  /** Joins two bodies, and returns the handle. Limits and motors measure `body` relative to `other`. */
  abstract createJoint(description: JointDescription, body: number, other: number): number;
  /** Rapier's number for one of a joint's free axes. */
  abstract axisOf(description: JointDescription, axis: number): number;

  step(deltaTime: number, report: Parameters<Solver['step']>[1]): void {
    const { world } = this;
    world.timestep = this.#deltaTime = deltaTime;
    this.joints.beforeStep();
    const awake = this.#awake;
    const meshes = this.meshSweeps?.isNeeded ? this.meshSweeps : null;
    const isWatched =
      meshes !== null ||
      this.seams.isNeeded ||
      this.#sweeps.isNeeded ||
      this.#spin.isNeeded ||
      this.turntables.isNeeded;
    if (isWatched) {
      awake.collect();
      if (this.#spin.isNeeded) this.#spin.beforeStep(awake, deltaTime);
      meshes?.beforeStep(awake, deltaTime);
      this.seams.beforeStep(awake, deltaTime);
      if (this.#sweeps.isNeeded) this.#sweeps.beforeStep(awake);
      if (this.turntables.isNeeded) this.turntables.beforeStep(awake, deltaTime);
    }
    awake.settle(isWatched);
    this.runPipeline(this.#gravity, this.#events, this.seams.filter);
    if (this.putBack.length > 0) this.putBack.length = 0;
    this.seams.afterStep();
    meshes?.afterStep();
    this.#spin.afterStep();
    this.#tuning.setWarmStart(true);
    this.#report = report;
    this.#events.drainCollisionEvents(this.#onCollision);
    this.#readMoved();
    if (this.#sweeps.isNeeded) this.#sweepContinuous(report);
    world.integrationParameters.contact_natural_frequency = CONTACT_FREQUENCY[this.#hasBullet ? 'forBullets' : 'usual'];
  }

  get putBack(): BodyRecord[] {
    return this.#sweeps.putBack;
  }

  /** Quicker than a whole pose. */
  readPosition({ state }: BodyRecord, out: Float64Array): Float64Array {
    this.#raw.rbTranslation(state.handle, this.#vector);
    return this.#widen(out);
  }

  readCentre({ state }: BodyRecord, out: Float64Array): Float64Array {
    this.#raw.rbWorldCom(state.handle, this.#vector);
    return this.#widen(out);
  }

  /** Moves a body a little, just before a step. */
  nudge({ state }: BodyRecord, position: Float64Array): void {
    this.writePose(state.handle, position, null);
  }

  readVelocity(body: HasState, out: Float64Array): void {
    this.readSolverVelocity(body, out);
    for (let at = 3; at < 6; at++) out[at] *= body.state.leverage;
  }

  measureSpeed(handle: number): number {
    const vector = this.#vector;
    this.#raw.rbLinvel(handle, vector);
    return Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + (vector.length > 2 ? vector[2] * vector[2] : 0));
  }

  /** Notes that a call may have woken or moved a body. */
  protected stir(body: BodyRecord): void {
    this.#awake.stir(body);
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
    forEachManifold(this, first, second, () => count++);
    return count;
  }

  describeContact(first: BodyRecord, second: BodyRecord, out: Contact): boolean {
    return describeContact(this, first, second, out);
  }

  addBody(body: BodyRecord, pose: Pose): void {
    const { state } = body;
    const description = new this.rapier.RigidBodyDesc(typeOf(this.rapier, state));
    description.canSleep = state.settings.canSleep;
    description.translation = this.space.toVector(pose.position);
    description.rotation = this.space.toRotation(pose.rotation);
    state.handle = this.world.createRigidBody(description).handle;
    this.#bodies.set(state.handle, body);
    this.#spin.release(body);
    applyBodySettings(this, state);
    this.colliders.create(body, pose);
    this.#noteColliders(body, true);
    if (state.launch.some((speed) => speed !== 0)) this.writeVelocity(body, state.launch);
  }

  removeBody(body: BodyRecord): void {
    const { handle } = body.state;
    this.#spin.setLeverage(body, 1);
    this.removeRigidBody(handle);
    this.#bodies.set(handle, null);
    this.colliders.setOwner(body, null);
    this.#noteColliders(body, false);
  }

  applySettings(body: BodyRecord): void {
    this.#spin.setLeverage(body, 1);
    applyBodySettings(this, body.state);
    this.#reweigh(body, () => this.colliders.applySettings(body));
    this.turntables.reshape(body, true);
    for (const joint of body.joints) this.joints.watch(joint);
    this.#sweeps.update(body, true);
    this.#awake.describe(body, true);
  }

  replaceColliders(body: BodyRecord): void {
    this.#spin.setLeverage(body, 1);
    this.colliders.remove(body);
    this.readPose(body, currentPose);
    this.colliders.create(body, currentPose);
    this.#raw.rbWakeUp(body.state.handle);
    this.#spin.release(body);
    this.#noteColliders(body, true);
    for (const joint of body.joints) this.joints.watch(joint);
  }

  teleport(body: BodyRecord, position: Float64Array | null, rotation: Float64Array | null): void {
    const { handle } = body.state;
    // Rapier switches off a body whose numbers have overflowed.
    if (!this.#raw.rbIsEnabled(handle)) this.#raw.rbSetEnabled(handle, true);
    this.writePose(handle, position, rotation);
    this.readPose(body, currentPose);
    this.colliders.place(body, currentPose);
    this.seams.move(body);
    this.#sweeps.update(body, true);
    this.stir(body);
  }

  watchTurning(body: BodyRecord): void {
    if (this.measureSpin(body.state.handle) >= LEAST_SPIN) this.turntables.add(body);
  }

  writeVelocity(body: BodyRecord, speeds: ArrayLike<number>): void {
    this.stir(body);
    this.#spin.release(body);
    writeVelocity(this, body, speeds);
  }

  push(body: BodyRecord, kind: Push, amount: ArrayLike<number>, point: ArrayLike<number> | null): void {
    this.stir(body);
    this.#spin.release(body);
    applyPush(this, body, kind, amount, point);
  }

  readForces(body: HasState, out: Float64Array): void {
    readForces(this, body, out);
  }

  clearForces({ state }: BodyRecord): void {
    this.#raw.rbResetForces(state.handle, false);
    this.#raw.rbResetTorques(state.handle, false);
  }

  readMass({ state }: BodyRecord): number {
    return this.#raw.rbMass(state.handle);
  }

  isSleeping({ state }: HasState): boolean {
    return this.#raw.rbIsSleeping(state.handle);
  }

  setSleeping(body: BodyRecord, sleeping: boolean): void {
    const { state } = body;
    this.stir(body);
    if (sleeping) this.#raw.rbSleep(state.handle);
    else this.#raw.rbWakeUp(state.handle);
  }

  addJoint(joint: JointRecord): void {
    this.joints.add(joint);
    for (const end of [joint.body, joint.other]) if (end) this.#spin.release(end);
  }

  removeJoint(handle: number): void {
    const { impulseJoints } = this.world;
    if (impulseJoints.raw.contains(handle)) impulseJoints.remove(handle, true);
  }

  updateMotor(joint: JointRecord, axis: number): void {
    this.joints.applyMotor(joint, axis);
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
    const world = deserializeWorld(this.rapier, bytes, bodies, jointHandles);
    return world && this.wrap(world);
  }

  adopt(body: BodyRecord): void {
    this.#bodies.set(body.state.handle, body);
    this.colliders.setOwner(body, body);
    if (this.#tuning.wasUntuned) {
      this.#spin.release(body);
      // Rapier's own sweep against moving bodies stops a body at one that follows it.
      this.#raw.rbEnableCcd(body.state.handle, false);
    }
    this.#noteColliders(body, true);
    this.joints.adopt(body);
  }

  listStirred(): BodyRecord[] {
    return this.#awake.listStirred();
  }

  setStirred(bodies: readonly BodyRecord[]): void {
    this.#awake.clearStirred();
    for (const body of bodies) this.stir(body);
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
    const slot = slotOf(handle);
    this.#awake.movedSlots[this.movedCount] = slot;
    this.#awake.movedHandles[this.movedCount] = handle;
    this.moved[this.movedCount++] = body;
    this.readMovedPose(handle, at);
    if (this.#awake.isContinuous[slot]) this.#hasBullet ||= this.measureSpeed(handle) > BULLET_SPEED * this.space.unit;
  };

  readonly #onCollision = (firstHandle: number, secondHandle: number, began: boolean): void => {
    const first = this.colliders.owners.get(firstHandle);
    const second = this.colliders.owners.get(secondHandle);
    if (first === null || second === null || first === second) return;
    this.#report?.(first, second, began);
    if (!began || first.state.settings.sensor || second.state.settings.sensor) return;
    this.#spin.onHit(first, this.#deltaTime);
    this.#spin.onHit(second, this.#deltaTime);
  };

  #widen(out: Float64Array): Float64Array {
    const vector = this.#vector;
    return vec3.set(out, vector[0], vector[1], vector.length > 2 ? vector[2] : 0) as Float64Array;
  }

  #isOneConvexShape({ state }: BodyRecord): boolean {
    const { parts } = state.geometry;
    return parts.length === 1 && this.space.shapes.convexTypes.includes(parts[0].shape.type);
  }

  #readMoved(): void {
    this.movedCount = 0;
    this.#hasBullet = false;
    this.world.islands.forEachActiveRigidBodyHandle(this.#onActive);
    // Stale entries would keep removed bodies from the garbage collector.
    if (this.movedCount < this.moved.length) this.moved.length = this.movedCount;
  }

  #sweepContinuous(report: Parameters<Solver['step']>[1]): void {
    this.#sweeps.afterStep(this.#awake, report);
    if (this.putBack.length === 0) return;
    this.#readMoved();
    const moved = new Set(this.moved);
    for (const body of this.putBack) if (!moved.has(body)) this.#onActive(body.state.handle);
  }

  #noteColliders(body: BodyRecord, isThere: boolean): void {
    this.seams.reshape(body, isThere);
    this.meshSweeps?.reshape(body, isThere);
    this.#spin.reshape(body, isThere);
    this.turntables.reshape(body, isThere);
    this.#sweeps.update(body, isThere);
    this.#awake.describe(body, isThere);
  }

  /** A step starts from the last one's impulses, and those that held a heavy body would fling a light one. */
  #reweigh(body: BodyRecord, change: () => void): void {
    const before = this.readMass(body);
    change();
    const isLighter = this.readMass(body) < before * LIGHTER;
    if (isLighter && body.state.settings.type === 'dynamic' && body.pairs.size > 0) this.#tuning.setWarmStart(false);
  }
}
