import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { type AnyShape, isHull } from '../colliders/shape-rules.js';
import { isSameVector, Pose, pointToWorld } from '../nodes/pose.js';
import type { FindingList } from '../queries/finding-list.js';
import type { Gap } from '../queries/gap.js';
import { LargeColliders } from '../queries/large-colliders.js';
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
import type { Accept, Finding, Probe, Sweep } from './search-types.js';

/** Decides which colliders a search of the tree leaves to be asked one by one. */
type SetsAside = (body: BodyRecord, handle: number) => boolean;
const ALWAYS: SetsAside = () => true;
const NEVER = (): boolean => false;

/** So many are quicker to ask than to search for. */
const FEW_COLLIDERS = 8;
const UNTURNED = [0, 0, 0, 1];
const STILL = { x: 0, y: 0, z: 0 };
const NO_DIRECTION = [0, 0, 0];
const colliderPose = /* @__PURE__ */ new Pose();
const offset = /* @__PURE__ */ new Float64Array(3);

/**
 * Searches that never change the solver, so that one made in each frame cannot disturb a replay. Rapier's tree learns
 * of new and teleported bodies only in a step; until then they are looked for apart.
 */
export abstract class RapierQueries {
  readonly #simulation: Simulation;
  readonly #large: LargeColliders;
  #accept: Accept = NEVER;
  #setsAside: SetsAside = NEVER;
  #aside: RapierCollider[] = [];

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
    this.#large = new LargeColliders(simulation.space, (hull) => this.#canBuild(hull));
  }

  get #solver(): RapierSolver {
    return this.#simulation.solver as RapierSolver;
  }

  /** Fills `out` with the nearest hit. Given `all`, it puts each body's there instead, in one search. */
  raycast(
    origin: Float64Array,
    direction: Float64Array,
    length: number,
    accept: Accept,
    out: Finding,
    all?: FindingList,
  ): boolean {
    const { rapier, world, space } = this.#solver;
    const start = space.toVector(origin);
    const ray = new rapier.Ray(start, space.toVector(direction));
    const take = (collider: RapierCollider, hit: RapierRayHit | null): void => {
      if (!hit || !this.takeIfNearer(collider, hit.timeOfImpact, start, hit.normal, out)) return;
      vec3.scaleAndAdd(out.point, origin, direction, out.distance);
      // From inside, Rapier gives a normal for some shapes. Only one that faces the ray from the surface is true.
      const surface = out.distance === 0 ? collider.projectPoint(start, false) : null;
      if (surface) {
        space.fromVector(offset, surface.point);
        if (!isSameVector(offset, origin) || vec3.dot(out.normal, direction) > 0) out.normal.fill(0);
      }
      all?.take(out);
    };
    const castAgainst = (collider: RapierCollider): void => {
      const pieces = this.#large.findForRay(this.ownerOf(collider).state, collider.handle);
      const gap = pieces && this.#large.castRay(pieces, this.poseOf(collider), origin, direction, length);
      if (!pieces) take(collider, collider.castRayAndGetNormal(ray, length, true));
      else if (gap === undefined) take(collider, { timeOfImpact: 0, normal: STILL });
      else if (gap) take(collider, { timeOfImpact: gap.distance, normal: space.toVector(gap.normal) });
    };
    out.body = null;
    const aside = this.#begin(accept, ({ state }, handle) => this.#large.findForRay(state, handle) !== null);
    if (all) {
      const hits: (RapierRayHit & { collider: RapierCollider })[] = [];
      world.broadPhase.intersectionsWithRay(
        ...this.#sets(),
        ray,
        length,
        true,
        (hit) => !!hits.push(hit),
        ...this.#filter(),
      );
      for (const hit of hits) take(hit.collider, hit);
    } else {
      const hit = world.broadPhase.castRayAndGetNormal(...this.#sets(), ray, length, true, ...this.#filter());
      if (hit) take(hit.collider, hit);
    }
    this.#forEachDisplaced(origin, direction, length, 0, castAgainst);
    aside.forEach(castAgainst);
    this.#end();
    return out.body !== null;
  }

  /** Like {@link raycast}, for a shape. */
  shapeCast(
    shape: AnyShape,
    pose: Pose,
    direction: Float64Array,
    length: number,
    stopsInside: boolean,
    accept: Accept,
    out: Finding,
    all?: FindingList,
  ): boolean {
    const { world, space } = this.#solver;
    const probe = this.#place(shape, pose);
    const velocity = space.toVector(direction);
    const take = (collider: RapierCollider, hit: RapierSweepHit): boolean =>
      this.takeIfNearer(collider, hit.time_of_impact, hit.witness1, hit.normal1, out);
    const sweepAgainst = (collider: RapierCollider): void => {
      const gap = this.#searchIfLarge(collider, probe, direction, length, stopsInside);
      if (gap) this.#takeGap(collider, gap, out);
      const hit =
        gap === undefined && this.sweepAgainst(collider, { ...probe, direction: velocity, length, stopsInside });
      // Unlike the tree, a single collider answers in its own space.
      if (hit && take(collider, hit)) this.moveToWorld(collider, out);
      all?.take(out);
    };
    out.body = null;
    const aside = this.#begin(accept, all ? ALWAYS : this.#isUnsoundFor(probe));
    const sweep = [probe.position, probe.rotation, velocity, probe.shape, 0, length, stopsInside] as const;
    const hit = world.broadPhase.castShape(...this.#sets(), ...sweep, ...this.#filter());
    if (hit) take(hit.collider, hit);
    this.#forEachDisplaced(pose.position, direction, length, probe.reach, sweepAgainst);
    aside.forEach(sweepAgainst);
    this.#end();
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
      const pieces = probe && this.#large.find(this.ownerOf(collider).state, collider.handle, probe);
      let overlaps: boolean;
      if (pieces) overlaps = this.#large.search(pieces, this.poseOf(collider), probe, null, 0) !== null;
      else overlaps = probe ? this.overlaps(collider, probe) : collider.containsPoint(position);
      if (overlaps) collect(collider.handle);
    };
    const aside = this.#begin(accept, probe ? this.#isUnsoundFor(probe) : NEVER);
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
    this.#end();
    return [...found].sort((one, another) => one.state.serial - another.state.serial);
  }

  /** Finds a body's nearest point to a shape, if it is within `margin`. The distance is negative where they overlap. */
  findNearest(body: BodyRecord, shape: AnyShape, pose: Pose, margin: number, out: Finding): boolean {
    const probe = this.#place(shape, pose);
    out.body = null;
    for (const collider of this.#listCollidersNear(body, probe.position, probe.reach + margin)) {
      const gap = this.#searchIfLarge(collider, probe, null, margin);
      if (gap) this.#takeGap(collider, gap, out);
      else if (gap === undefined) this.measure(collider, probe, margin, out);
    }
    return out.body !== null;
  }

  /** A query's checked shape as Rapier can take it; null if it cannot. */
  prepare(shape: AnyShape): AnyShape | null {
    if (!isHull(shape)) return shape;
    const hull = this.#solver.space.shapes.createHull(shape.points);
    return this.#canBuild(hull) ? hull : null;
  }

  #canBuild(hull: AnyShape): boolean {
    const { rapier, space } = this.#solver;
    return canBuild(space.toShape(rapier, hull));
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

  /** Gives undefined where Rapier must answer. */
  #searchIfLarge(
    collider: RapierCollider,
    probe: Probe,
    direction: Float64Array | null,
    length: number,
    stopsInside?: boolean,
  ): Gap | null | undefined {
    const pieces = this.#large.find(this.ownerOf(collider).state, collider.handle, probe);
    return pieces
      ? this.#large.search(pieces, this.poseOf(collider), probe, direction, length, stopsInside)
      : undefined;
  }

  #takeGap(collider: RapierCollider, { distance, point, normal }: Gap, out: Finding): void {
    const { space } = this.#simulation;
    this.takeIfNearer(collider, distance, space.toVector(point), space.toVector(normal), out);
  }

  /** Those of a body's colliders that may be within `radius` of a point, in their order. */
  #listCollidersNear(body: BodyRecord, position: RapierVector, radius: number): RapierCollider[] {
    const { world, rapier, space } = this.#solver;
    const { state } = body;
    if (state.colliders.length <= FEW_COLLIDERS || this.#simulation.displaced.has(body)) {
      return state.colliders.map((handle) => world.getCollider(handle));
    }
    const near = this.#begin((other) => other === body, ALWAYS);
    const ball = space.toShape(rapier, { type: space.dimensions === 2 ? 'circle' : 'sphere', radius } as AnyShape);
    const placement = [position, space.toRotation(UNTURNED), ball] as const;
    world.broadPhase.intersectionsWithShape(...this.#sets(), ...placement, () => true, ...this.#filter());
    this.#end();
    return near.sort((one, other) => this.#large.indexOf(state, one.handle) - this.#large.indexOf(state, other.handle));
  }

  #place(sizes: AnyShape, pose: Pose): Probe {
    const { rapier, space } = this.#solver;
    return {
      sizes,
      pose,
      shape: space.toShape(rapier, sizes),
      position: space.toVector(pose.position),
      rotation: space.toRotation(pose.rotation),
      reach: space.shapes.reachOf(sizes),
    };
  }

  #isUnsoundFor(probe: Probe): SetsAside {
    return ({ state }, handle) =>
      this.isSetAside(this.#solver.world.getCollider(handle)) || this.#large.find(state, handle, probe) !== null;
  }

  /** Readies a search of the tree. Returns the list that gets the colliders which must be asked one by one. */
  #begin(accept: Accept, setsAside: SetsAside): RapierCollider[] {
    this.#accept = accept;
    this.#setsAside = setsAside;
    this.#aside = [];
    return this.#aside;
  }

  /** Its callbacks would keep all that the query saw from the garbage collector. */
  #end(): void {
    this.#accept = this.#setsAside = NEVER;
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
    if (!this.#setsAside(body, handle)) return true;
    this.#aside.push(world.getCollider(handle));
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
    const { displaced } = this.#simulation;
    if (displaced.size === 0) return;
    for (const body of displaced.findNear({ origin, direction, length, radius: radius * 1.001 })) {
      if (!body.isPresent || !this.#accept(body)) continue;
      for (const handle of body.state.colliders) visit(this.#solver.world.getCollider(handle));
    }
  }
}
