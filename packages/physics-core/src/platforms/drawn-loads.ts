// A platform is drawn at its node, which is ahead of its body if it was moved after the world's step. So its loads are
// drawn ahead by as much. Nothing here reaches the simulation.

import { type PoseAdjuster, type TrackedPose, trackedPoseOf } from '@tickwork/scene/internal';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import type { Frame } from '../nodes/frame.js';
import type { WatchTree } from '../nodes/node-watch.js';
import type { Pose } from '../nodes/pose.js';
import { POSE_LENGTH, type Solver } from '../world/solver.js';
import { findLoads } from './loads.js';

/** In seconds, how long a body takes to be drawn in its new place when it has got on a platform, or off. */
const FADE = { on: 0.1, off: 0.4 };

/** A load is drawn no further ahead than it goes in so many seconds, and its own width. A node's leap leaves it behind. */
const MOST_AHEAD = 0.5;

const [position, ahead] = [new Float64Array(3), new Float64Array(3)];
const [turn, behind] = [new Float64Array(4), new Float64Array(4)];
const [live, bodyPose] = [0, 1].map(() => new Float64Array(POSE_LENGTH));
const velocity = /* @__PURE__ */ new Float64Array(6);

/** The moves that fixed steps have given a node after the world's step, which its body makes a step later. */
class LateMoves {
  readonly target: Float64Array = new Float64Array(POSE_LENGTH);
  readonly earlier: Float64Array = new Float64Array(POSE_LENGTH);
  readonly last: Float64Array = new Float64Array(POSE_LENGTH);
  /** The steps since the last of them. */
  age = 0;
}

/** How one body is drawn. A shift is a move and a quaternion in world space, less those that do nothing. */
class DrawnLoad implements PoseAdjuster {
  platform: BodyRecord | null = null;
  late: LateMoves | undefined;
  /** The last round in which a platform had it. */
  round = 0;
  deltaTime = 0.5;
  farthest = 0.5;
  /** The seconds in which `#rest` fades, and those that are left after the last step. */
  fade = 0.5;
  left = 0;
  hasChanged = false;
  readonly #shift = new Float64Array(POSE_LENGTH);
  /** What keeps it from jumping as it changes platforms. */
  readonly #rest = new Float64Array(POSE_LENGTH);

  constructor(
    readonly body: BodyRecord,
    readonly pose: TrackedPose,
    public frame: Frame,
  ) {}

  moveTo(platform: BodyRecord | null): void {
    this.platform = platform;
    this.left = this.fade = FADE[platform ? 'on' : 'off'];
    this.hasChanged = true;
  }

  adjust({ values, store }: TrackedPose): void {
    const shift = this.#shift;
    const rest = this.#rest;
    this.frame.pointToWorld(position, values);
    live.fill(0);
    if (this.platform) this.#measure(this.platform);
    const share = Math.min(Math.max((this.left + (1 - store.alpha) * this.deltaTime) / this.fade, 0), 1);
    for (let part = 0; part < POSE_LENGTH; part++) {
      if (this.hasChanged) rest[part] = shift[part] - live[part];
      shift[part] = live[part] + rest[part] * share;
    }
    this.hasChanged = false;
    for (let part = 0; part < 4; part++) turn[part] = shift[3 + part] + (part === 3 ? 1 : 0);
    vec3.add(position, position, shift);
    this.frame.displace(
      values,
      position,
      this.body.state.character ? null : (quat.normalize(turn, turn) as Float64Array),
    );
  }

  /** Fills `live` with the shift that takes `position` from the platform's body, as it would be drawn, to its node. */
  #measure({ state: { glide } }: BodyRecord): void {
    const { late } = this;
    const target = glide?.target ?? late?.target;
    if (target === undefined) return;
    const { alpha } = this.pose.store;
    for (let part = 0; part < POSE_LENGTH; part++) {
      bodyPose[part] = glide ? glide.pose[part] - glide.velocity[part] * (1 - alpha) * this.deltaTime : target[part];
      if (late) bodyPose[part] -= late.earlier[part] * (1 - alpha) + late.last[part] * alpha;
    }
    vec3.subtract(ahead, position, bodyPose);
    for (let part = 0; part < 4; part++) {
      behind[part] = bodyPose[3 + part];
      turn[part] = target[3 + part];
    }
    quat.normalize(turn, quat.multiply(turn, turn, quat.conjugate(behind, behind)));
    vec3.subtract(ahead, vec3.add(ahead, vec3.transformQuat(ahead, ahead, turn), target), position);
    if (vec3.squaredLength(ahead) > this.farthest * this.farthest) return;
    live.set(ahead);
    for (let part = 0; part < 4; part++)
      live[3 + part] = (turn[3] < 0 ? -turn[part] : turn[part]) - (part === 3 ? 1 : 0);
  }
}

