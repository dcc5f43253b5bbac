import * as vec3 from 'gl-matrix/esm/vec3.js';
import { packGroups } from '../bodies/body-settings.js';
import type { BodyRecord } from '../bodies/records.js';
import { type Convex, toConvex } from '../colliders/convex.js';
import { scalePart } from '../colliders/scale-part.js';
import { type AnyShape, isHull, type Part, type Solid } from '../colliders/shape-rules.js';
import { combinePoses, Pose } from '../nodes/pose.js';
import type { Space } from '../space.js';
import { canBuild } from './can-build.js';
import { HandleTable } from './handle-table.js';
import type { RapierModule, RapierShape, RapierWorld } from './rapier-api.js';

/** A collider at its body's scale. A sphere of `radius` about its own origin holds it. */
export interface ConvexPart extends Solid<RapierShape> {
  convex: Convex;
  radius: number;
}

const local = /* @__PURE__ */ new Pose();
const placed = /* @__PURE__ */ new Pose();

/** The colliders of one Rapier world, and whose they are. */
export abstract class RapierColliders {
  readonly owners: HandleTable<BodyRecord> = new HandleTable();
  readonly #convexParts = new WeakMap<BodyRecord, ConvexPart[]>();
  readonly #space: Space;
  readonly #rapier: RapierModule;
  readonly #world: RapierWorld;

  constructor(space: Space, rapier: RapierModule, world: RapierWorld) {
    this.#space = space;
    this.#rapier = rapier;
    this.#world = world;
  }

  protected abstract removeCollider(handle: number, wakes: boolean): void;
  protected abstract readLocalPose(handle: number, out: Pose): void;
  protected abstract writeWorldPose(handle: number, pose: Pose): void;
  /** Completes a new collider, before it is weighed. */
  protected finish?(handle: number, sizes: AnyShape): void;

  create(body: BodyRecord, pose: Pose): void {
    body.state.colliders = this.#scaleParts(body).map((solid) => {
      const handle = this.#createCollider(body, solid);
      this.finish?.(handle, solid.sizes);
      return handle;
    });
    this.setOwner(body, body);
    this.applySettings(body);
    this.place(body, pose);
  }

  remove(body: BodyRecord): void {
    this.setOwner(body, null);
    for (const handle of body.state.colliders) this.removeCollider(handle, true);
  }

  setOwner(body: BodyRecord, owner: BodyRecord | null): void {
    this.#convexParts.delete(body);
    for (const handle of body.state.colliders) this.owners.set(handle, owner);
  }

  applySettings({ state }: BodyRecord): void {
    const { raw } = this.#world.colliders;
    const { mass, density, friction, restitution, type } = state.settings;
    const { unit } = this.#space;
    const volumes = state.colliders.map((handle) => (mass === null || type !== 'dynamic' ? 1 : raw.coVolume(handle)));
    const totalVolume = volumes.reduce((total, volume) => total + volume, 0);
    state.colliders.forEach((handle, index) => {
      raw.coSetFriction(handle, friction);
      raw.coSetRestitution(handle, restitution);
      raw.coSetCollisionGroups(handle, packGroups(state.settings));
      if (mass === null) raw.coSetDensity(handle, density / (unit * unit));
      else raw.coSetMass(handle, mass * (volumes[index] / totalVolume));
    });
    // Rapier would wait for the step, and an impulse before it would meet the old mass.
    this.#world.bodies.raw.rbRecomputeMassPropertiesFromColliders(state.handle, raw);
  }

  /** Brings colliders to their body's pose now instead of in the next step, so that queries find them there. */
  place({ state }: BodyRecord, pose: Pose): void {
    for (const handle of state.colliders) {
      this.readLocalPose(handle, local);
      combinePoses(placed, pose, local);
      this.writeWorldPose(handle, placed);
    }
  }

  /** One for each of a body's colliders, or none unless they are all convex. */
  convexPartsOf(body: BodyRecord): ConvexPart[] {
    const known = this.#convexParts.get(body);
    if (known) return known;
    const { shapes, dimensions } = this.#space;
    const { geometry, scale } = body.state;
    const isConvex = geometry.parts.every(({ shape }) => shapes.convexTypes.includes(shape.type));
    const parts = (isConvex ? geometry.parts : []).map((part) => {
      const { shape, pose, sizes } = this.#scalePart(part, scale);
      return { shape, pose, convex: toConvex(sizes, dimensions), radius: shapes.reachOf(sizes) };
    });
    this.#convexParts.set(body, parts);
    return parts;
  }

  /** Also measures the body's reach. */
  #scaleParts({ state }: BodyRecord): (Solid<RapierShape> & { sizes: AnyShape })[] {
    const solids = state.geometry.parts.map((part) => this.#scalePart(part, state.scale));
    state.reach = solids.reduce((most, { reach }) => Math.max(most, reach), 0);
    return solids;
  }

  /** One part at a body's scale, with the radius of a sphere about the body's origin that holds it. */
  #scalePart(part: Part, scale: number[]): Solid<RapierShape> & { reach: number; sizes: AnyShape } {
    const space = this.#space;
    let { shape, pose } = scalePart(space, part, scale);
    if (isHull(shape) && !canBuild(space.toShape(this.#rapier, shape))) {
      // Their box is the nearest thing to such points.
      const box = space.shapes.boxAround(shape.points);
      pose.position.set(box.middle);
      shape = box.shape;
    }
    const reach = Math.sqrt(vec3.squaredLength(pose.position)) + space.shapes.reachOf(shape);
    return { shape: space.toShape(this.#rapier, shape), pose, reach, sizes: shape };
  }

  #createCollider({ state }: BodyRecord, { shape, pose }: Solid<RapierShape>): number {
    const { ColliderDesc, ActiveEvents, ActiveCollisionTypes, CoefficientCombineRule } = this.#rapier;
    const { sensor } = state.settings;
    const description = new ColliderDesc(shape);
    description.isSensor = sensor;
    description.activeEvents = ActiveEvents.COLLISION_EVENTS;
    description.activeCollisionTypes = sensor ? ActiveCollisionTypes.ALL : ActiveCollisionTypes.DEFAULT;
    description.restitutionCombineRule = CoefficientCombineRule.Max;
    description.translation = this.#space.toVector(pose.position);
    description.setRotation(this.#space.toRotation(pose.rotation));
    const collider = this.#world.colliders.createCollider(this.#world.bodies, description, state.handle);
    // Or the wrapper would keep a second copy of a level's triangles, even after the body has gone.
    collider.clearShapeCache();
    return collider.handle;
  }
}
