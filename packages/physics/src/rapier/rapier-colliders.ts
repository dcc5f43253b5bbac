import type { Shape, World } from '@dimforge/rapier3d-deterministic-compat';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Geometry } from '../colliders/fit.js';
import { measurePoints } from '../colliders/points.js';
import { reachOf, scalePart } from '../colliders/scale.js';
import { Pose, pointToWorld } from '../shared/pose.js';
import type { BodyRecord } from '../shared/records.js';
import { isHull, toRotation, toShape, toVector } from './convert.js';
import { HandleTable } from './handle-table.js';
import type { Rapier } from './load-rapier.js';

interface PlacedShape {
  shape: Shape;
  pose: Pose;
}

const offset = /* @__PURE__ */ new Float32Array(3);
const turn = /* @__PURE__ */ new Float32Array(4);
const placed = /* @__PURE__ */ new Pose();

/** The colliders of one Rapier world, and whose they are. */
export class RapierColliders {
  readonly owners: HandleTable<BodyRecord> = new HandleTable();
  readonly #rapier: Rapier;
  readonly #world: World;

  constructor(rapier: Rapier, world: World) {
    this.#rapier = rapier;
    this.#world = world;
  }

  create(body: BodyRecord, pose: Pose): void {
    body.state.colliders = this.#scaleParts(body).map((solid) => this.#createCollider(body, solid));
    this.setOwner(body, body);
    this.applySettings(body);
    this.place(body, pose);
  }

  remove(body: BodyRecord): void {
    const { colliders, islands, bodies, softBodies } = this.#world;
    this.setOwner(body, null);
    for (const handle of body.state.colliders) colliders.remove(handle, islands, bodies, softBodies, true);
  }

  setOwner(body: BodyRecord, owner: BodyRecord | null): void {
    for (const handle of body.state.colliders) this.owners.set(handle, owner);
  }

  resize(body: BodyRecord, pose: Pose): void {
    const { colliders, islands, bodies, softBodies } = this.#world;
    const { raw } = colliders;
    this.#scaleParts(body).forEach((solid, index) => {
      const handle = body.state.colliders[index];
      const rawShape = solid.shape.intoRaw();
      raw.coSetShape(handle, rawShape);
      rawShape.free();
      const { position, rotation } = solid.pose;
      raw.coSetTranslationWrtParent(handle, position[0], position[1], position[2]);
      raw.coSetRotationWrtParent(handle, rotation[0], rotation[1], rotation[2], rotation[3]);
      // Rapier notes how thin a body is, and so when to sweep it, only as a collider is added.
      if (body.state.settings.type === 'dynamic') {
        colliders.remove(this.#createCollider(body, solid), islands, bodies, softBodies, false);
      }
    });
    this.applySettings(body);
    this.place(body, pose);
  }

  applySettings({ state }: BodyRecord): void {
    const { raw } = this.#world.colliders;
    const { mass, density, friction, restitution, group, mask, type } = state.settings;
    const volumes = state.colliders.map((handle) => (mass === null || type !== 'dynamic' ? 1 : raw.coVolume(handle)));
    const totalVolume = volumes.reduce((total, volume) => total + volume, 0);
    state.colliders.forEach((handle, index) => {
      raw.coSetFriction(handle, friction);
      raw.coSetRestitution(handle, restitution);
      raw.coSetCollisionGroups(handle, ((group << 16) | mask) >>> 0);
      if (mass === null) raw.coSetDensity(handle, density);
      else raw.coSetMass(handle, mass * (volumes[index] / totalVolume));
    });
    // Rapier would wait for the step, and an impulse before it would meet the old mass.
    this.#world.bodies.raw.rbRecomputeMassPropertiesFromColliders(state.handle, raw);
  }

  /** Brings colliders to their body's pose now instead of in the next step, so that queries find them there. */
  place({ state }: BodyRecord, pose: Pose): void {
    const { raw } = this.#world.colliders;
    const { position, rotation } = placed;
    for (const handle of state.colliders) {
      raw.coTranslationWrtParent(handle, offset);
      pointToWorld(position, pose, offset);
      raw.coRotationWrtParent(handle, turn);
      quat.multiply(rotation, pose.rotation, turn);
      raw.coSetTranslation(handle, position[0], position[1], position[2]);
      raw.coSetRotation(handle, rotation[0], rotation[1], rotation[2], rotation[3]);
    }
  }

  /** Also measures the body's reach. */
  #scaleParts({ state }: BodyRecord): PlacedShape[] {
    state.reach = 0;
    return (state.geometry as Geometry).parts.map((part) => {
      const { shape, pose } = scalePart(part, state.scale);
      state.reach = Math.max(state.reach, Math.sqrt(vec3.squaredLength(pose.position)) + reachOf(shape));
      if (shape.kind !== 'hull' || isHull(this.#rapier, shape)) return { shape: toShape(this.#rapier, shape), pose };
      // Their box is the nearest thing to such points.
      const { min, max } = measurePoints(shape.points);
      const [width, height, depth] = [0, 1, 2].map((axis) => Math.max(max[axis] - min[axis], 1e-4));
      vec3.lerp(pose.position, min, max, 0.5);
      return { shape: toShape(this.#rapier, { kind: 'box', width, height, depth }), pose };
    });
  }

  #createCollider({ state }: BodyRecord, { shape, pose }: PlacedShape): number {
    const { ColliderDesc, ActiveEvents, ActiveCollisionTypes, CoefficientCombineRule } = this.#rapier;
    const { sensor } = state.settings;
    const description = new ColliderDesc(shape)
      .setSensor(sensor)
      .setRotation(toRotation(pose.rotation))
      .setActiveEvents(ActiveEvents.COLLISION_EVENTS)
      .setActiveCollisionTypes(sensor ? ActiveCollisionTypes.ALL : ActiveCollisionTypes.DEFAULT)
      .setRestitutionCombineRule(CoefficientCombineRule.Max);
    description.translation = toVector(pose.position);
    const collider = this.#world.colliders.createCollider(this.#world.bodies, description, state.handle);
    // Or the wrapper would keep a second copy of a level's triangles, even after the body has gone.
    collider.clearShapeCache();
    return collider.handle;
  }
}