export class DrawnLoads {
  readonly #tree: WatchTree;
  readonly #loads = new Map<BodyRecord, DrawnLoad>();
  readonly #found: (BodyRecord | null)[] = [];
  readonly #late = new Map<BodyRecord, LateMoves>();
  #round = 0;
  #deltaTime = 0.5;

  constructor(tree: WatchTree) {
    this.#tree = tree;
  }

  /** Notes a move that a fixed step makes after the world's step. */
  noteLate(solver: Solver, platform: BodyRecord, from: Pose, to: Pose): void {
    let late = this.#late.get(platform);
    if (late === undefined) {
      late = new LateMoves();
      this.#late.set(platform, late);
      this.gather(solver, platform, false);
    }
    late.age = 0;
    const side = platform.state.glide?.target ?? late.target;
    for (let part = 0; part < 4; part++) turn[part] = side[3 + part];
    const sign = quat.dot(to.rotation, turn) < 0 ? -1 : 1;
    const fromSign = quat.dot(to.rotation, from.rotation) < 0 ? -sign : sign;
    for (let part = 0; part < POSE_LENGTH; part++) {
      late.target[part] = part < 3 ? to.position[part] : sign * to.rotation[part - 3];
      late.last[part] += late.target[part] - (part < 3 ? from.position[part] : fromSign * from.rotation[part - 3]);
    }
  }

  /** Finds the loads of all platforms anew. */
  afterStep(solver: Solver, platforms: ReadonlyMap<BodyRecord, unknown>, deltaTime: number): void {
    this.#deltaTime = deltaTime;
    if (platforms.size + this.#late.size + this.#loads.size === 0) return;
    this.#round++;
    for (const load of this.#loads.values()) {
      load.left -= deltaTime;
      if (load.pose.adjuster !== load || !load.body.isPresent) this.#drop(load);
    }
    for (const platform of this.#late.keys()) {
      const late = this.#late.get(platform) as LateMoves;
      late.earlier.set(late.last);
      late.last.fill(0);
      if (++late.age > 2) this.#late.delete(platform);
      else if (!platforms.has(platform)) this.gather(solver, platform, true);
    }
    for (const platform of platforms.keys()) this.gather(solver, platform, true);
    for (const load of this.#loads.values()) {
      if (load.round === this.#round) continue;
      if (load.platform !== null) load.moveTo(null);
      else if (load.left + deltaTime <= 0) this.#drop(load);
    }
  }

  /** @param isUnderWay False for a platform that is setting off, whose loads have nothing to catch up with. */
  gather(solver: Solver, platform: BodyRecord, isUnderWay: boolean): void {
    const { glide } = platform.state;
    if (!platform.isPresent) return;
    const count = findLoads(solver, platform, this.#found);
    for (let index = 1; index < count; index++) {
      const body = this.#found[index] as BodyRecord;
      const load = this.#loads.get(body) ?? this.#add(body);
      if (load === null || (load.round === this.#round && load.platform !== null && load.platform !== platform))
        continue;
      if (load.platform !== platform && isUnderWay) load.moveTo(platform);
      load.platform = platform;
      load.late = this.#late.get(platform);
      load.round = this.#round;
      load.deltaTime = this.#deltaTime;
      load.frame = this.#tree.frameOf(body);
      solver.readVelocity(body, velocity);
      const isSure = body.state.character !== null || (glide !== null && glide.hurry > 0);
      load.farthest = isSure ? Infinity : 2 * body.state.reach + MOST_AHEAD * Math.sqrt(vec3.squaredLength(velocity));
    }
    this.#found.fill(null, 0, count);
  }

  clear(): void {
    if (this.#late.size > 0) this.#late.clear();
    for (const load of this.#loads.values()) this.#drop(load);
  }

  #add(body: BodyRecord): DrawnLoad | null {
    const pose = trackedPoseOf(body.node);
    if (pose === null) return null;
    const load = new DrawnLoad(body, pose, this.#tree.frameOf(body));
    pose.adjuster = load;
    pose.store.wake(pose);
    this.#loads.set(body, load);
    return load;
  }

  #drop(load: DrawnLoad): void {
    if (load.pose.adjuster === load) load.pose.adjuster = null;
    this.#loads.delete(load.body);
  }
}
