// A node that is moved once a frame jumps, as fixed steps see it: far in one step and not at all in the next, or by two
// frames and then by three. No friction holds a load through that. So its body covers each frame's move in as much
// simulated time as the frame took, about a frame behind the node.

import { running, type TimeState } from '@tickwork/core';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import type { WatchTree } from '../nodes/node-watch.js';
import { Pose } from '../nodes/pose.js';
import { POSE_LENGTH, type Solver } from '../world/solver.js';
import { DrawnLoads } from './drawn-loads.js';
import { steadyLoads } from './steady-loads.js';

/** A kinematic body on its way to its node. Poses, and their changes in a second, are a position and a quaternion. */
export interface Glide {
  pose: number[];
  target: number[];
  /** How far the node moved in its last frame, and in how many seconds. A move between frames takes the next one's. */
  move: number[];
  duration: number | null;
  /** How it moved in the frame before. */
  earlierSpeed: number[];
  earlierAcceleration: number[];
  earlierDuration: number;
  /** How many seconds the node is ahead. It is negative when a long frame has let the body pass it. */
  lead: number;
  /** How many of those seconds it makes up in a second. */
  pace: number;
  /** How `pose` changed in the last step. */
  velocity: number[];
  /** For how many more seconds it is making up for a long frame. */
  hurry: number;
}

/** In seconds: the most that one frame counts for, and about how long it takes to get back to the usual lead. */
const LONGEST_FRAME = 0.25;
const RECOVERY = 1;
/** In seconds, how long the pace takes to change. A jolt would shake the load. */
const EASING = RECOVERY / 4;
/** In seconds: a frame from which on a body must hurry, and how long that may take. */
const LONG_FRAME = 0.07;
const HURRY = 2;
/** Times that differ by less than this many seconds differ by rounding. */
const ROUNDING = 1e-8;

const aimed = /* @__PURE__ */ new Pose();
const [before, jolt] = [0, 1].map(() => new Array<number>(POSE_LENGTH).fill(0.5));
const still = (): number[] => new Array(POSE_LENGTH).fill(0);

function aim(solver: Solver, body: BodyRecord, pose: number[]): void {
  for (let axis = 0; axis < 3; axis++) aimed.position[axis] = pose[axis];
  quat.normalize(aimed.rotation, quat.set(aimed.rotation, pose[3], pose[4], pose[5], pose[6]));
  solver.aim(body, aimed);
}

/** The part of two rates on which they agree, so that a single jump is never taken for a motion that goes on. */
const agreed = (one: number, another: number): number =>
  Math.max(0, Math.min(one, another)) + Math.min(0, Math.max(one, another));

const speedOf = ({ move, duration }: Glide, part: number): number => (duration ? move[part] / duration : 0);

function accelerationOf(glide: Glide, part: number): number {
  const between = ((glide.duration ?? 0) + glide.earlierDuration) / 2;
  return between > 0 ? (speedOf(glide, part) - glide.earlierSpeed[part]) / between : 0;
}

/** Whether the node's last change of speed was a jolt: more than gravity, or half of that and out of the blue. */
function isJolt(glide: Glide, reach: number, gravity: number[]): boolean {
  let all = 0;
  let fresh = 0;
  for (let part = 0; part < POSE_LENGTH; part++) {
    const acceleration = accelerationOf(glide, part);
    const surprise = acceleration - agreed(acceleration, glide.earlierAcceleration[part]);
    // A turn counts as it is felt halfway out.
    const weight = part < 3 ? 1 : reach * reach;
    all += weight * acceleration * acceleration;
    fresh += weight * surprise * surprise;
  }
  return Math.max(all, 4 * fresh) > vec3.squaredLength(gravity);
}

/** Gives the last move its time, if it has none yet. */
function setDuration(glide: Glide, seconds: number): void {
  if (glide.duration !== null) return;
  glide.duration = seconds;
  glide.lead += Math.min(seconds, LONGEST_FRAME);
}

/** Between steps the solver's target for each of these bodies is its node, as for any kinematic body. */
export class Glides {
  /** The bodies, each with the frame in which its node last moved. */
  readonly #frames = new Map<BodyRecord, number>();
  readonly #diverted: BodyRecord[] = [];
  /** Null for a world that is stepped by hand, whose steps and frames are one. */
  #time: TimeState | null = null;
  readonly #drawn: DrawnLoads;
  /** Whether bodies are drawn between steps. */
  #isBlended = false;
  /** The fixed step in which the world last stepped. */
  #lastStep = -1;

