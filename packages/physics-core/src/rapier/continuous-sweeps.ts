import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { canMeet } from '../bodies/body-settings.js';
import type { BodyRecord } from '../bodies/records.js';
import { type Bounds, BoundsGrid, boundPath, boundsMeet } from '../colliders/bounds-grid.js';
import { CONTACT_RANGE } from '../colliders/level-faces.js';
import { combinePoses, Pose, pointToLocal, pointToWorld } from '../nodes/pose.js';
import { POSE_LENGTH, type Solver } from '../world/solver.js';
import type { AwakeBodies } from './awake-bodies.js';
import { slotOf } from './handle-table.js';
import type { RapierSolver } from './rapier-solver.js';

/** Where a body should have met a target: its pose in that target's space, and the share of the step until then. */
interface Hit {
  body: BodyRecord;
  target: BodyRecord;
  time: number;
  pose: Pose;
}

const STILL = { x: 0, y: 0, z: 0 };
const [bounds, otherBounds] = [new Float64Array(6), new Float64Array(6)];
const [path, worldPath, normal, position] = [0, 1, 2, 3].map(() => new Float64Array(3));
const [bodyEnd, targetEnd, relative, placed, partPose, anyStart, otherStart] = Array.from(
  { length: 7 },
  () => new Pose(),
);
const turn = new Float64Array(4);

const isDynamic = ({ state }: BodyRecord): boolean => state.settings.type === 'dynamic';
const isFixed = ({ state }: BodyRecord): boolean => state.settings.type === 'fixed';
const isSensor = ({ state }: BodyRecord): boolean => state.settings.sensor;
const isContinuous = ({ state }: BodyRecord): boolean => state.settings.continuous;

/** Of two bodies, the one that is swept and put back comes first. */
const bySubject = (a: BodyRecord, b: BodyRecord): number =>
  (isSensor(a) || isSensor(b) ? 0 : +isDynamic(b) - +isDynamic(a) || +isContinuous(b) - +isContinuous(a)) ||
  a.state.reach - b.state.reach ||
  a.state.serial - b.state.serial;

const byTime = (a: Hit, b: Hit): number =>
  a.time - b.time || a.body.state.serial - b.body.state.serial || a.target.state.serial - b.target.state.serial;

/**
 * Sweeps continuous bodies against all but solid scenery. Rapier's own way takes a target to stand where the step leaves
 * it, and sweeps neither kinematic bodies nor two continuous ones. Here each pair is swept after the step, along its
 * relative path. A body that went too far is put back to where they met, and the next step solves the hit.
 */
export class ContinuousSweeps {
  /** The bodies that the last step put back. */
  readonly putBack: BodyRecord[] = [];

  readonly #solver: RapierSolver;
  /** The continuous bodies, by their last paths. */
  readonly #grid = new BoundsGrid<BodyRecord>();
  /** By slot: a body's pose as a step began, and which step that was. */
  #starts = new Float32Array(0);
  readonly #startSteps: number[] = [];
  readonly #near: BodyRecord[] = [];
  #step = 0;

  constructor(solver: RapierSolver) {
    this.#solver = solver;
  }

  get isNeeded(): boolean {
    return this.#grid.size > 0;
  }

  /** Notes a body's new place, size or settings, or that it has gone. */
  update(body: BodyRecord, isThere: boolean): void {
    if (isThere && isContinuous(body)) this.#grid.set(body, this.#bound(bounds, body, CONTACT_RANGE));
    else this.#grid.delete(body);
  }

