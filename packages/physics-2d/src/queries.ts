import { HitBase, type OverlapOptionsFor, type QueryFilterFor, type RayOptionsFor } from '@tickwork/physics-core';
import type { Body2D } from './body.js';

/** Which bodies a 2D query sees. */
export interface QueryFilter2D extends QueryFilterFor<Body2D> {}

/** The options of a 2D ray cast. */
export interface RayOptions2D extends RayOptionsFor<Body2D> {}

/** The options of an overlap with a 2D shape. */
export interface OverlapOptions2D extends OverlapOptionsFor<Body2D, number> {}

/** The options of a 2D shape cast. */
export interface ShapeCastOptions2D extends RayOptions2D, OverlapOptions2D {}

/** What a 2D cast found. Pass one back to a cast to have it filled again. */
export class QueryHit2D extends HitBase<Body2D> {
  constructor() {
    super(2);
  }
}
