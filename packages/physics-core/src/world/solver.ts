// All that bodies, joints and snapshots know about a solver.
import type { BodyRecord, BodyState, HasState, JointRecord } from '../bodies/records.js';
import type { Pose } from '../nodes/pose.js';

/** Where and how hard two bodies met. It is rewritten for each event, so copy what you keep. */
export interface Contact {
  /** The middle of the touching area, in world space. */
  readonly point: Float64Array;
  /** The direction in which the contact pushes the body whose event it is; in a world's event, the first body. */
  readonly normal: Float64Array;
  /** The impulse of the contact in this step, in newton seconds. */
  impulse: number;
}

export const POSE_LENGTH = 7;

export type Push = 'force' | 'torque' | 'impulse' | 'angularImpulse';

/** One solver world. Bodies given to it are in it, and numbers given to it have been checked. */
export interface Solver {
  /** Bodies that were awake in the last step. Entries from `movedCount` on are stale. */
  readonly moved: readonly BodyRecord[];
  readonly movedCount: number;
  /** Their poses, seven numbers each: position, then rotation. */
  readonly movedPoses: Float32Array;
  /** Those of them that were put back to where they hit something, which the search tree does not know yet. */
  readonly putBack: readonly BodyRecord[];

  /** Advances, then reports each pair of colliders that began or ceased to touch. */
  step(deltaTime: number, report: (first: BodyRecord, second: BodyRecord, began: boolean) => void): void;
  setGravity(gravity: readonly number[]): void;
  countAwake(): number;
  countManifolds(first: BodyRecord, second: BodyRecord): number;
  /** Returns false if the solver knows of no contact between them. */
  describeContact(first: BodyRecord, second: BodyRecord, out: Contact): boolean;

  /** Adds a body and its colliders, and sets their handles. */
  addBody(body: BodyRecord, pose: Pose): void;
  /** Removes a body with its colliders and joints. */
  removeBody(body: BodyRecord): void;
  applySettings(body: BodyRecord): void;
  replaceColliders(body: BodyRecord): void;

  readPose(body: HasState, out: Pose): void;
  /** Where a kinematic body is heading; for others, where they are. */
  readTarget(body: HasState, out: Pose): void;
  /** Puts a body somewhere at once. Null leaves that part alone. */
  teleport(body: BodyRecord, position: Float64Array | null, rotation: Float64Array | null): void;
  /** Sends a kinematic body to a pose in the course of the next step. */
  aim(body: BodyRecord, pose: Pose): void;
  /** Has a kinematic body that turned in the last step measure its contacts anew in every step. */
  watchTurning(body: BodyRecord): void;
  /** Three linear, then three angular numbers. */
  readVelocity(body: HasState, out: Float64Array): void;
  writeVelocity(body: BodyRecord, velocity: ArrayLike<number>): void;
  /** Acts at a point, or at the centre of mass for null. */
  push(body: BodyRecord, kind: Push, amount: ArrayLike<number>, point: ArrayLike<number> | null): void;
  /** The force, then the torque, that the next step will apply. */
  readForces(body: HasState, out: Float64Array): void;
  clearForces(body: BodyRecord): void;
  readMass(body: BodyRecord): number;
  isSleeping(body: HasState): boolean;
  setSleeping(body: BodyRecord, sleeping: boolean): void;

  addJoint(joint: JointRecord): void;
  /** Does nothing if the joint has gone with one of its bodies. */
  removeJoint(handle: number): void;
  updateMotor(joint: JointRecord, axis: number): void;

  /** Two points a line, three numbers a point, and an RGBA colour a point. */
  drawOutlines(): { positions: Float32Array; colors: Float32Array };

  serialize(): Uint8Array;
  /** A new solver with the same settings and no bodies. */
  createEmpty(): Solver;
  /** A new solver from the bytes, even after `free`; null if they are unreadable or lack any of these handles. */
  deserialize(bytes: Uint8Array, bodies: readonly BodyState[], jointHandles: readonly number[]): Solver | null;
  /** Tells a deserialized solver whose its handles are. */
  adopt(body: BodyRecord): void;
  /** The bodies that a call may have woken or moved since the last step. All that it has adopted count, until they are set. */
  listStirred(): BodyRecord[];
  setStirred(bodies: readonly BodyRecord[]): void;
  free(): void;
}
