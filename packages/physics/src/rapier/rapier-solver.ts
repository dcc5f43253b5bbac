// Stepping, reading and removing go through Rapier's raw sets: its World wrapper visits every body, asleep or not, in
// each step and for each removal. No code of a user's ever runs inside a call into WebAssembly.
import type { EventQueue, RigidBody, World } from '@dimforge/rapier3d-deterministic-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Geometry } from '../colliders/fit.js';
import type { JointDescription } from '../joints/joint-description.js';
import { isLocked } from '../shared/body-settings.js';
import { Pose } from '../shared/pose.js';
import type { BodyRecord, BodyState, JointRecord } from '../shared/records.js';
import { type Contact, POSE_LENGTH, type Solver } from '../shared/solver.js';
import { fromVector, toRotation, toVector } from './convert.js';
import { HandleTable } from './handle-table.js';
import type { Rapier } from './load-rapier.js';
import { RapierColliders } from './rapier-colliders.js';
import { applyMotor, createJoint } from './rapier-joints.js';

/** The first body of every world has no colliders, and holds the joints that go to the world itself. */
const ANCHOR_HANDLE = 0;

/**
 * How stiff contacts are, in hertz. Rapier's usual softness lets a small, fast ball sink through a thin moving wall in
 * the step after it was stopped there, so they are stiffer while a continuous body is that fast.
 */
const CONTACT_FREQUENCY = { usual: 30, forBullets: 60 };
const BULLET_SPEED = 20;

const vectorBuffer = /* @__PURE__ */ new Float32Array(3);
const rotationBuffer = /* @__PURE__ */ new Float32Array(4);
const currentPose = /* @__PURE__ */ new Pose();
const contactVector = /* @__PURE__ */ new Float64Array(3);

function copyBuffers({ position, rotation }: Pose): void {
  for (let axis = 0; axis < 3; axis++) position[axis] = vectorBuffer[axis];
  for (let index = 0; index < 4; index++) rotation[index] = rotationBuffer[index];
}

function isOneConvexShape({ state }: BodyRecord): boolean {
  const { parts } = state.geometry as Geometry;
  return parts.length === 1 && parts[0].shape.kind !== 'mesh' && parts[0].shape.kind !== 'heightField';
}

export class RapierSolver implements Solver {
  readonly moved: BodyRecord[] = [];
  movedCount = 0;
  movedPoses: Float32Array = new Float32Array(64 * POSE_LENGTH);
  readonly colliders: RapierColliders;

  readonly #bodies = new HandleTable<BodyRecord>();
  readonly #raw: World['bodies']['raw'];
  readonly #events: EventQueue;
  readonly #gravity: ReturnType<Rapier['VectorOps']['intoRaw']>;
  #mayHaveBullets = false;
  #hasBullet = false;
  #report: Parameters<Solver['step']>[1] | null = null;

  constructor(
    readonly rapier: Rapier,
    readonly world: World,
  ) {
    this.colliders = new RapierColliders(rapier, world);
    this.#raw = world.bodies.raw;
    this.#events = new rapier.EventQueue(true);
    this.#gravity = rapier.VectorOps.intoRaw(world.gravity);
  }

  static create(rapier: Rapier, iterations: number): RapierSolver {
    const world = new rapier.World({ x: 0, y: 0, z: 0 });
    world.numSolverIterations = iterations;
    world.createRigidBody(rapier.RigidBodyDesc.fixed());
    return new RapierSolver(rapier, world);
  }

