import type { World } from '@dimforge/rapier3d-deterministic-compat';
import { type Pose, RapierColliders } from '@tickwork/physics-core/internal';
import { SPACE_3D } from '../space-3d.js';
import type { Rapier } from './load-rapier.js';

const offset = /* @__PURE__ */ new Float32Array(3);
const turn = /* @__PURE__ */ new Float32Array(4);

export class RapierColliders3D extends RapierColliders {
  constructor(
    rapier: Rapier,
    readonly world: World,
  ) {
    super(SPACE_3D, rapier, world);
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

  protected writeWorldPose(handle: number, { position, rotation }: Pose): void {
    const { raw } = this.world.colliders;
    raw.coSetTranslation(handle, position[0], position[1], position[2]);
    raw.coSetRotation(handle, rotation[0], rotation[1], rotation[2], rotation[3]);
  }
}
