import type { Collider, Rotation, Shape, ShapeCastHit, Vector } from '@dimforge/rapier3d-deterministic-compat';
import type { Sweep } from '@tickwork/physics-core/internal';

const STILL: Vector = { x: 0, y: 0, z: 0 };

/** The diagonal of a field of 2,048 cells a side has fewer. */
const MOST_STRETCHES = 4096;

export interface FieldSweep extends Sweep {
  shape: Shape;
  position: Vector;
  rotation: Rotation;
  direction: Vector;
}

/**
 * Sweeps a shape over a height field a cell at a time. Left to itself, Rapier misses the field in a sweep that is level
 * or along an axis, and in one that nearly is, walks cells far past its edge.
 * @param range The distance from the field's origin within which the shape can touch it.
 */
export function sweepOverField(field: Collider, sweep: FieldSweep, range: number): ShapeCastHit | null {
  const { shape, position, rotation, direction, stopsInside } = sweep;
  const origin = field.translation();
  const size = field.heightfieldScale() as Vector;
  const nearest =
    (origin.x - position.x) * direction.x +
    (origin.y - position.y) * direction.y +
    (origin.z - position.z) * direction.z;
  const start = Math.max(0, nearest - range);
  const end = Math.min(sweep.length, nearest + range);
  const cell = Math.min(size.x / field.heightfieldNCols(), size.z / field.heightfieldNRows());
  const stretch = Math.max(cell, (end - start) / MOST_STRETCHES);
  for (let from = start; from <= end; from += stretch) {
    const at = {
      x: position.x + direction.x * from,
      y: position.y + direction.y * from,
      z: position.z + direction.z * from,
    };
    const hit = field.castShape(STILL, shape, at, rotation, direction, 0, Math.min(stretch, end - from), stopsInside);
    if (hit === null) continue;
    hit.time_of_impact += from;
    return hit;
  }
  return null;
}
