import type { EventQueue, World } from '@dimforge/rapier2d-deterministic-compat';
import type { BodySettings } from '@tickwork/physics-core';
import {
  type BodyRecord,
  type HasState,
  isLocked,
  type JointDescription,
  type Pose,
  RapierSolver,
  type Space,
} from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { toAngle, writeTurn } from './convert.js';
import type { Rapier } from './load-rapier.js';
import { RapierColliders2D } from './rapier-colliders.js';
import { createJointData } from './rapier-joints.js';
import { TileSweeps } from './tile-sweeps.js';

const vector = /* @__PURE__ */ new Float32Array(2);

function fillPose(out: Pose, angle: number): void {
  vec3.set(out.position, vector[0], vector[1], 0);
  writeTurn(out.rotation, 0, angle);
}

/** The calls that only Rapier 2D has. */
export class RapierSolver2D extends RapierSolver {
  declare readonly rapier: Rapier;
  declare readonly world: World;
  declare readonly colliders: RapierColliders2D;
  override readonly mapSweeps: TileSweeps = new TileSweeps(this);
  readonly #raw: World['bodies']['raw'];

  constructor(space: Space, rapier: Rapier, world: World) {
    super(space, rapier, world, new RapierColliders2D(space, rapier, world));
    this.#raw = world.bodies.raw;
  }

  static create(space: Space, rapier: Rapier, iterations: number): RapierSolver2D {
    const world = new rapier.World({ x: 0, y: 0 });
    world.lengthUnit = space.unit;
    world.numSolverIterations = iterations;
    world.createRigidBody(rapier.RigidBodyDesc.fixed());
    return new RapierSolver2D(space, rapier, world);
  }

  createEmpty(): RapierSolver2D {
    return RapierSolver2D.create(this.space, this.rapier, this.world.numSolverIterations);
  }

  readPose({ state }: HasState, out: Pose): void {
    this.#raw.rbTranslation(state.handle, vector);
    fillPose(out, this.#raw.rbRotation(state.handle));
  }

  readTarget({ state }: HasState, out: Pose): void {
    this.#raw.rbNextTranslation(state.handle, vector);
    fillPose(out, this.#raw.rbNextRotation(state.handle));
  }

  aim(body: BodyRecord, { position, rotation }: Pose): void {
    const { state } = body;
    this.stir(body);
    this.#raw.rbSetNextKinematicTranslation(state.handle, position[0], position[1]);
    this.#raw.rbSetNextKinematicRotation(state.handle, toAngle(rotation));
  }

  readSolverVelocity({ state }: HasState, out: Float64Array): void {
    this.#raw.rbLinvel(state.handle, vector);
    out.fill(0).set(vector);
    out[5] = this.#raw.rbAngvel(state.handle);
  }

  measureSpin(handle: number): number {
    return Math.abs(this.#raw.rbAngvel(handle));
  }

  override drawOutlines(): { positions: Float32Array; colors: Float32Array } {
    const { positions: flat, colors } = super.drawOutlines();
    const positions = new Float32Array((flat.length / 2) * 3);
    for (let at = 0; at < flat.length; at++) positions[at + (at >> 1)] = flat[at];
    return { positions, colors };
  }

  protected wrap(world: World): RapierSolver2D {
    return new RapierSolver2D(this.space, this.rapier, world);
  }

  protected runPipeline(
    gravity: ReturnType<Rapier['VectorOps']['intoRaw']>,
    events: EventQueue,
    filter: (first: number, second: number) => number | null,
  ): void {
    const { physicsPipeline, integrationParameters, islands, broadPhase, narrowPhase } = this.world;
    const { colliders, impulseJoints, multibodyJoints, ccdSolver } = this.world;
    const noHook = null as never;
    this.colliders.balls.wrapAll();
    physicsPipeline.raw.stepWithEvents(
      gravity,
      integrationParameters.raw,
      islands.raw,
      broadPhase.raw,
      narrowPhase.raw,
      this.#raw,
      colliders.raw,
      impulseJoints.raw,
      multibodyJoints.raw,
      ccdSolver.raw,
      events.raw,
      noHook,
      filter,
      noHook,
    );
  }

  protected readMovedPose(handle: number, at: number): void {
    this.#raw.rbTranslation(handle, vector);
    this.movedPoses[at] = vector[0];
    this.movedPoses[at + 1] = vector[1];
    writeTurn(this.movedPoses, at + 3, this.#raw.rbRotation(handle));
  }

  protected writePose(handle: number, position: Float64Array | null, rotation: Float64Array | null): void {
    if (position) this.#raw.rbSetTranslation(handle, position[0], position[1], true);
    if (rotation) this.#raw.rbSetRotation(handle, toAngle(rotation), true);
  }

  protected removeRigidBody(handle: number): void {
    const { islands, colliders, impulseJoints, multibodyJoints } = this.world;
    this.#raw.remove(handle, islands.raw, colliders.raw, impulseJoints.raw, multibodyJoints.raw);
  }

  applyLocks(handle: number, { lockPosition, lockRotation }: BodySettings): void {
    this.#raw.rbSetEnabledTranslations(handle, !isLocked(lockPosition, 'x'), !isLocked(lockPosition, 'y'), true);
    this.#raw.rbLockRotations(handle, lockRotation === true, true);
  }

  scaleInertia(handle: number, factor: number): void {
    const body = this.world.getRigidBody(handle);
    const zero = { x: 0, y: 0 };
    body.setAdditionalMassProperties(0, zero, 0, false);
    body.recomputeMassPropertiesFromColliders();
    if (factor === 1) return;
    body.setAdditionalMassProperties(0, zero, body.principalInertia() * (factor - 1), false);
    body.recomputeMassPropertiesFromColliders();
  }

  toSpin(values: ArrayLike<number>): number {
    return values[2];
  }

  createJoint(description: JointDescription, body: number, other: number): number {
    const { impulseJoints, bodies } = this.world;
    const { handle } = impulseJoints.createJoint(bodies, createJointData(this.rapier, description), other, body, true);
    const [first, second] = [description.otherAxes, description.axes].map((axes) =>
      this.rapier.RotationOps.intoRaw(toAngle(axes)),
    );
    impulseJoints.raw.jointSetFrameX1(handle, first);
    impulseJoints.raw.jointSetFrameX2(handle, second);
    first.free();
    second.free();
    return handle;
  }

  axisOf({ type }: JointDescription): number {
    return this.rapier.JointAxis[type === 'prismatic' ? 'LinX' : 'AngX'];
  }
}
