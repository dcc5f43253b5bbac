import type { Shape, ShapeCastHit, TempContactManifold } from '@dimforge/rapier3d-deterministic-compat';
import {
  type AwakeBodies,
  type BodyRecord,
  CONTACT_RANGE,
  type ConvexPart,
  canMeet,
  combinePoses,
  type MeshSweeps,
  Pose,
} from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { fromVector, toRotation, toVector } from './convert.js';
import type { RapierSolver3D } from './rapier-solver.js';
import { RollingCylinders } from './rolling-cylinders.js';

/** A fast collider that begins a step on scenery, and the meshes that it is near. */
interface Slide {
  body: BodyRecord;
  part: ConvexPart;
  meshes: number[];
  /** The body's pose as the step began, and the shift that takes the collider clear of all that it touched. */
  start: Pose;
  lift: Float64Array;
}

/** In metres. The solver deals with anything shallower. */
const SLOP = CONTACT_RANGE / 4;
const STILL = { x: 0, y: 0, z: 0 };

const [end, placed] = [new Pose(), new Pose()];
const [path, normal, origin] = [0, 1, 2].map(() => new Float64Array(3));

/**
 * Sweeps the bodies that slide or roll over meshes. Rapier's own sweep takes the edge of the next triangle for an
 * obstacle, and cuts their step short there. So it is told to leave the mesh out, and here they are swept just above it.
 */
export class TriangleSweeps implements MeshSweeps {
  readonly #solver: RapierSolver3D;
  readonly #meshBodies = new Set<BodyRecord>();
  readonly #slides: Slide[] = [];
  readonly #cylinders: RollingCylinders;

  constructor(solver: RapierSolver3D) {
    this.#solver = solver;
    this.#cylinders = new RollingCylinders(solver);
  }

  get isNeeded(): boolean {
    return this.#meshBodies.size > 0 || this.#cylinders.isNeeded;
  }

  reshape(body: BodyRecord, isThere: boolean): void {
    if (isThere && body.state.geometry.parts.some(({ shape }) => shape.type === 'mesh')) this.#meshBodies.add(body);
    else this.#meshBodies.delete(body);
    this.#cylinders.reshape(body, isThere);
  }

  beforeStep(awake: AwakeBodies, deltaTime: number): void {
    if (this.#cylinders.isNeeded) this.#cylinders.beforeStep(awake, deltaTime);
    if (this.#meshBodies.size === 0) return;
    const { bodies, slots, handles, reaches, isSolid } = awake;
    const solver = this.#solver;
    for (let at = 0; at < bodies.length; at++) {
      if (!isSolid[slots[at]]) continue;
      const way = solver.measureSpeed(handles[at]) * deltaTime;
      if (way < SLOP || bodies[at].pairs.size === 0) continue;
      const travel = way + solver.measureSpin(handles[at]) * reaches[slots[at]] * deltaTime;
      const parts = solver.colliders.convexPartsOf(bodies[at]);
      let isFast = false;
      // Rapier sweeps a body whose rim goes half its thickness in a step. This leaves it room to speed up.
      for (let index = 0; index < parts.length; index++) isFast ||= 2.5 * travel > parts[index].convex.thickness;
      for (let index = 0; isFast && index < parts.length; index++) this.#takeOver(bodies[at], parts[index], index);
    }
  }

  afterStep(): void {
    this.#cylinders.afterStep();
    if (this.#slides.length === 0) return;
    const solver = this.#solver;
    // A restored world has met its bodies in another order.
    for (const slide of this.#slides.sort((one, another) => one.body.state.serial - another.body.state.serial)) {
      const { body, part, start } = slide;
      solver.readPose(body, end);
      combinePoses(placed, end, part.pose);
      vec3.copy(path, placed.position);
      combinePoses(placed, start, part.pose);
      vec3.subtract(path, path, placed.position);
      const time = Math.min(...slide.meshes.map((mesh) => this.#sweep(slide, mesh)));
      if (time >= 1) continue;
      vec3.lerp(end.position, start.position, end.position, time);
      solver.teleport(body, end.position, start.rotation);
      solver.putBack.push(body);
    }
    this.#slides.length = 0;
  }

  #takeOver(body: BodyRecord, part: ConvexPart, index: number): void {
    const solver = this.#solver;
    const { world, rapier, colliders } = solver;
    const own = body.state.colliders[index];
    const others: number[] = [];
    world.narrowPhase.contactPairsWith(own, (other) => others.push(other));
    const scenery = others.filter((other) => isInTheWay(body, colliders.owners.get(other))).sort((a, b) => a - b);
    const meshes = scenery.filter(
      (other) => (world.colliders.raw.coShapeType(other) as number) === rapier.ShapeType.TriMesh,
    );
    if (meshes.length === 0) return;

    const lift = new Float64Array(3);
    const clearance = Math.min(CONTACT_RANGE, part.convex.thickness / 2);
    const liftOff = (manifold: TempContactManifold, isSecond: boolean): void => {
      let gap = Infinity;
      for (let at = 0; at < manifold.numContacts(); at++) gap = Math.min(gap, manifold.contactDist(at));
      if (gap >= clearance) return;
      vec3.scale(normal, fromVector(normal, manifold.normal()), isSecond ? 1 : -1);
      vec3.scaleAndAdd(lift, lift, normal, Math.max(clearance - gap - vec3.dot(lift, normal), 0));
    };
    for (const other of scenery) world.narrowPhase.contactPair(own, other, world.bodies, liftOff);
    if (vec3.squaredLength(lift) === 0) return;
    const start = new Pose();
    solver.readPose(body, start);
    this.#slides.push({ body, part, meshes, start, lift });
    for (const mesh of meshes) solver.seams.skipSweep(own, mesh);
  }

  /** The share of `path` after which a collider at `placed` runs into a mesh. */
  #sweep({ part, lift }: Slide, handle: number): number {
    const { world, rapier } = this.#solver;
    const mesh = world.getCollider(handle);
    const cast = (shape: Shape, from: Float64Array): ShapeCastHit | null =>
      mesh.castShape(STILL, shape, toVector(from), toRotation(placed.rotation), toVector(path), 0, 1, false);
    const hit = cast(part.shape as Shape, vec3.add(origin, placed.position, lift) as Float64Array);
    if (hit === null) return 1;
    const { x, y, z, w } = mesh.rotation();
    vec3.transformQuat(normal, fromVector(normal, hit.normal1), [x, y, z, w]);
    if (hit.time_of_impact > 0 && -vec3.dot(normal, path) * (1 - hit.time_of_impact) > SLOP) return hit.time_of_impact;
    // What it only grazes may hide a wall, which its middle at least must not pass.
    const { points, thickness } = part.convex;
    origin.fill(0);
    for (let at = 0; at < points.length; at++) origin[at % 3] += (3 * points[at]) / points.length;
    vec3.add(origin, vec3.transformQuat(origin, origin, placed.rotation), placed.position);
    return cast(new rapier.Ball(thickness / 2), origin)?.time_of_impact ?? 1;
  }
}

/** Whether Rapier would sweep a body against another. */
function isInTheWay(body: BodyRecord, other: BodyRecord | null): boolean {
  if (other === null) return false;
  const { settings } = other.state;
  if (settings.type !== 'fixed' || settings.sensor || !canMeet(body.state.settings, settings)) return false;
  return !body.joints.some((joint) => joint.body === other || joint.other === other);
}
