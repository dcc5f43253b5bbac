import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { packGroups } from '../bodies/body-settings.js';
import type { BodyRecord } from '../bodies/records.js';
import { scalePart } from '../colliders/scale-part.js';
import { isHull, type Part, type Solid } from '../colliders/shape-rules.js';
import { Pose, pointToWorld } from '../nodes/pose.js';
import type { Space } from '../space.js';
import { canBuild } from './can-build.js';
import { HandleTable } from './handle-table.js';
import type { RapierModule, RapierShape, RapierWorld } from './rapier-api.js';

const local = /* @__PURE__ */ new Pose();
const placed = /* @__PURE__ */ new Pose();

/** The colliders of one Rapier world, and whose they are. */
export abstract class RapierColliders {
  readonly owners: HandleTable<BodyRecord> = new HandleTable();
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
  protected abstract writeLocalPose(handle: number, pose: Pose): void;
  protected abstract writeWorldPose(handle: number, pose: Pose): void;

  create(body: BodyRecord, pose: Pose): void {
    body.state.colliders = this.#scaleParts(body).map((solid) => this.#createCollider(body, solid));
    this.setOwner(body, body);
    this.applySettings(body);
    this.place(body, pose);
  }

  remove(body: BodyRecord): void {
    this.setOwner(body, null);
    for (const handle of body.state.colliders) this.removeCollider(handle, true);
  }

  setOwner(body: BodyRecord, owner: BodyRecord | null): void {
    for (const handle of body.state.colliders) this.owners.set(handle, owner);
  }

  resize(body: BodyRecord, pose: Pose): void {
    const { raw } = this.#world.colliders;
    this.#scaleParts(body).forEach((solid, index) => {
      const handle = body.state.colliders[index];
      const rawShape = solid.shape.intoRaw();
      raw.coSetShape(handle, rawShape);
      rawShape.free();
      this.writeLocalPose(handle, solid.pose);
      // Rapier notes how thin a body is, and so when to sweep it, only as a collider is added.
      if (body.state.settings.type === 'dynamic') {
        this.removeCollider(this.#createCollider(body, solid), false);
      }
    });
    this.applySettings(body);
    this.place(body, pose);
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
      pointToWorld(placed.position, pose, local.position);
      quat.multiply(placed.rotation, pose.rotation, local.rotation);
      this.writeWorldPose(handle, placed);
    }
  }

  /** Also measures the body's reach. */
  #scaleParts({ state }: BodyRecord): Solid<RapierShape>[] {
    const solids = state.geometry.parts.map((part) => this.#scalePart(part, state.scale));
    state.reach = solids.reduce((most, { reach }) => Math.max(most, reach), 0);
    return solids;
  }

  /** One part at a body's scale, with the radius of a sphere about the body's origin that holds it. */
  #scalePart(part: Part, scale: number[]): Solid<RapierShape> & { reach: number } {
    const space = this.#space;
    let { shape, pose } = scalePart(space, part, scale);
    if (isHull(shape) && !canBuild(space.toShape(this.#rapier, shape))) {
      // Their box is the nearest thing to such points.
      const box = space.shapes.boxAround(shape.points);
      pose.position.set(box.middle);
      shape = box.shape;
    }
    const reach = Math.sqrt(vec3.squaredLength(pose.position)) + space.shapes.reachOf(shape);
    return { shape: space.toShape(this.#rapier, shape), pose, reach };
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
