import type { World } from '@dimforge/rapier2d-deterministic-compat';
import type { BodyRecord } from '@tickwork/physics-core/internal';
import type { Rapier } from './load-rapier.js';

/**
 * Keeps bare balls away from tiles. For that pair Rapier makes its manifolds anew in each step, while its solver still
 * refers to the old ones, and panics. The same ball as the one part of a compound takes the sound way of other shapes.
 * That costs a little, so balls stay bare until there are tiles.
 */
export class BallWrapper {
  readonly #rapier: Rapier;
  readonly #world: World;
  readonly #maps = new Set<BodyRecord>();
  /** Dynamic bodies whose shapes are new since they were last looked at. */
  readonly #unchecked = new Set<BodyRecord>();

  constructor(rapier: Rapier, world: World) {
    this.#rapier = rapier;
    this.#world = world;
  }

  /** Notes that a body has got new shapes. */
  add(body: BodyRecord): void {
    const { settings, geometry } = body.state;
    if (settings.type === 'dynamic') this.#unchecked.add(body);
    else if (!settings.sensor && geometry.parts.some(({ shape }) => shape.type === 'tiles')) this.#maps.add(body);
  }

  delete(body: BodyRecord): void {
    this.#maps.delete(body);
    this.#unchecked.delete(body);
  }

  /** Runs before each step. */
  wrapAll(): void {
    if (this.#maps.size === 0 || this.#unchecked.size === 0) return;
    const { Ball, Compound, ShapeType } = this.#rapier;
    const { raw } = this.#world.colliders;
    // A restored world has met its bodies in another order.
    const bodies = [...this.#unchecked].sort((one, another) => one.state.serial - another.state.serial);
    this.#unchecked.clear();
    for (const handle of bodies.flatMap(({ state }) => state.colliders)) {
      if ((raw.coShapeType(handle) as number) !== ShapeType.Ball) continue;
      const wrapped = new Compound([new Ball(raw.coRadius(handle) as number)], [{ x: 0, y: 0 }], [0]).intoRaw();
      raw.coSetShape(handle, wrapped);
      wrapped.free();
    }
  }
}
