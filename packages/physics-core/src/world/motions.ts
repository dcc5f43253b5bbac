// How each body in a solver moves, in numbers that any build of it can take.

import { type BodyRecord, type HasState, NO_HANDLE } from '../bodies/records.js';
import { Pose } from '../nodes/pose.js';
import type { Solver } from './solver.js';

/** Where each of a body's figures begins. Poses have seven numbers; a velocity and a force have three and three more. */
const [POSE, TARGET, VELOCITY, FORCE, SLEEP] = [0, 7, 14, 20, 26];
export const MOTION_LENGTH = 27;

const pose = /* @__PURE__ */ new Pose();
const six = /* @__PURE__ */ new Float64Array(6);

function storePose(motions: Float64Array, at: number): void {
  motions.set(pose.position, at);
  motions.set(pose.rotation, at + 3);
}

function fetchPose(motion: Float64Array, at: number): Pose {
  pose.position.set(motion.subarray(at, at + 3));
  pose.rotation.set(motion.subarray(at + 3, at + 7));
  return pose;
}

/** One row for each of the bodies that is in the solver. */
export function readMotions(solver: Solver, bodies: readonly HasState[]): Float64Array {
  const inSolver = bodies.filter(({ state }) => state.handle !== NO_HANDLE);
  const motions = new Float64Array(inSolver.length * MOTION_LENGTH);
  inSolver.forEach((body, index) => {
    const at = index * MOTION_LENGTH;
    solver.readPose(body, pose);
    storePose(motions, at + POSE);
    solver.readTarget(body, pose);
    storePose(motions, at + TARGET);
    solver.readVelocity(body, six);
    motions.set(six, at + VELOCITY);
    solver.readForces(body, six);
    motions.set(six, at + FORCE);
    motions[at + SLEEP] = Number(solver.isSleeping(body));
  });
  return motions;
}

/** Adds a body to a solver, at rest where its row has it. */
export function addAtRest(solver: Solver, body: BodyRecord, motion: Float64Array): void {
  solver.addBody(body, fetchPose(motion, POSE));
}

/** Gives a body the rest of its row. */
export function setInMotion(solver: Solver, body: BodyRecord, motion: Float64Array): void {
  const { type } = body.state.settings;
  if (type === 'kinematic' && !body.state.isDriven) solver.aim(body, fetchPose(motion, TARGET));
  else if (type !== 'fixed') solver.writeVelocity(body, motion.subarray(VELOCITY, FORCE));
  if (type !== 'dynamic') return;
  solver.push(body, 'force', motion.subarray(FORCE, FORCE + 3), null);
  solver.push(body, 'torque', motion.subarray(FORCE + 3, SLEEP), null);
}

export const sleepsIn = (motion: Float64Array): boolean => motion[SLEEP] !== 0;
