// A long frame moves a node further than its steps cover, so the body must hurry, in jolts that the node never made.
// The loads are given those jolts outright, and friction is left with the accelerations that the node really had.

import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { Pose } from '../nodes/pose.js';
import type { Solver } from '../world/solver.js';
import { findLoads } from './loads.js';

const [platformPose, loadPose] = [new Pose(), new Pose()];
const velocity = /* @__PURE__ */ new Float64Array(6);
const spin = /* @__PURE__ */ new Float64Array(4);
const arm = /* @__PURE__ */ new Float64Array(3);

/** @param jolt A change of the platform's velocity: that of its position, then that of the quaternion in `pose`. */
export function steadyLoads(solver: Solver, platform: BodyRecord, pose: number[], jolt: number[]): void {
  if (jolt.every((change) => change === 0)) return;
  const found: BodyRecord[] = [];
  findLoads(solver, platform, found);
  quat.conjugate(spin, quat.normalize(spin, quat.set(spin, pose[3], pose[4], pose[5], pose[6])));
  quat.scale(spin, quat.multiply(spin, jolt.slice(3), spin), 2);
  solver.readPose(platform, platformPose);
  // A restored world has met its bodies in another order.
  for (const load of found.sort((one, another) => one.state.serial - another.state.serial)) {
    if (load.state.settings.type !== 'dynamic') continue;
    solver.readPose(load, loadPose);
    solver.readVelocity(load, velocity);
    vec3.cross(arm, spin, vec3.subtract(arm, loadPose.position, platformPose.position));
    for (let axis = 0; axis < 3; axis++) {
      velocity[axis] += jolt[axis] + arm[axis];
      velocity[3 + axis] += spin[axis];
    }
    solver.writeVelocity(load, velocity);
  }
}
