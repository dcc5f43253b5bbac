// A body's settings, velocity and forces in Rapier's terms.

import * as vec3 from 'gl-matrix/esm/vec3.js';
import { AXES, isLocked } from '../bodies/body-settings.js';
import type { BodyState, HasState } from '../bodies/records.js';
import type { Push } from '../world/solver.js';
import type { RapierModule } from './rapier-api.js';
import type { RapierSolver } from './rapier-solver.js';

const velocity = /* @__PURE__ */ new Float64Array(6);

export function typeOf(rapier: RapierModule, { settings, isDriven }: BodyState): number {
  const { Dynamic, Fixed, KinematicPositionBased, KinematicVelocityBased } = rapier.RigidBodyType;
  if (settings.type === 'kinematic') return isDriven ? KinematicVelocityBased : KinematicPositionBased;
  return settings.type === 'dynamic' ? Dynamic : Fixed;
}

export function applyBodySettings(solver: RapierSolver, state: BodyState): void {
  const { raw } = solver.world.bodies;
  const { handle, settings } = state;
  raw.rbSetBodyType(handle, typeOf(solver.rapier, state), true);
  raw.rbSetLinearDamping(handle, settings.linearDamping);
  raw.rbSetAngularDamping(handle, settings.angularDamping);
  raw.rbSetGravityScale(handle, settings.gravity ? settings.gravityScale : 0, true);
  solver.applyLocks(handle, settings);
  raw.rbWakeUp(handle);
}

export function writeVelocity(solver: RapierSolver, { state }: HasState, speeds: ArrayLike<number>): void {
  const { lockPosition, lockRotation, type } = state.settings;
  velocity.set(speeds);
  // Rapier's locks only stop forces, so a speed along a locked axis would last for ever.
  for (let axis = 0; axis < 3 && type === 'dynamic'; axis++) {
    if (isLocked(lockPosition, AXES[axis])) velocity[axis] = 0;
    if (isLocked(lockRotation, AXES[axis])) velocity[3 + axis] = 0;
  }
  for (let at = 3; at < 6; at++) velocity[at] /= state.leverage;
  const rigidBody = solver.world.getRigidBody(state.handle);
  rigidBody.setLinvel(solver.space.toVector(velocity), true);
  rigidBody.setAngvel(solver.toSpin(velocity.subarray(3)), true);
}

export function applyPush(
  solver: RapierSolver,
  body: HasState,
  kind: Push,
  amount: ArrayLike<number>,
  point: ArrayLike<number> | null,
): void {
  const { space } = solver;
  const rigidBody = solver.world.getRigidBody(body.state.handle);
  if (kind === 'torque' || kind === 'angularImpulse') {
    const torque = solver.toSpin(vec3.scale(velocity, amount as number[], body.state.leverage));
    rigidBody[kind === 'torque' ? 'addTorque' : 'applyTorqueImpulse'](torque, true);
  } else if (point) {
    const method = kind === 'force' ? 'addForceAtPoint' : 'applyImpulseAtPoint';
    rigidBody[method](space.toVector(amount), space.toVector(point), true);
  } else {
    rigidBody[kind === 'force' ? 'addForce' : 'applyImpulse'](space.toVector(amount), true);
  }
}

export function readForces(solver: RapierSolver, { state }: HasState, out: Float64Array): void {
  const rigidBody = solver.world.getRigidBody(state.handle);
  const torque = rigidBody.userTorque();
  solver.space.fromVector(out.fill(0), rigidBody.userForce());
  if (typeof torque === 'number') out[5] = torque;
  else solver.space.fromVector(out.subarray(3), torque);
}
