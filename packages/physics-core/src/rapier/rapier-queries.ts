import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { type AnyShape, isHull } from '../colliders/shape-rules.js';
import { isSameVector, Pose, pointToWorld } from '../nodes/pose.js';
import type { Simulation } from '../world/simulation.js';
import { canBuild } from './can-build.js';
import type {
  RapierCollider,
  RapierFilter,
  RapierRayHit,
  RapierSets,
  RapierSweepHit,
  RapierVector,
} from './rapier-api.js';
import type { RapierSolver } from './rapier-solver.js';

/** What a search found. The normal points out of the body. */
export class Finding {
  body: BodyRecord | null = null;
  distance = 0;
  readonly point: Float64Array = new Float64Array(3);
  readonly normal: Float64Array = new Float64Array(3);
}

/** Decides which bodies a search sees. It is called from inside WebAssembly, so it must be the engine's own code. */
export type Accept = (body: BodyRecord) => boolean;

const STILL = { x: 0, y: 0, z: 0 };
const NO_DIRECTION = [0, 0, 0];
const colliderPose = /* @__PURE__ */ new Pose();
const offset = /* @__PURE__ */ new Float64Array(3);

/** A shape at a pose, in Rapier's terms. */
export interface Probe {
  shape: unknown;
  position: RapierVector;
  rotation: unknown;
  /** The radius of a sphere about its position that holds it. */
  reach: number;
}

/** A probe on its way. */
export interface Sweep extends Probe {
  /** Of length 1. */
  direction: RapierVector;
  length: number;
  /** Whether a body that the shape starts in counts even if the shape is on its way out. */
  stopsInside: boolean;
}

/**
 * Searches that never change the solver, so that one made in each frame cannot disturb a replay. Rapier's tree learns
 * of new and teleported bodies only in a step; until then they are tested one by one.
 */
