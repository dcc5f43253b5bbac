import type { World } from '@dimforge/rapier2d-deterministic-compat';
import { type BodyRecord, Pose, pointToLocal, RapierColliders, type Space } from '@tickwork/physics-core/internal';
import { cornerOf, type Grid } from '../colliders/grid.js';
import { BallWrapper } from './ball-wrapper.js';
import { listEndCells, toAngle, toVector, writeTurn } from './convert.js';
import type { Rapier } from './load-rapier.js';

const offset = /* @__PURE__ */ new Float32Array(2);
const local = /* @__PURE__ */ new Pose();
const localCentre = /* @__PURE__ */ new Float64Array(3);

export class RapierColliders2D extends RapierColliders {
  readonly balls: BallWrapper;
  readonly #rapier: Rapier;

  constructor(
    space: Space,
    rapier: Rapier,
    readonly world: World,
  ) {
    super(space, rapier, world);
    this.#rapier = rapier;
    this.balls = new BallWrapper(rapier, world);
  }

  override setOwner(body: BodyRecord, owner: BodyRecord | null): void {
    super.setOwner(body, owner);
    if (owner) this.balls.add(body);
    else this.balls.delete(body);
  }

  /** Fixes a body's mass and its centre as they are, or Rapier would weigh every tile again when one changes. */
  freezeMass({ state }: BodyRecord): void {
    const { raw } = this.world.colliders;
    this.world.bodies.raw.rbLocalCom(state.handle, offset);
    const centre = [offset[0], offset[1], 0];
    const share = this.world.bodies.raw.rbMass(state.handle) / state.colliders.length;
    for (const handle of state.colliders) {
      this.readLocalPose(handle, local);
      pointToLocal(localCentre, local, centre);
      const rawCentre = this.#rapier.VectorOps.intoRaw(toVector(localCentre));
      raw.coSetMassProperties(handle, share, rawCentre, 0);
      rawCentre.free();
    }
  }

  protected override finish(handle: number, shape: { type: string }): void {
    if (shape.type !== 'tiles') return;
    const grid = shape as Grid;
    for (const at of listEndCells(grid)) {
      if (grid.cells[at] === 0) this.world.colliders.raw.coSetVoxel(handle, ...cornerOf(grid, at), false);
    }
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

  protected writeWorldPose(handle: number, { position, rotation }: Pose): void {
    this.world.colliders.raw.coSetTranslation(handle, position[0], position[1]);
    this.world.colliders.raw.coSetRotation(handle, toAngle(rotation));
  }
}
