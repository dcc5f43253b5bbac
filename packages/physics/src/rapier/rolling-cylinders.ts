import type { Shape, TempContactManifold } from '@dimforge/rapier3d-deterministic-compat';
import {
  type AwakeBodies,
  type BodyRecord,
  CONTACT_RANGE,
  type ConvexPart,
  canMeet,
  combinePoses,
  Pose,
} from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { fromVector, toRotation, toVector } from './convert.js';
import type { RapierSolver3D } from './rapier-solver.js';

/** In metres: how far a rim must go in a step for the edges to matter, and the room that the capsule needs. */
const LEAST_TRAVEL = CONTACT_RANGE / 2;
const ROOM = 2 * CONTACT_RANGE;
/** In metres, how far above the capsule's underside something counts as an obstacle and not as its ground. */
const KERB = 1.5 * CONTACT_RANGE;
/** The sine of the most that a cylinder may lean. */
const MOST_LEAN = 0.05;

const UP = [0, 1, 0];
const ORIGIN = { x: 0, y: 0, z: 0 };
const UNTURNED = { ...ORIGIN, w: 1 };

const [bodyPose, placed] = [new Pose(), new Pose()];
const [axle, normal, lifted] = [0, 1, 2].map(() => new Float64Array(3));
const velocity = /* @__PURE__ */ new Float64Array(6);
const spin = /* @__PURE__ */ velocity.subarray(3);

/**
 * Lets cylinders roll over triangles. Rapier has the next triangle's edge touch the rim ahead of the axle, where the rim
 * is on its way down, and that kicks the cylinder up. A capsule is always touched under its axle. So a rolling cylinder
 * is one for the length of a step, where the caps have room.
 */
export class RollingCylinders {
  readonly #solver: RapierSolver3D;
  readonly #bodies = new Set<BodyRecord>();
  readonly #grounds = new Set<BodyRecord>();
  readonly #rolling: { body: BodyRecord; part: ConvexPart; handle: number }[] = [];

  constructor(solver: RapierSolver3D) {
    this.#solver = solver;
  }

  get isNeeded(): boolean {
    return this.#bodies.size > 0 && this.#grounds.size > 0;
  }

  reshape(body: BodyRecord, isThere: boolean): void {
    const types = isThere ? body.state.geometry.parts.map(({ shape }) => shape.type) : [];
    if (types.includes('cylinder') && body.state.settings.type === 'dynamic') this.#bodies.add(body);
    else this.#bodies.delete(body);
    if (types.includes('mesh') || types.includes('heightField')) this.#grounds.add(body);
    else this.#grounds.delete(body);
  }

