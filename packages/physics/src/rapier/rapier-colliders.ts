import type { Shape, World } from '@dimforge/rapier3d-deterministic-compat';
import { LEAST_SIZE, type Part, type Pose, RapierColliders, type Solid } from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { measurePoints } from '../colliders/points.js';
import { reachOf, scalePart } from '../colliders/scale.js';
import type { SimpleShape } from '../colliders/shapes.js';
import { SPACE_3D } from '../space-3d.js';
import { isHull, toShape } from './convert.js';
import type { Rapier } from './load-rapier.js';

const offset = /* @__PURE__ */ new Float32Array(3);
const turn = /* @__PURE__ */ new Float32Array(4);

export class RapierColliders3D extends RapierColliders {
  constructor(
    readonly rapier: Rapier,
    readonly world: World,
  ) {
    super(SPACE_3D, rapier, world);
  }

  protected scale(part: Part<SimpleShape>, scale: number[]): Solid<Shape> & { reach: number } {
    const { shape, pose } = scalePart(part, scale);
    const reach = Math.sqrt(vec3.squaredLength(pose.position)) + reachOf(shape);
    if (shape.type !== 'hull' || isHull(this.rapier, shape)) return { shape: toShape(this.rapier, shape), pose, reach };
    // Their box is the nearest thing to such points.
    const { min, max } = measurePoints(shape.points);
    const [width, height, depth] = [0, 1, 2].map((axis) => Math.max(max[axis] - min[axis], LEAST_SIZE));
    vec3.lerp(pose.position, min, max, 0.5);
    return { shape: toShape(this.rapier, { type: 'box', width, height, depth }), pose, reach };
  }

  protected removeCollider(handle: number, wakes: boolean): void {
    const { colliders, islands, bodies, softBodies } = this.world;
    colliders.remove(handle, islands, bodies, softBodies, wakes);
  }

  protected readLocalPose(handle: number, out: Pose): void {
    this.world.colliders.raw.coTranslationWrtParent(handle, offset);
    this.world.colliders.raw.coRotationWrtParent(handle, turn);
    out.position.set(offset);
    out.rotation.set(turn);
  }

  protected writeLocalPose(handle: number, { position, rotation }: Pose): void {
    const { raw } = this.world.colliders;
    raw.coSetTranslationWrtParent(handle, position[0], position[1], position[2]);
    raw.coSetRotationWrtParent(handle, rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  protected writeWorldPose(handle: number, { position, rotation }: Pose): void {
    const { raw } = this.world.colliders;
    raw.coSetTranslation(handle, position[0], position[1], position[2]);
    raw.coSetRotation(handle, rotation[0], rotation[1], rotation[2], rotation[3]);
  }
}
