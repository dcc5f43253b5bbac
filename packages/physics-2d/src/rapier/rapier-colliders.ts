import type { Shape, World } from '@dimforge/rapier2d-deterministic-compat';
import {
  clampSize,
  type Part,
  type Pose,
  RapierColliders,
  type Solid,
  type Space,
} from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { measurePoints } from '../colliders/points.js';
import { reachOf, scalePart } from '../colliders/scale.js';
import type { SimpleShape } from '../colliders/shapes.js';
import { isHull, toAngle, toShape, writeTurn } from './convert.js';
import type { Rapier } from './load-rapier.js';

const offset = /* @__PURE__ */ new Float32Array(2);

export class RapierColliders2D extends RapierColliders {
  constructor(
    space: Space,
    readonly rapier: Rapier,
    readonly world: World,
  ) {
    super(space, rapier, world);
  }

  protected scale(part: Part<SimpleShape>, scale: number[]): Solid<Shape> & { reach: number } {
    let { shape, pose } = scalePart(part, scale);
    if (shape.type === 'hull' && !isHull(this.rapier, shape)) {
      // Their rectangle is the nearest thing to such points.
      const { width, height, middle } = measurePoints(shape.points);
      pose.position.set(middle);
      shape = { type: 'box', width: clampSize(width), height: clampSize(height) };
    }
    const reach = Math.sqrt(vec3.squaredLength(pose.position)) + reachOf(shape);
    return { shape: toShape(this.rapier, shape), pose, reach };
  }

  protected removeCollider(handle: number, wakes: boolean): void {
    this.world.colliders.remove(handle, this.world.islands, this.world.bodies, wakes);
  }

  protected readLocalPose(handle: number, out: Pose): void {
    const { raw } = this.world.colliders;
    raw.coTranslationWrtParent(handle, offset);
    out.position.fill(0).set(offset);
    writeTurn(out.rotation, 0, raw.coRotationWrtParent(handle));
  }

  protected writeLocalPose(handle: number, { position, rotation }: Pose): void {
    this.world.colliders.raw.coSetTranslationWrtParent(handle, position[0], position[1]);
    this.world.colliders.raw.coSetRotationWrtParent(handle, toAngle(rotation));
  }

  protected writeWorldPose(handle: number, { position, rotation }: Pose): void {
    this.world.colliders.raw.coSetTranslation(handle, position[0], position[1]);
    this.world.colliders.raw.coSetRotation(handle, toAngle(rotation));
  }
}
