import type { World } from '@dimforge/rapier2d-deterministic-compat';
import { type Pose, RapierColliders, type Space } from '@tickwork/physics-core/internal';
import { toAngle, writeTurn } from './convert.js';
import type { Rapier } from './load-rapier.js';

const offset = /* @__PURE__ */ new Float32Array(2);

export class RapierColliders2D extends RapierColliders {
  constructor(
    space: Space,
    rapier: Rapier,
    readonly world: World,
  ) {
    super(space, rapier, world);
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
