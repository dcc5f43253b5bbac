import type { Collider, Vector } from '@dimforge/rapier3d-deterministic-compat';
import {
  type Finding,
  type Probe,
  type RapierCollider,
  RapierQueries,
  type RapierSweepHit,
  type Simulation,
  type Sweep,
} from '@tickwork/physics-core/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { fromVector, toVector } from './convert.js';
import { type FieldSweep, sweepOverField } from './height-field-sweep.js';
import type { Rapier } from './load-rapier.js';

const DOWN = { x: 0, y: -1, z: 0 };

/** Adds height fields, for which Rapier has no sound sweep, overlap or distance. */
export class RapierQueries3D extends RapierQueries {
  readonly #rapier: Rapier;

  constructor(simulation: Simulation, rapier: Rapier) {
    super(simulation);
    this.#rapier = rapier;
  }

  protected isSetAside(collider: RapierCollider): boolean {
    return collider.shapeType() === this.#rapier.ShapeType.HeightField;
  }

  protected override sweepAgainst(collider: RapierCollider, sweep: Sweep): RapierSweepHit | null {
    if (!this.isSetAside(collider)) return super.sweepAgainst(collider, sweep);
    return sweepOverField(collider as Collider, sweep as FieldSweep, this.ownerOf(collider).state.reach + sweep.reach);
  }

  /** A sweep of no length does as well as a test of overlap. */
  protected override overlaps(collider: RapierCollider, probe: Probe): boolean {
    if (!this.isSetAside(collider)) return super.overlaps(collider, probe);
    return super.sweepAgainst(collider, { ...probe, direction: DOWN, length: 1e-6, stopsInside: true }) !== null;
  }

  /** The shape is lowered onto a field from a little higher up. */
  protected override measure(collider: RapierCollider, probe: Probe, margin: number, out: Finding): void {
    if (!this.isSetAside(collider)) {
      super.measure(collider, probe, margin, out);
      return;
    }
    const lift = probe.reach;
    const up = vec3.transformQuat([], [0, 1, 0], this.poseOf(collider).rotation);
    const position = toVector(vec3.scaleAndAdd([], fromVector([], probe.position as Vector), up, lift));
    const direction = toVector(vec3.negate([], up));
    const hit = super.sweepAgainst(collider, { ...probe, position, direction, length: 2 * lift, stopsInside: false });
    if (!hit) return;
    const gap = (hit.time_of_impact - lift) * hit.normal1.y;
    if (gap <= margin && this.takeIfNearer(collider, gap, hit.witness1, hit.normal1, out))
      this.moveToWorld(collider, out);
  }
}