export abstract class RapierQueries {
  readonly #simulation: Simulation;
  #accept: Accept = () => true;
  #aside: RapierCollider[] | null = null;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  get #solver(): RapierSolver {
    return this.#simulation.solver as RapierSolver;
  }

  raycast(origin: Float64Array, direction: Float64Array, length: number, accept: Accept, out: Finding): boolean {
    const { rapier, world, space } = this.#solver;
    const start = space.toVector(origin);
    const ray = new rapier.Ray(start, space.toVector(direction));
    const take = (collider: RapierCollider, hit: RapierRayHit | null): void => {
      if (!hit || !this.takeIfNearer(collider, hit.timeOfImpact, start, hit.normal, out)) return;
      // From inside, Rapier gives a normal for some shapes. Only one that faces the ray from the surface is true.
      const surface = out.distance === 0 ? collider.projectPoint(start, false) : null;
      if (surface === null) return;
      space.fromVector(offset, surface.point);
      if (!isSameVector(offset, origin) || vec3.dot(out.normal, direction) > 0) out.normal.fill(0);
    };
    this.#begin(accept, false);
    out.body = null;
    const hit = world.broadPhase.castRayAndGetNormal(...this.#sets(), ray, length, true, ...this.#filter());
    if (hit) take(hit.collider, hit);
    this.#forEachDisplaced(origin, direction, length, 0, (collider) =>
      take(collider, collider.castRayAndGetNormal(ray, length, true)),
    );
    vec3.scaleAndAdd(out.point, origin, direction, out.distance);
    return out.body !== null;
  }

  shapeCast(
    shape: AnyShape,
    pose: Pose,
    direction: Float64Array,
    length: number,
    stopsInside: boolean,
    accept: Accept,
    out: Finding,
  ): boolean {
    const { world, space } = this.#solver;
    const { shape: swept, position, rotation, reach } = this.#place(shape, pose);
    const velocity = space.toVector(direction);
    const take = (collider: RapierCollider, hit: RapierSweepHit | null): boolean =>
      !!hit && this.takeIfNearer(collider, hit.time_of_impact, hit.witness1, hit.normal1, out);
    const sweepAgainst = (collider: RapierCollider): void => {
      const sweep = { shape: swept, position, rotation, reach, direction: velocity, length, stopsInside };
      // Unlike the tree, a single collider answers in its own space.
      if (take(collider, this.sweepAgainst(collider, sweep))) this.moveToWorld(collider, out);
    };
    const aside = this.#begin(accept, true);
    out.body = null;
    const sweep = [position, rotation, velocity, swept, 0, length, stopsInside] as const;
    const hit = world.broadPhase.castShape(...this.#sets(), ...sweep, ...this.#filter());
    if (hit) take(hit.collider, hit);
    this.#forEachDisplaced(pose.position, direction, length, reach, sweepAgainst);
    aside.forEach(sweepAgainst);
    return out.body !== null;
  }

  /** The bodies that overlap a shape, or a point for null, in the order in which they entered. */
  overlap(shape: AnyShape | null, pose: Pose, accept: Accept): BodyRecord[] {
    const { world, colliders, space } = this.#solver;
    const probe = shape && this.#place(shape, pose);
    const position = space.toVector(pose.position);
    const found = new Set<BodyRecord>();
    const collect = (handle: number): boolean => !!found.add(colliders.owners.get(handle) as BodyRecord);
    const test = (collider: RapierCollider): void => {
      if (probe ? this.overlaps(collider, probe) : collider.containsPoint(position)) collect(collider.handle);
    };
    const aside = this.#begin(accept, probe !== null);
    if (probe) {
      world.broadPhase.intersectionsWithShape(
        ...this.#sets(),
        position,
        probe.rotation,
        probe.shape,
        collect,
        ...this.#filter(),
      );
    } else {
      world.broadPhase.intersectionsWithPoint(...this.#sets(), position, collect, ...this.#filter());
    }
    this.#forEachDisplaced(pose.position, NO_DIRECTION, 0, probe?.reach ?? 0, test);
    aside.forEach(test);
    return [...found].sort((one, another) => one.state.serial - another.state.serial);
  }

  /** Finds a body's nearest point to a shape, if it is within `margin`. The distance is negative where they overlap. */
  findNearest(body: BodyRecord, shape: AnyShape, pose: Pose, margin: number, out: Finding): boolean {
    const probe = this.#place(shape, pose);
    out.body = null;
    for (const handle of body.state.colliders) this.measure(this.#solver.world.getCollider(handle), probe, margin, out);
    return out.body !== null;
  }

  /** A query's checked shape as Rapier can take it; null if it cannot. */
  prepare(shape: AnyShape): AnyShape | null {
    if (!isHull(shape)) return shape;
    const { rapier, space } = this.#solver;
    const hull = space.shapes.createHull(shape.points);
    return canBuild(space.toShape(rapier, hull)) ? hull : null;
  }

  /** Whether the tree answers wrongly for a collider and a shape, so that it must be asked by itself. */
  protected abstract isSetAside(collider: RapierCollider): boolean;

  /** The hit is in the collider's own space. */
  protected sweepAgainst(collider: RapierCollider, sweep: Sweep): RapierSweepHit | null {
    const { shape, position, rotation, direction, length, stopsInside } = sweep;
    return collider.castShape(STILL, shape, position, rotation, direction, 0, length, stopsInside);
  }

  protected overlaps(collider: RapierCollider, { shape, position, rotation }: Probe): boolean {
    return collider.intersectsShape(shape, position, rotation);
  }

  /** Writes a collider's nearest point to `out`, if it is within `margin` and nearer than what is there. */
  protected measure(
    collider: RapierCollider,
    { shape, position, rotation }: Probe,
    margin: number,
    out: Finding,
  ): void {
    const contact = collider.contactShape(shape, position, rotation, margin);
    if (contact) this.takeIfNearer(collider, contact.distance, contact.point1, contact.normal1, out);
  }

  /** Valid until the next call. */
  protected poseOf(collider: RapierCollider): Pose {
    const { space } = this.#simulation;
    space.fromRotation(colliderPose.rotation, collider.rotation());
    space.fromVector(colliderPose.position, collider.translation());
    return colliderPose;
  }

  protected moveToWorld(collider: RapierCollider, finding: Finding): void {
    const pose = this.poseOf(collider);
    pointToWorld(finding.point, pose, finding.point);
    vec3.transformQuat(finding.normal, finding.normal, pose.rotation);
  }

  protected ownerOf(collider: RapierCollider): BodyRecord {
    return this.#solver.colliders.owners.get(collider.handle) as BodyRecord;
  }

  protected takeIfNearer(
    collider: RapierCollider,
    distance: number,
    point: RapierVector,
    normal: RapierVector,
    out: Finding,
  ): boolean {
    if (out.body !== null && distance >= out.distance) return false;
    out.body = this.ownerOf(collider);
    out.distance = distance;
    this.#simulation.space.fromVector(out.point, point);
    this.#simulation.space.fromVector(out.normal, normal);
    return true;
  }

  #place(shape: AnyShape, { position, rotation }: Pose): Probe {
    const { rapier, space } = this.#solver;
    return {
      shape: space.toShape(rapier, shape),
      position: space.toVector(position),
      rotation: space.toRotation(rotation),
      reach: space.shapes.reachOf(shape),
    };
  }

  /** Readies a search of the tree. Returns the list in which it will set colliders aside, if it is asked to. */
  #begin(accept: Accept, setsAside: boolean): RapierCollider[] {
    const aside: RapierCollider[] = [];
    this.#accept = accept;
    this.#aside = setsAside ? aside : null;
    return aside;
  }

  #sets(): RapierSets {
    const { narrowPhase, bodies, colliders } = this.#solver.world;
    return [narrowPhase, bodies, colliders];
  }

  #filter(): RapierFilter {
    return [undefined, undefined, undefined, undefined, this.#acceptsHandle];
  }

  readonly #acceptsHandle = (handle: number): boolean => {
    const { colliders, world } = this.#solver;
    const body = colliders.owners.get(handle);
    if (!body?.isPresent || !this.#accept(body)) return false;
    const collider = world.getCollider(handle);
    if (this.#aside === null || !this.isSetAside(collider)) return true;
    this.#aside.push(collider);
    return false;
  };

  /** Visits the colliders of displaced bodies that come within `radius` of a line. */
  #forEachDisplaced(
    origin: Float64Array,
    direction: Float64Array | number[],
    length: number,
    radius: number,
    visit: (collider: RapierCollider) => void,
  ): void {
    for (const body of this.#simulation.displaced) {
      const { placedAt, reach, colliders } = body.state;
      vec3.subtract(offset, placedAt, origin);
      vec3.scaleAndAdd(offset, offset, direction, -Math.min(Math.max(vec3.dot(offset, direction), 0), length));
      const range = (reach + radius) * 1.001;
      if (vec3.squaredLength(offset) > range * range || !body.isPresent || !this.#accept(body)) continue;
      for (const handle of colliders) visit(this.#solver.world.getCollider(handle));
    }
  }
}
