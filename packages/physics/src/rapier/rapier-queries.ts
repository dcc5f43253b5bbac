import type { Collider, Shape, ShapeCastHit } from '@dimforge/rapier3d-deterministic-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { reachOf } from '../colliders/scale.js';
import type { SimpleShape } from '../colliders/shapes.js';
import { Pose, pointToWorld } from '../shared/pose.js';
import type { BodyRecord } from '../shared/records.js';
import type { Simulation } from '../shared/simulation.js';
import { fromVector, toRotation, toShape, toVector } from './convert.js';
import { STILL, sweepOverField } from './height-field-sweep.js';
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

const DOWN = { x: 0, y: -1, z: 0 };
const NO_DIRECTION = [0, 0, 0];
const colliderPose = /* @__PURE__ */ new Pose();
const offset = /* @__PURE__ */ new Float64Array(3);

function readColliderPose(collider: Collider): void {
  const { x, y, z, w } = collider.rotation();
  colliderPose.rotation.set([x, y, z, w]);
  fromVector(colliderPose.position, collider.translation());
}

/** Unlike the tree, a single collider answers a sweep in its own space. */
function moveToWorld(collider: Collider, finding: Finding): void {
  readColliderPose(collider);
  pointToWorld(finding.point, colliderPose, finding.point);
  vec3.transformQuat(finding.normal, finding.normal, colliderPose.rotation);
}

/**
 * Searches that never change the solver, so that one made in each frame cannot disturb a replay. Rapier's tree learns
 * of new and teleported bodies only in a step; until then they are tested one by one.
 */
