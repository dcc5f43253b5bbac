// Which bodies a platform carries.

import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { Pose } from '../nodes/pose.js';
import type { Solver } from '../world/solver.js';

/** A body that also touches scenery is carried or pushed if it has this share of the platform's velocity. */
const LEAST_SHARE = 0.5;

const [own, carried] = [new Float64Array(6), new Float64Array(6)];
const spin = /* @__PURE__ */ carried.subarray(3);
const arm = /* @__PURE__ */ new Float64Array(3);
const [platformPose, loadPose] = [new Pose(), new Pose()];
let searches = 0;

/** Lists a platform, then the bodies that it carries, pushes or holds, directly or through others. Returns how many. */
export function findLoads(solver: Solver, platform: BodyRecord, out: (BodyRecord | null)[]): number {
  platform.search = ++searches;
  out[0] = platform;
  let count = 1;
  for (let next = 0; next < count; next++) {
    const carrier = out[next] as BodyRecord;
    if (carrier.state.character !== null) continue;
    for (const { first, second, isTrigger } of carrier.pairs.values()) {
      const other = first === carrier ? second : first;
      if (!isTrigger && takeOn(solver, platform, carrier, other)) out[count++] = other;
    }
    for (const { body, other: end } of carrier.joints) {
      const other = body === carrier ? end : body;
      if (other && takeOn(solver, platform, carrier, other)) out[count++] = other;
    }
  }
  return count;
}

function takeOn(solver: Solver, platform: BodyRecord, carrier: BodyRecord, body: BodyRecord): boolean {
  if (body.search === searches || !body.isPresent) return false;
  const { character, settings } = body.state;
  if (character && !(character.motion.isGrounded && character.groundSerial === carrier.state.serial)) return false;
  body.search = searches;
  return (
    character !== null ||
    (settings.type === 'dynamic' && (!isHeld(body, platform) || movesAlong(solver, platform, body)))
  );
}

const isScenery = (body: BodyRecord | null, platform: BodyRecord): boolean =>
  body === null ||
  (body !== platform && body.state.settings.type !== 'dynamic' && !body.state.character && !body.state.glide);

function isHeld(body: BodyRecord, platform: BodyRecord): boolean {
  for (const { first, second, isTrigger } of body.pairs.values()) {
    if (!isTrigger && isScenery(first === body ? second : first, platform)) return true;
  }
  for (const joint of body.joints) if (isScenery(joint.body === body ? joint.other : joint.body, platform)) return true;
  return body.state.settings.lockPosition === true;
}

function movesAlong(solver: Solver, platform: BodyRecord, body: BodyRecord): boolean {
  solver.readPose(platform, platformPose);
  solver.readPose(body, loadPose);
  solver.readVelocity(platform, carried);
  solver.readVelocity(body, own);
  vec3.cross(arm, spin, vec3.subtract(arm, loadPose.position, platformPose.position));
  vec3.add(carried, carried, arm);
  return vec3.dot(own, carried) > LEAST_SHARE * vec3.squaredLength(carried);
}
