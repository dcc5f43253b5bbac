import type { ReadonlyNumberArray } from '@tickwork/scene';
import { WorldBase } from '../world/world-base.js';
import type { WorldCore } from '../world/world-core.js';
import { Query } from './query.js';
import type { HitBase, OverlapOptionsFor, QueryFilterFor, RayOptionsFor } from './query-types.js';

/** A world's queries. They see the bodies as they are now, and never change the simulation. */
export abstract class QueryingWorld<
  Body,
  Shape extends { readonly type: string },
  Rotation,
  Result extends HitBase<Body>,
> extends WorldBase<Body> {
  readonly #core: WorldCore;

  /** @internal */
  constructor(core: WorldCore) {
    super(core);
    this.#core = core;
  }

  /** The first body along a ray, in `out`; null if there is none. */
  raycast(
    origin: ReadonlyNumberArray,
    direction: ReadonlyNumberArray,
    options: RayOptionsFor<Body> = {},
    out: Result = this.#core.space.createHit() as Result,
  ): (Result & { body: Body }) | null {
    const query = new Query('raycast', this.#core, origin, options, ['maxDistance']);
    return query.towards(direction).castFirst(out);
  }

  /** Every body along a ray, nearest first. The array `out` and the hits in it are used again. */
  raycastAll(
    origin: ReadonlyNumberArray,
    direction: ReadonlyNumberArray,
    options: RayOptionsFor<Body> = {},
    out: Result[] = [],
  ): (Result & { body: Body })[] {
    const query = new Query('raycastAll', this.#core, origin, options, ['maxDistance']);
    return query.towards(direction).castAll(out) as (Result & { body: Body })[];
  }

  /** The first body that a shape meets on its way from `origin`, in `out`; null if there is none. */
  shapeCast(
    shape: Shape,
    origin: ReadonlyNumberArray,
    direction: ReadonlyNumberArray,
    options: RayOptionsFor<Body> & OverlapOptionsFor<Body, Rotation> = {},
    out: Result = this.#core.space.createHit() as Result,
  ): (Result & { body: Body }) | null {
    const query = new Query('shapeCast', this.#core, origin, options, ['maxDistance', 'rotation']);
    return query.withShape(shape).towards(direction).castFirst(out);
  }

  /** Fills `out` with the bodies that overlap a shape, in the order in which they entered the world. */
  overlapShape(
    shape: Shape,
    position: ReadonlyNumberArray,
    options: OverlapOptionsFor<Body, Rotation> = {},
    out: Body[] = [],
  ): Body[] {
    const query = new Query('overlapShape', this.#core, position, options, ['rotation']);
    return query.withShape(shape).overlap(out);
  }

  /** Fills `out` with the bodies that contain a point. */
  overlapPoint(point: ReadonlyNumberArray, options: QueryFilterFor<Body> = {}, out: Body[] = []): Body[] {
    return new Query('overlapPoint', this.#core, point, options, []).overlap(out);
  }
}