export class RapierQueries {
  readonly #simulation: Simulation;
  #accept: Accept = () => true;
  #fields: Collider[] | null = null;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  get #solver(): RapierSolver {
    return this.#simulation.solver as RapierSolver;
  }

  castRay(origin: Float64Array, direction: Float64Array, length: number, accept: Accept, out: Finding): boolean {
    const { rapier, world } = this.#solver;
    const ray = new rapier.Ray(toVector(origin), toVector(direction));
    const take = (collider: Collider, hit: ReturnType<Collider['castRayAndGetNormal']>): void => {
      if (hit && this.#takeIfNearer(collider, hit.timeOfImpact, out)) fromVector(out.normal, hit.normal);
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

  /** @param stopsInside Whether a body that the shape starts in counts even if the shape is on its way out. */
  castShape(
    shape: SimpleShape,
    pose: Pose,
    direction: Float64Array,
    length: number,
    stopsInside: boolean,
    accept: Accept,
    out: Finding,
  ): boolean {
    const { rapier, world } = this.#solver;
    const swept = toShape(rapier, shape);
    const [position, rotation, velocity] = [toVector(pose.position), toRotation(pose.rotation), toVector(direction)];
    const take = (collider: Collider, hit: ShapeCastHit | null): boolean => {
      if (!hit || !this.#takeIfNearer(collider, hit.time_of_impact, out)) return false;
      fromVector(out.point, hit.witness1);
      fromVector(out.normal, hit.normal1);
      return true;
    };
    const sweepAgainst = (collider: Collider): void => {
      const { reach } = (this.#solver.colliders.owners.get(collider.handle) as BodyRecord).state;
      const sweep = { shape: swept, position, rotation, direction: velocity, length, stopsInside };
      const ownHit =
        collider.shapeType() === rapier.ShapeType.HeightField
          ? sweepOverField(collider, sweep, reach + reachOf(shape))
          : collider.castShape(STILL, swept, position, rotation, velocity, 0, length, stopsInside);
      if (take(collider, ownHit)) moveToWorld(collider, out);
    };
    const fields = this.#begin(accept, true);
    out.body = null;
    const sweep = [position, rotation, velocity, swept, 0, length, stopsInside] as const;
    const hit = world.broadPhase.castShape(...this.#sets(), ...sweep, ...this.#filter());
    if (hit) take(hit.collider, hit);
    this.#forEachDisplaced(pose.position, direction, length, reachOf(shape), sweepAgainst);
    fields.forEach(sweepAgainst);
    return out.body !== null;
  }

  /** The bodies that overlap a shape, or a point for null, in the order in which they entered. */
  overlap(shape: SimpleShape | null, pose: Pose, accept: Accept): BodyRecord[] {
    const { rapier, world, colliders } = this.#solver;
    const solid = shape && toShape(rapier, shape);
    const [position, rotation] = [toVector(pose.position), toRotation(pose.rotation)];
    const found = new Set<BodyRecord>();
    const collect = (handle: number): boolean => !!found.add(colliders.owners.get(handle) as BodyRecord);
    const test = (collider: Collider): boolean => {
      if (!solid) return collider.containsPoint(position);
      if (collider.shapeType() !== rapier.ShapeType.HeightField)
        return collider.intersectsShape(solid, position, rotation);
      // Rapier has no test of overlap for a height field, but a sweep of no length does the same.
      return collider.castShape(STILL, solid, position, rotation, DOWN, 0, 1e-6, true) !== null;
    };
    const fields = this.#begin(accept, solid !== null);
    if (solid) {
      world.broadPhase.intersectionsWithShape(...this.#sets(), position, rotation, solid, collect, ...this.#filter());
    } else {
      world.broadPhase.intersectionsWithPoint(...this.#sets(), position, collect, ...this.#filter());
    }
    this.#forEachDisplaced(pose.position, NO_DIRECTION, 0, shape ? reachOf(shape) : 0, (collider) => {
      if (test(collider)) collect(collider.handle);
    });
    for (const field of fields) if (test(field)) collect(field.handle);
    return [...found].sort((one, another) => one.state.serial - another.state.serial);
  }

  /** Finds a body's nearest point to a shape, if it is within `margin`. The distance is negative where they overlap. */
  findNearest(body: BodyRecord, shape: SimpleShape, pose: Pose, margin: number, out: Finding): boolean {
    const { rapier, world } = this.#solver;
    const solid: Shape = toShape(rapier, shape);
    out.body = null;
    for (const handle of body.state.colliders) {
      const collider = world.getCollider(handle);
      if (collider.shapeType() === rapier.ShapeType.HeightField) {
        this.#findHeightAbove(collider, solid, reachOf(shape), pose, margin, out);
        continue;
      }
      const contact = collider.contactShape(solid, toVector(pose.position), toRotation(pose.rotation), margin);
      if (!contact || !this.#takeIfNearer(collider, contact.distance, out)) continue;
      fromVector(out.point, contact.point1);
      fromVector(out.normal, contact.normal1);
    }
    return out.body !== null;
  }

  /** Rapier cannot measure the distance to a height field, so the shape is lowered onto it from a little higher up. */
  #findHeightAbove(field: Collider, solid: Shape, lift: number, pose: Pose, margin: number, out: Finding): void {
    readColliderPose(field);
    const up = vec3.transformQuat([], [0, 1, 0], colliderPose.rotation);
    const start = toVector(vec3.scaleAndAdd([], pose.position, up, lift));
    const down = toVector(vec3.negate([], up));
    const hit = field.castShape(STILL, solid, start, toRotation(pose.rotation), down, 0, 2 * lift, false);
    const gap = hit ? (hit.time_of_impact - lift) * hit.normal1.y : Number.POSITIVE_INFINITY;
    if (!hit || gap > margin || !this.#takeIfNearer(field, gap, out)) return;
    fromVector(out.point, hit.witness1);
    fromVector(out.normal, hit.normal1);
    moveToWorld(field, out);
  }

  /** Readies a search of the tree. Returns the list in which it will set height fields aside, if it is asked to. */
  #begin(accept: Accept, setsFieldsAside: boolean): Collider[] {
    const fields: Collider[] = [];
    this.#accept = accept;
    this.#fields = setsFieldsAside ? fields : null;
    return fields;
  }

  #takeIfNearer(collider: Collider, distance: number, out: Finding): boolean {
    if (out.body !== null && distance >= out.distance) return false;
    out.body = this.#solver.colliders.owners.get(collider.handle);
    out.distance = distance;
    return true;
  }

  #sets(): [RapierSolver['world']['narrowPhase'], RapierSolver['world']['bodies'], RapierSolver['world']['colliders']] {
    const { narrowPhase, bodies, colliders } = this.#solver.world;
    return [narrowPhase, bodies, colliders];
  }

  #filter(): [undefined, undefined, undefined, undefined, (handle: number) => boolean] {
    return [undefined, undefined, undefined, undefined, this.#acceptsHandle];
  }

  readonly #acceptsHandle = (handle: number): boolean => {
    const { colliders, world, rapier } = this.#solver;
    const body = colliders.owners.get(handle);
    if (!body?.isPresent || !this.#accept(body)) return false;
    const collider = world.getCollider(handle);
    if (this.#fields === null || collider.shapeType() !== rapier.ShapeType.HeightField) return true;
    this.#fields.push(collider);
    return false;
  };

  /** Visits the colliders of displaced bodies that come within `radius` of a line. */
  #forEachDisplaced(
    origin: Float64Array,
    direction: Float64Array | number[],
    length: number,
    radius: number,
    visit: (collider: Collider) => void,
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