  step(deltaTime: number, report: Parameters<Solver['step']>[1]): void {
    const { world } = this;
    const noHook = null as never;
    world.timestep = deltaTime;
    world.physicsPipeline.raw.stepWithEvents(
      this.#gravity,
      world.integrationParameters.raw,
      world.islands.raw,
      world.broadPhase.raw,
      world.narrowPhase.raw,
      this.#raw,
      world.colliders.raw,
      world.softBodies.raw,
      world.impulseJoints.raw,
      world.multibodyJoints.raw,
      world.ccdSolver.raw,
      this.#events.raw,
      noHook,
      noHook,
      noHook,
    );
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
    this.world.gravity = toVector(gravity);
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
    if (isOneConvexShape(first) && isOneConvexShape(second)) return 1;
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
      vec3.scaleAndAdd(normal, normal, fromVector(contactVector, manifold.normal()), flipped ? 1 : -1);
      for (let index = 0; index < manifold.numContacts(); index++) out.impulse += manifold.contactImpulse(index);
      for (let index = 0; index < manifold.numSolverContacts(); index++) {
        const contactPoint = manifold.solverContactPoint(index);
        if (!contactPoint) continue;
        vec3.add(point, point, fromVector(contactVector, contactPoint));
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
    const description = new this.rapier.RigidBodyDesc(this.#typeOf(state)).setCanSleep(state.settings.canSleep);
    description.translation = toVector(pose.position);
    description.rotation = toRotation(pose.rotation);
    state.handle = this.world.createRigidBody(description).handle;
    this.#bodies.set(state.handle, body);
    this.#applyBodySettings(state);
    this.colliders.create(body, pose);
    if (state.launch.some((speed) => speed !== 0)) this.writeVelocity(body, state.launch);
  }

  removeBody(body: BodyRecord): void {
    const { islands, colliders, softBodies, impulseJoints, multibodyJoints } = this.world;
    const { handle } = body.state;
    this.#raw.remove(handle, islands.raw, colliders.raw, softBodies.raw, impulseJoints.raw, multibodyJoints.raw);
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

  readPose({ state }: BodyRecord, out: Pose): void {
    this.#raw.rbTranslation(state.handle, vectorBuffer);
    this.#raw.rbRotation(state.handle, rotationBuffer);
    copyBuffers(out);
  }

  readTarget({ state }: BodyRecord, out: Pose): void {
    this.#raw.rbNextTranslation(state.handle, vectorBuffer);
    this.#raw.rbNextRotation(state.handle, rotationBuffer);
    copyBuffers(out);
  }

  teleport(body: BodyRecord, position: Float64Array | null, rotation: Float64Array | null): void {
    const { handle } = body.state;
    // Rapier switches off a body whose numbers have overflowed.
    if (!this.#raw.rbIsEnabled(handle)) this.#raw.rbSetEnabled(handle, true);
    if (position) this.#raw.rbSetTranslation(handle, position[0], position[1], position[2], true);
    if (rotation) this.#raw.rbSetRotation(handle, rotation[0], rotation[1], rotation[2], rotation[3], true);
    this.readPose(body, currentPose);
    this.colliders.place(body, currentPose);
  }

  aim({ state }: BodyRecord, { position, rotation }: Pose): void {
    this.#raw.rbSetNextKinematicTranslation(state.handle, position[0], position[1], position[2]);
    this.#raw.rbSetNextKinematicRotation(state.handle, rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  readVelocity({ state }: BodyRecord, out: Float64Array): void {
    this.#raw.rbLinvel(state.handle, vectorBuffer);
    out.set(vectorBuffer);
    this.#raw.rbAngvel(state.handle, vectorBuffer);
    out.set(vectorBuffer, 3);
  }

  writeVelocity(body: BodyRecord, velocity: ArrayLike<number>): void {
    const { lockPosition, lockRotation, type } = body.state.settings;
    const linear = toVector(velocity);
    const angular = toVector(velocity, 3);
    // Rapier's locks only stop forces, so a speed along a locked axis would last for ever.
    for (const axis of type === 'dynamic' ? (['x', 'y', 'z'] as const) : []) {
      if (isLocked(lockPosition, axis)) linear[axis] = 0;
      if (isLocked(lockRotation, axis)) angular[axis] = 0;
    }
    this.rigidBodyOf(body).setLinvel(linear, true);
    this.rigidBodyOf(body).setAngvel(angular, true);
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

  rigidBodyOf({ state }: BodyRecord): RigidBody {
    return this.world.getRigidBody(state.handle);
  }

  addJoint(joint: JointRecord<JointDescription>): void {
    const other = joint.other?.state.handle ?? ANCHOR_HANDLE;
    joint.handle = createJoint(this.rapier, this.world, joint.description, joint.body.state.handle, other);
  }

  removeJoint(joint: JointRecord): void {
    this.world.impulseJoints.remove(joint.handle, true);
  }

  updateMotor(joint: JointRecord<JointDescription>, axis: number): void {
    applyMotor(this.rapier, this.world, joint.handle, joint.description, axis);
    for (const end of [joint.body, joint.other]) if (end) this.setSleeping(end, false);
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
      return new RapierSolver(this.rapier, world);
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
    this.#raw.rbTranslation(handle, vectorBuffer);
    this.#raw.rbRotation(handle, rotationBuffer);
    for (let axis = 0; axis < 3; axis++) this.movedPoses[at + axis] = vectorBuffer[axis];
    for (let index = 0; index < 4; index++) this.movedPoses[at + 3 + index] = rotationBuffer[index];
    if (this.#mayHaveBullets && !this.#hasBullet && this.#raw.rbIsCcdEnabled(handle)) {
      this.#raw.rbLinvel(handle, vectorBuffer);
      this.#hasBullet = vec3.squaredLength(vectorBuffer) > BULLET_SPEED * BULLET_SPEED;
    }
  };

  readonly #onCollision = (firstHandle: number, secondHandle: number, began: boolean): void => {
    const first = this.colliders.owners.get(firstHandle);
    const second = this.colliders.owners.get(secondHandle);
    if (first !== null && second !== null && first !== second) this.#report?.(first, second, began);
  };

  #forEachManifold(first: BodyRecord, second: BodyRecord, visit: Parameters<World['contactPair']>[2]): void {
    const { narrowPhase, bodies } = this.world;
    for (const own of first.state.colliders) {
      for (const other of second.state.colliders) {
        narrowPhase.contactPair(own, other, bodies, (manifold, flipped) => {
          if (manifold.numSolverContacts() > 0) visit(manifold, flipped);
        });
      }
    }
  }

  #typeOf({ settings, isDriven }: BodyState): number {
    const { Dynamic, Fixed, KinematicPositionBased, KinematicVelocityBased } = this.rapier.RigidBodyType;
    if (settings.type === 'kinematic') return isDriven ? KinematicVelocityBased : KinematicPositionBased;
    return settings.type === 'dynamic' ? Dynamic : Fixed;
  }

  #applyBodySettings(state: BodyState): void {
    const raw = this.#raw;
    const { handle, settings } = state;
    const free = (lock: typeof settings.lockPosition): [boolean, boolean, boolean] => [
      !isLocked(lock, 'x'),
      !isLocked(lock, 'y'),
      !isLocked(lock, 'z'),
    ];
    raw.rbSetBodyType(handle, this.#typeOf(state), true);
    raw.rbSetLinearDamping(handle, settings.linearDamping);
    raw.rbSetAngularDamping(handle, settings.angularDamping);
    raw.rbSetGravityScale(handle, settings.gravity ? settings.gravityScale : 0, true);
    raw.rbSetEnabledTranslations(handle, ...free(settings.lockPosition), true);
    raw.rbSetEnabledRotations(handle, ...free(settings.lockRotation), true);
    raw.rbEnableCcd(handle, settings.continuous);
    this.#mayHaveBullets ||= settings.continuous;
    raw.rbWakeUp(handle);
  }
}
