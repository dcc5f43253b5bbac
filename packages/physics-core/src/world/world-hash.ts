// The checksum of a world, live or in an image. Stored recordings hold these, so what is added and its order are fixed.

import { SETTING_NAMES } from '../bodies/body-settings.js';
import { type BodyRecord, type HasState, NO_HANDLE } from '../bodies/records.js';
import type { JointDescription } from '../joints/joint-description.js';
import { Pose } from '../nodes/pose.js';
import type { Simulation } from './simulation.js';
import type { Solver } from './solver.js';
import type { WorldImage } from './world-image.js';

/** A running hash of values. */
export interface WorldChecksum {
  /** Adds plain data. */
  add(value: unknown): void;
}

const pose = /* @__PURE__ */ new Pose();
const velocity = /* @__PURE__ */ new Float64Array(6);

function hashBody(solver: Solver, body: HasState, isForced: boolean, checksum: WorldChecksum): void {
  solver.readTarget(body, pose);
  solver.readVelocity(body, velocity);
  checksum.add(pose.position);
  checksum.add(pose.rotation);
  checksum.add(velocity);
  checksum.add(solver.isSleeping(body));
  checksum.add(isForced);
  checksum.add(body.state.character?.motion);
  const { settings } = body.state;
  for (const name of SETTING_NAMES) checksum.add(settings[name]);
}

export function hashWorld(simulation: Simulation, checksum: WorldChecksum): void {
  checksum.add(simulation.gravity);
  for (const body of simulation.inSolver.values()) {
    if (!body.isPresent) continue;
    hashBody(simulation.solver, body, simulation.forced.has(body), checksum);
    for (const joint of body.joints) if (joint.body === body && joint.hasBothEnds) checksum.add(joint.description);
  }
}

/** @param solver One that is as the image's bytes have it. */
export function hashImage(image: WorldImage, solver: Solver, checksum: WorldChecksum): void {
  const present = image.bodies.filter(({ state }) => state.handle !== NO_HANDLE && !state.isAway);
  const joints = new Map<BodyRecord, JointDescription[]>(present.map(({ body }) => [body, []]));
  for (const { joint, description } of image.joints) {
    if (joint.other === null || joints.has(joint.other)) joints.get(joint.body)?.push(description);
  }
  const forced = new Set(image.forced);
  checksum.add(image.gravity);
  for (const bodyImage of present) {
    hashBody(solver, bodyImage, forced.has(bodyImage.body), checksum);
    for (const description of joints.get(bodyImage.body) ?? []) checksum.add(description);
  }
}