  constructor(tree: WatchTree) {
    this.#drawn = new DrawnLoads(tree);
  }

  /** The bodies in their order, each with the frames since its node last moved. More than two count alike. */
  list(): [body: BodyRecord, age: number][] {
    const now = this.#time?.frame ?? 0;
    const gliding = [...this.#frames].filter(([body]) => body.state.glide);
    return gliding.map(([body, frame]) => [body, Math.min(now - frame, 2)]);
  }

  /** Takes what {@link list} gave in place of what it has. */
  restore(gliding: readonly [body: BodyRecord, age: number][]): void {
    this.#frames.clear();
    this.#diverted.length = 0;
    for (const [body, age] of gliding) this.#frames.set(body, (this.#time?.frame ?? Number.NEGATIVE_INFINITY) - age);
  }

  clear(): void {
    this.restore([]);
    this.#drawn.clear();
  }

  /** Notes that the node of a kinematic body has moved. */
  note(solver: Solver, body: BodyRecord, from: Pose, to: Pose): void {
    const time = running.fixedStep ? null : this.#time;
    const setsOff = !body.state.glide;
    if (time && (setsOff || this.#frames.get(body) !== time.frame)) this.#beginFrame(body, from, time);
    if (this.#isBlended && running.fixedStep?.simulationStep === this.#lastStep)
      this.#drawn.noteLate(solver, body, from, to);
    if (!body.state.glide) return;
    if (setsOff && this.#isBlended) this.#drawn.gather(solver, body, false);
    const { pose, target, move } = body.state.glide;
    const sign = quat.dot(to.rotation, target.slice(3)) < 0 ? -1 : 1;
    for (let part = 0; part < POSE_LENGTH; part++) {
      const value = part < 3 ? to.position[part] : sign * to.rotation[part - 3];
      // A move that a fixed step makes is for that step.
      if (!time) pose[part] += value - target[part];
      else move[part] += value - target[part];
      target[part] = value;
    }
  }

  /** Sends each body as far as it gets in the coming step. */
  beforeStep(solver: Solver, deltaTime: number, gravity: number[]): void {
    this.#time = running.fixedStep;
    if (this.#frames.size === 0) return;
    const frameTime = this.#time?.deltaTime ?? deltaTime;
    for (const [body, frame] of this.#frames) {
      const { glide, settings } = body.state;
      const follows = glide && body.isPresent && settings.type === 'kinematic' && !body.movesItself;
      const isMoving = this.#time !== null && this.#time.frame - frame <= 1;
      if (follows) setDuration(glide, frameTime);
      if (follows && step(solver, body, deltaTime, this.#time, isMoving, gravity)) {
        aim(solver, body, glide.pose);
        this.#diverted.push(body);
      } else if (!follows || (!isMoving && glide.velocity.every(isZero))) {
        body.state.glide = null;
        this.#frames.delete(body);
      }
    }
  }

  afterStep(solver: Solver): void {
    for (let body = this.#diverted.pop(); body; body = this.#diverted.pop()) {
      aim(solver, body, (body.state.glide as Glide).target);
    }
  }

  /** Runs when the step has moved all bodies. */
  placeLoads(solver: Solver, deltaTime: number, isBlended: boolean): void {
    this.#isBlended = isBlended;
    this.#lastStep = this.#time?.simulationStep ?? -1;
    if (isBlended) this.#drawn.afterStep(solver, this.#frames, deltaTime);
    else this.#drawn.clear();
  }

  #beginFrame(body: BodyRecord, from: Pose, time: TimeState): void {
    const { state } = body;
    // With this lead and a frame's, the steps of one more such frame end just short of the node.
    const usual = time.interpolationAlpha * time.fixedDeltaTime;
    if (state.glide) {
      const { glide } = state;
      setDuration(glide, time.deltaTime);
      const goesOn = this.#frames.get(body) === time.frame - 1;
      for (let part = 0; part < POSE_LENGTH; part++) {
        glide.earlierAcceleration[part] = goesOn ? accelerationOf(glide, part) : 0;
        glide.earlierSpeed[part] = goesOn ? speedOf(glide, part) : 0;
        glide.move[part] = 0;
      }
      glide.earlierDuration = glide.duration ?? 0;
      glide.duration = null;
      const excess = glide.lead - usual;
      const pace = 1 + (excess < 0 ? excess : Math.max(0, excess - time.fixedDeltaTime)) / RECOVERY;
      glide.pace += (pace - glide.pace) * Math.min(time.deltaTime / EASING, 1);
    } else {
      const pose = [...from.position, ...from.rotation];
      const earlier = { earlierSpeed: still(), earlierAcceleration: still(), earlierDuration: 0 };
      // A lone move between frames is done within the next.
      const lead = running.frame ? usual : 0;
      state.glide = {
        pose,
        target: [...pose],
        move: still(),
        duration: null,
        ...earlier,
        lead,
        pace: 1,
        velocity: still(),
        hurry: 0,
      };
    }
    if (running.frame) setDuration(state.glide, time.deltaTime);
    this.#frames.set(body, time.frame);
  }
}

const isZero = (value: number): boolean => value === 0;

/** Advances a glide, and keeps its loads steady while it hurries. */
function step(
  solver: Solver,
  body: BodyRecord,
  deltaTime: number,
  time: TimeState | null,
  isMoving: boolean,
  gravity: number[],
): boolean {
  const frameTime = time?.deltaTime ?? deltaTime;
  const glide = body.state.glide as Glide;
  const { pose, velocity } = glide;
  if (frameTime > Math.max(LONG_FRAME, 2 * deltaTime)) glide.hurry = HURRY;
  for (let part = 0; part < POSE_LENGTH; part++) before[part] = pose[part];
  const isJolted = isJolt(glide, body.state.reach, gravity);
  const isShort = advance(glide, deltaTime, isMoving, isJolted);
  // The steps of a frame together pass on no more than the node's last change of speed.
  const share = deltaTime / Math.max(frameTime, deltaTime, glide.duration ?? 0, glide.earlierDuration);
  // A jolt is passed on whole in the first of them, or a load would slide less for a start than for a stop.
  const levelShare = isJolted ? Number(time?.fixedSteps === 1) : share;
  for (let part = 0; part < POSE_LENGTH; part++) {
    const speed = (pose[part] - before[part]) / deltaTime;
    // A load that is tossed up while the body still hurries would keep that speed as well.
    const isLevel = part > 2 || gravity[part] === 0;
    let felt = isMoving ? (speedOf(glide, part) - glide.earlierSpeed[part]) * (isLevel ? levelShare : share) : 0;
    if (!isMoving && (isLevel || speed === 0)) {
      // A node that has stopped has lost all its speed, which its loads feel once.
      felt = -speedOf(glide, part);
      glide.move[part] = 0;
    }
    jolt[part] = speed - velocity[part] - felt;
    velocity[part] = speed;
  }
  if (glide.hurry > 0) steadyLoads(solver, body, pose, jolt);
  glide.hurry = Math.max(glide.hurry - deltaTime, 0);
  return isShort;
}

/** Moves a glide on by a step. Returns whether that ends anywhere but at its target. */
function advance(glide: Glide, deltaTime: number, isMoving: boolean, isJolted: boolean): boolean {
  const { pose, target, move, earlierSpeed, earlierAcceleration } = glide;
  // A jolt comes where the node made it. Spread over all the way that is left, it would begin too soon.
  const untilJolt = isJolted ? glide.lead - (glide.duration ?? 0) : 0;
  const early = Math.max(0, Math.min(untilJolt, deltaTime * glide.pace));
  for (let part = 0; early > 0 && part < POSE_LENGTH; part++)
    pose[part] += agreed(earlierSpeed[part] * early, target[part] - move[part] - pose[part]);
  glide.lead -= early;
  const { lead } = glide;
  const spent = deltaTime * glide.pace - early;
  glide.lead -= spent;
  // The path bends as the node's did. Straight lines would put a whole frame's change of speed into one step.
  const bendOf = (part: number): number => agreed(accelerationOf(glide, part), earlierAcceleration[part]) / 2;
  if (glide.lead > ROUNDING) {
    for (let part = 0; part < POSE_LENGTH; part++) {
      const speed = (target[part] - pose[part]) / lead;
      pose[part] += (speed - Math.max(-Math.abs(speed), Math.min(bendOf(part) * glide.lead, Math.abs(speed)))) * spent;
    }
    return true;
  }
  // A long frame has more steps than the last one left a path for. To stop for them would throw the load off.
  const beyond = isMoving && glide.lead < -ROUNDING ? -glide.lead : 0;
  let coasts = false;
  for (let part = 0; part < POSE_LENGTH; part++) {
    const speed = agreed(speedOf(glide, part), 2 * earlierSpeed[part]);
    pose[part] = target[part] + (speed + bendOf(part) * (beyond + (glide.duration ?? 0))) * beyond;
    coasts ||= pose[part] !== target[part];
  }
  if (!coasts) glide.lead = 0;
  return coasts;
}
