import type { Shape, World } from '@dimforge/rapier2d-deterministic-compat';
import { addressOf, type BodyRecord, CONTACT_RANGE, viewMemory, wrongBuild } from '@tickwork/physics-core/internal';
import type { Grid } from '../colliders/grid.js';
import type { Rapier } from './load-rapier.js';

/** In bytes: where a `RawShape` points to its shared shape, and where a ball has its radius in that. */
const LAYOUT = { shape: 4, radius: 8 };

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
    const { ShapeType } = this.#rapier;
    const { raw } = this.#world.colliders;
    // A restored world has met its bodies in another order.
    const bodies = [...this.#unchecked].sort((one, another) => one.state.serial - another.state.serial);
    this.#unchecked.clear();
    for (const handle of bodies.flatMap(({ state }) => state.colliders)) {
      if ((raw.coShapeType(handle) as number) !== ShapeType.Ball) continue;
      const wrapped = this.#wrap(raw.coRadius(handle) as number);
      raw.coSetShape(handle, wrapped);
      wrapped.free();
    }
  }

  /**
   * Rapier looks only at the tiles within a compound's bounds, so it would find a floor only once the ball is in it. The
   * bounds are therefore measured for a larger ball, which then gets its true radius.
   */
  #wrap(radius: number): ReturnType<Shape['intoRaw']> {
    const { Ball, Compound } = this.#rapier;
    const range = CONTACT_RANGE * this.#world.lengthUnit;
    const larger = Math.fround(this.#fitsSnugly(2 * radius, range) ? radius : radius + range);
    const ball = new Ball(larger);
    const raw = ball.intoRaw();
    const memory = viewMemory(this.#rapier, this.#world);
    const at = memory.getUint32(addressOf(raw) + LAYOUT.shape, true) + LAYOUT.radius;
    if (at + 4 > memory.byteLength || memory.getFloat32(at, true) !== larger) throw wrongBuild('step');
    ball.intoRaw = () => raw;
    const wrapped = new Compound([ball], [{ x: 0, y: 0 }], [0]).intoRaw();
    viewMemory(this.#rapier, this.#world).setFloat32(at, radius, true);
    return wrapped;
  }

  /** Whether a ball just fits a gap between tiles. It would jam between the corners if it found them early. */
  #fitsSnugly(width: number, range: number): boolean {
    return [...this.#maps].some(({ state }) =>
      state.geometry.parts.some(({ shape }) => {
        if (shape.type !== 'tiles') return false;
        const { tileWidth, tileHeight } = shape as Grid;
        const sizes = [tileWidth * state.scale[0], tileHeight * state.scale[1]].map(Math.abs);
        return sizes.some((size) => Math.abs(Math.max(Math.round(width / size), 1) * size - width) < range);
      }),
    );
  }
}
