import type { EventQueue, Vector, World } from '@dimforge/rapier3d-deterministic-compat';
import type { AxisLock, BodySettings } from '@tickwork/physics-core';
import {
  type BodyRecord,
  type HasState,
  isLocked,
  type JointDescription,
  type Pose,
  RapierSolver,
} from '@tickwork/physics-core/internal';
import { SPACE_3D } from '../space-3d.js';
import { toRotation, toVector } from './convert.js';
import type { Rapier } from './load-rapier.js';
import { RapierColliders3D } from './rapier-colliders.js';
import { createJointData } from './rapier-joints.js';
import { TriangleSweeps } from './triangle-sweeps.js';

const vectorBuffer = /* @__PURE__ */ new Float32Array(3);
const rotationBuffer = /* @__PURE__ */ new Float32Array(4);

function copyBuffers({ position, rotation }: Pose): void {
  for (let axis = 0; axis < 3; axis++) position[axis] = vectorBuffer[axis];
  for (let index = 0; index < 4; index++) rotation[index] = rotationBuffer[index];
}

const freeAxes = (lock: AxisLock): [boolean, boolean, boolean] => [
  !isLocked(lock, 'x'),
  !isLocked(lock, 'y'),
  !isLocked(lock, 'z'),
];

/** The calls that only Rapier 3D has. */
export class RapierSolver3D extends RapierSolver {
  declare readonly rapier: Rapier;
  declare readonly world: World;
  protected override readonly meshSweeps: TriangleSweeps = new TriangleSweeps(this);
  readonly #raw: World['bodies']['raw'];

  constructor(rapier: Rapier, world: World) {
    super(SPACE_3D, rapier, world, new RapierColliders3D(rapier, world));
    this.#raw = world.bodies.raw;
  }

  static create(rapier: Rapier, iterations: number): RapierSolver3D {
    const world = new rapier.World({ x: 0, y: 0, z: 0 });
    world.numSolverIterations = iterations;
    world.createRigidBody(rapier.RigidBodyDesc.fixed());
    return new RapierSolver3D(rapier, world);
  }

  createEmpty(): RapierSolver3D {
    return RapierSolver3D.create(this.rapier, this.world.numSolverIterations);
  }

  readPose({ state }: HasState, out: Pose): void {
    this.#raw.rbTranslation(state.handle, vectorBuffer);
    this.#raw.rbRotation(state.handle, rotationBuffer);
    copyBuffers(out);
  }

  readTarget({ state }: HasState, out: Pose): void {
    this.#raw.rbNextTranslation(state.handle, vectorBuffer);
    this.#raw.rbNextRotation(state.handle, rotationBuffer);
    copyBuffers(out);
  }

  aim(body: BodyRecord, { position, rotation }: Pose): void {
    const { state } = body;
    this.stir(body);
    this.#raw.rbSetNextKinematicTranslation(state.handle, position[0], position[1], position[2]);
    this.#raw.rbSetNextKinematicRotation(state.handle, rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  readSolverVelocity({ state }: HasState, out: Float64Array): void {
    this.#raw.rbLinvel(state.handle, vectorBuffer);
    out.set(vectorBuffer);
    this.#raw.rbAngvel(state.handle, vectorBuffer);
    out.set(vectorBuffer, 3);
  }

  measureSpin(handle: number): number {
    const spin = vectorBuffer;
    this.#raw.rbAngvel(handle, spin);
    return Math.sqrt(spin[0] * spin[0] + spin[1] * spin[1] + spin[2] * spin[2]);
  }

  protected wrap(world: World): RapierSolver3D {
    return new RapierSolver3D(this.rapier, world);
  }

  protected runPipeline(
    gravity: ReturnType<Rapier['VectorOps']['intoRaw']>,
    events: EventQueue,
    filter: (first: number, second: number) => number | null,
  ): void {
    const { world } = this;
    const noHook = null as never;
    world.physicsPipeline.raw.stepWithEvents(
      gravity,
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
      events.raw,
      noHook,
      filter,
      noHook,
    );
  }

  protected readMovedPose(handle: number, at: number): void {
    this.#raw.rbTranslation(handle, vectorBuffer);
    this.#raw.rbRotation(handle, rotationBuffer);
    for (let axis = 0; axis < 3; axis++) this.movedPoses[at + axis] = vectorBuffer[axis];
    for (let index = 0; index < 4; index++) this.movedPoses[at + 3 + index] = rotationBuffer[index];
  }

  protected writePose(handle: number, position: Float64Array | null, rotation: Float64Array | null): void {
    if (position) this.#raw.rbSetTranslation(handle, position[0], position[1], position[2], true);
    if (rotation) this.#raw.rbSetRotation(handle, rotation[0], rotation[1], rotation[2], rotation[3], true);
  }

  protected removeRigidBody(handle: number): void {
    const { islands, colliders, softBodies, impulseJoints, multibodyJoints } = this.world;
    this.#raw.remove(handle, islands.raw, colliders.raw, softBodies.raw, impulseJoints.raw, multibodyJoints.raw);
  }

  applyLocks(handle: number, { lockPosition, lockRotation }: BodySettings): void {
    this.#raw.rbSetEnabledTranslations(handle, ...freeAxes(lockPosition), true);
    this.#raw.rbSetEnabledRotations(handle, ...freeAxes(lockRotation), true);
  }

  scaleInertia(handle: number, factor: number): void {
    const body = this.world.getRigidBody(handle);
    const zero = { x: 0, y: 0, z: 0 };
    body.setAdditionalMassProperties(0, zero, zero, { ...zero, w: 1 }, false);
    body.recomputeMassPropertiesFromColliders();
    if (factor === 1) return;
    const { x, y, z } = body.principalInertia();
    const more = toVector([x, y, z].map((inertia) => inertia * (factor - 1)));
    body.setAdditionalMassProperties(0, zero, more, body.principalInertiaLocalFrame(), false);
    body.recomputeMassPropertiesFromColliders();
  }

  toSpin(values: ArrayLike<number>): Vector {
    return toVector(values);
  }

  createJoint(description: JointDescription, body: number, other: number): number {
    const { impulseJoints, bodies } = this.world;
    const joint = impulseJoints.createJoint(bodies, createJointData(this.rapier, description), other, body, true);
    joint.setFrameX1(toRotation(description.otherAxes));
    joint.setFrameX2(toRotation(description.axes));
    return joint.handle;
  }

  axisOf({ type }: JointDescription, axis: number): number {
    return (type === 'prismatic' ? this.rapier.JointAxis.LinX : this.rapier.JointAxis.AngX) + axis;
  }
}
