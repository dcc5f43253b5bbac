import type { BodyOptions2D } from '@tickwork/physics-2d';

/** A box that stands on its node's position, and notices what enters it. */
export function sensor(width: number, height: number): BodyOptions2D {
  return { type: 'fixed', sensor: true, collider: { type: 'box', width, height, position: [0, -height / 2] } };
}