  beforeStep({ bodies, slots, posesAt, reaches }: AwakeBodies): void {
    const { movedPoses } = this.#solver;
    if (this.#starts.length < reaches.length * POSE_LENGTH)
      this.#starts = new Float32Array(2 * reaches.length * POSE_LENGTH);
    while (this.#startSteps.length < reaches.length) this.#startSteps.push(-1);
    const starts = this.#starts;
    for (let index = 0; index < bodies.length; index++) {
      const from = posesAt[index];
      const to = slots[index] * POSE_LENGTH;
      this.#startSteps[slots[index]] = this.#step;
      if (from >= 0) {
        for (let part = 0; part < POSE_LENGTH; part++) starts[to + part] = movedPoses[from + part];
        continue;
      }
      this.#solver.readPose(bodies[index], bodyEnd);
      starts.set(bodyEnd.position, to);
      starts.set(bodyEnd.rotation, to + 3);
    }
  }

  afterStep(awake: AwakeBodies, report: Parameters<Solver['step']>[1]): void {
    const { moved, movedPoses } = this.#solver;
    const { movedSlots, reaches } = awake;
    const hits: Hit[] = [];
    for (let index = 0; index < moved.length; index++) {
      if (awake.isContinuous[movedSlots[index]]) this.update(moved[index], true);
    }
    for (let index = 0; index < moved.length; index++) {
      const body = moved[index];
      const slot = movedSlots[index];
      const hasStart = this.#startSteps[slot] === this.#step;
      for (let axis = 0; axis < 3; axis++) {
        position[axis] = movedPoses[index * POSE_LENGTH + axis];
        path[axis] = hasStart ? this.#starts[slot * POSE_LENGTH + axis] : position[axis];
      }
      const near = this.#grid.find(boundPath(bounds, path, position, reaches[slot]), this.#near);
      if (awake.isContinuous[slot]) this.#addResting(near);
      for (const other of near) {
        // A pair of continuous bodies that have both moved comes up twice.
        const isRepeat = isContinuous(body) && this.#startOf(other) && other.state.serial < body.state.serial;
        if (other === body || (isRepeat && this.#startOf(body))) continue;
        if (!boundsMeet(bounds, this.#bound(otherBounds, other, 0))) continue;
        if (bySubject(body, other) < 0) this.#sweep(body, other, hits);
        else this.#sweep(other, body, hits);
      }
    }
    this.#near.length = 0;
    const stopped = new Set<BodyRecord>();
    for (const hit of hits.sort(byTime)) {
      const { body, target } = hit;
      if (stopped.has(body)) continue;
      if (!isSensor(body) && !isSensor(target)) {
        stopped.add(body);
        this.#putBack(hit);
      } else if (!stopped.has(target)) {
        report(body, target, true);
        report(body, target, false);
      }
    }
    this.#step++;
  }

  /** Null for a body that was at rest when this step began, and between steps. */
  #startOf({ state }: BodyRecord, out: Pose = anyStart): Pose | null {
    const slot = slotOf(state.handle);
    if (this.#startSteps[slot] !== this.#step) return null;
    for (let axis = 0; axis < 3; axis++) out.position[axis] = this.#starts[slot * POSE_LENGTH + axis];
    for (let part = 0; part < 4; part++) out.rotation[part] = this.#starts[slot * POSE_LENGTH + 3 + part];
    return out;
  }

  #bound(out: Bounds, body: BodyRecord, margin: number): Bounds {
    const end = this.#solver.readPosition(body, position);
    return boundPath(
      out,
      this.#startOf(body)?.position ?? end,
      end,
      body.state.reach + margin * this.#solver.space.unit,
    );
  }

  /** Adds the other bodies within `bounds` that have not moved. */
  #addResting(near: BodyRecord[]): void {
    const { world, space, colliders } = this.#solver;
    const [middle, halves] = [1, -1].map((sign) =>
      space.toVector([0, 1, 2].map((axis) => (bounds[3 + axis] + sign * bounds[axis]) / 2)),
    );
    const found = new Set<BodyRecord | null>();
    const collect = (handle: number): boolean => !!found.add(colliders.owners.get(handle));
    world.broadPhase.collidersWithAabbIntersectingAabb(
      world.narrowPhase,
      world.bodies,
      world.colliders,
      middle,
      halves,
      collect,
    );
    for (const body of found) if (body && !isContinuous(body) && !this.#startOf(body)) near.push(body);
  }

  #sweep(body: BodyRecord, target: BodyRecord, hits: Hit[]): void {
    const { world, space, colliders } = this.#solver;
    const isTrigger = isSensor(body) || isSensor(target);
    // Rapier does sweep dynamic bodies against fixed ones, sensors too.
    if ([body, target].some(isDynamic) && [body, target].some(isFixed)) return;
    if (isTrigger ? body.pairs.has(target) : !isDynamic(body)) return;
    if (!canMeet(body.state.settings, target.state.settings)) return;
    if (body.joints.some((joint) => !joint.description.collide && (joint.body === target || joint.other === target)))
      return;

    this.#solver.readPose(body, bodyEnd);
    this.#solver.readPose(target, targetEnd);
    const bodyStart = this.#startOf(body) ?? bodyEnd;
    const targetStart = this.#startOf(target, otherStart) ?? targetEnd;
    pointToLocal(relative.position, targetStart, bodyStart.position);
    quat.multiply(relative.rotation, quat.conjugate(turn, targetStart.rotation), bodyStart.rotation);
    pointToLocal(path, targetEnd, bodyEnd.position);
    vec3.subtract(path, path, relative.position);
    vec3.transformQuat(worldPath, path, targetEnd.rotation);
    combinePoses(placed, targetEnd, relative);

    const range = CONTACT_RANGE * space.unit;
    let time = Infinity;
    for (const { shape, pose, convex } of colliders.convexPartsOf(body)) {
      // The solver deals with anything shallower.
      const depth = Math.max(convex.thickness / 2, range / 4);
      if (vec3.squaredLength(path) <= depth * depth) continue;
      for (const handle of target.state.colliders) {
        const collider = world.getCollider(handle);
        combinePoses(partPose, placed, pose);
        const from = [shape, space.toVector(partPose.position), space.toRotation(partPose.rotation)] as const;
        const hit = collider.castShape(STILL, ...from, space.toVector(worldPath), 0, 1, false);
        if (!hit || hit.time_of_impact === 0) continue;
        if (isTrigger) {
          // Then the next step reports it.
          combinePoses(partPose, bodyEnd, pose);
          if (collider.intersectsShape(shape, space.toVector(partPose.position), space.toRotation(partPose.rotation)))
            return;
        } else {
          space.fromRotation(turn, collider.rotation());
          const approach = -vec3.dot(
            vec3.transformQuat(normal, space.fromVector(normal, hit.normal1), turn),
            worldPath,
          );
          if (approach * hit.time_of_impact < range / 4 || approach * (1 - hit.time_of_impact) <= depth) continue;
        }
        time = Math.min(time, hit.time_of_impact);
      }
    }
    if (time > 1) return;
    const pose = new Pose();
    vec3.scaleAndAdd(pose.position, relative.position, path, time);
    pose.rotation.set(relative.rotation);
    hits.push({ body, target, time, pose });
  }

  #putBack({ body, target, pose }: Hit): void {
    const solver = this.#solver;
    const { world, space, rapier, colliders } = solver;
    const [part] = colliders.convexPartsOf(body);
    solver.readPose(body, bodyEnd);
    solver.readPose(target, targetEnd);
    combinePoses(placed, targetEnd, pose);

    // A target that comes on carries the body along, but not through scenery.
    vec3.subtract(path, placed.position, bodyEnd.position);
    const length = Math.sqrt(vec3.squaredLength(path));
    pointToWorld(position, bodyEnd, part.pose.position);
    const ray = new rapier.Ray(space.toVector(position), space.toVector(vec3.normalize(path, path)));
    const isWall = (handle: number): boolean => {
      const settings = colliders.owners.get(handle)?.state.settings;
      return settings?.type === 'fixed' && !settings.sensor && canMeet(settings, body.state.settings);
    };
    const sets = [world.narrowPhase, world.bodies, world.colliders] as const;
    const anything = [undefined, undefined, undefined, undefined] as const;
    const wall = world.broadPhase.castRayAndGetNormal(...sets, ray, length, true, ...anything, isWall);
    if (wall) {
      vec3.scaleAndAdd(placed.position, bodyEnd.position, path, Math.max(wall.timeOfImpact - part.convex.thickness, 0));
    }
    solver.teleport(body, placed.position, placed.rotation);
    this.putBack.push(body);
  }
}