  beforeStep({ bodies, slots, handles, reaches, isSolid }: AwakeBodies, deltaTime: number): void {
    const solver = this.#solver;
    for (let at = 0; at < bodies.length; at++) {
      const body = bodies[at];
      if (!isSolid[slots[at]] || !this.#bodies.has(body)) continue;
      if (solver.measureSpin(handles[at]) * reaches[slots[at]] * deltaTime < LEAST_TRAVEL) continue;
      solver.readPose(body, bodyPose);
      solver.readVelocity(body, velocity);
      const parts = solver.colliders.convexPartsOf(body);
      for (let index = 0; index < parts.length; index++) {
        const handle = body.state.colliders[index];
        if (this.#rolls(body, parts[index], handle, deltaTime))
          this.#rolling.push({ body, part: parts[index], handle });
      }
    }
    if (this.#rolling.length === 0) return;
    // A restored world has met its bodies in another order.
    this.#rolling.sort((one, another) => one.body.state.serial - another.body.state.serial);
    for (const { part, handle } of this.#rolling) {
      const [radius, half] = [part.convex.disc, part.convex.points[1]];
      // Or Rapier would weigh the capsule.
      const collider = solver.world.getCollider(handle);
      const mass = collider.mass();
      const across = mass * ((radius * radius) / 4 + (half * half) / 3);
      collider.setMassProperties(mass, ORIGIN, { x: across, y: (mass * radius * radius) / 2, z: across }, UNTURNED);
      this.#setShape(handle, new solver.rapier.Capsule(half, radius));
    }
  }

  afterStep(): void {
    if (this.#rolling.length === 0) return;
    for (const { part, handle } of this.#rolling) this.#setShape(handle, part.shape as Shape);
    this.#rolling.length = 0;
  }

  #setShape(handle: number, shape: Shape): void {
    const raw = shape.intoRaw();
    this.#solver.world.colliders.raw.coSetShape(handle, raw);
    raw.free();
  }

  /** Whether a part of the body in hand is a cylinder that rolls on triangles, with nothing where its caps would be. */
  #rolls(body: BodyRecord, { convex, pose }: ConvexPart, own: number, deltaTime: number): boolean {
    if (convex.disc === 0) return false;
    combinePoses(placed, bodyPose, pose);
    vec3.transformQuat(axle, UP, placed.rotation);
    if (Math.abs(vec3.dot(axle, spin)) * convex.disc * deltaTime < LEAST_TRAVEL) return false;
    if (!this.#findGround(own) || Math.abs(vec3.dot(axle, normal)) > MOST_LEAN) return false;

    const { world, rapier, colliders } = this.#solver;
    const half = convex.points[1] + ROOM + Math.abs(vec3.dot(axle, velocity)) * deltaTime;
    const isClear = (position: Float64Array, radius: number, ofTriangles: boolean): boolean =>
      world.intersectionWithShape(
        toVector(position),
        toRotation(placed.rotation),
        new rapier.Capsule(half, radius),
        ...([undefined, undefined, undefined, undefined] as const),
        ({ handle }) => canTouch(body, colliders.owners.get(handle)) && this.#isGround(handle) === ofTriangles,
      ) === null;
    const way = Math.sqrt(vec3.squaredLength(velocity)) * deltaTime;
    vec3.scaleAndAdd(lifted, placed.position, normal, ROOM + KERB);
    return isClear(placed.position, convex.disc + ROOM + way, false) && isClear(lifted, convex.disc + ROOM, true);
  }

  /** Sets `normal` to that of the triangles under a collider, or to up while it is in the air. False if none is near. */
  #findGround(own: number): boolean {
    const { world } = this.#solver;
    const others: number[] = [];
    world.narrowPhase.contactPairsWith(own, (other) => others.push(other));
    const grounds = others.filter((other) => this.#isGround(other)).sort((a, b) => a - b);
    vec3.normalize(normal, vec3.negate(normal, fromVector(normal, world.gravity)));
    let gap = Infinity;
    const measure = (manifold: TempContactManifold, isSecond: boolean): void => {
      for (let at = 0; at < manifold.numContacts(); at++) {
        if (manifold.contactDist(at) >= gap) continue;
        const { x, y, z } = manifold.normal();
        if (x === 0 && y === 0 && z === 0) return;
        gap = manifold.contactDist(at);
        vec3.scale(normal, vec3.set(normal, x, y, z), isSecond ? 1 : -1);
      }
    };
    for (const ground of grounds) world.narrowPhase.contactPair(own, ground, world.bodies, measure);
    return grounds.length > 0;
  }

  #isGround(handle: number): boolean {
    const { world, rapier, colliders } = this.#solver;
    const type = world.colliders.raw.coShapeType(handle) as number;
    const isTriangles = type === rapier.ShapeType.TriMesh || type === rapier.ShapeType.HeightField;
    return isTriangles && colliders.owners.get(handle)?.state.settings.sensor === false;
  }
}

function canTouch(body: BodyRecord, other: BodyRecord | null): boolean {
  if (other === null || other === body || !canMeet(body.state.settings, other.state.settings)) return false;
  return !body.joints.some((joint) => (joint.body === other || joint.other === other) && !joint.description.collide);
}
