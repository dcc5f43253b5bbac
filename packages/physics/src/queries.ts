import { HitBase, type OverlapOptionsFor, type QueryFilterFor, type RayOptionsFor } from '@tickwork/physics-core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { Body } from './body.js';

/** Which bodies a query sees. */
export interface QueryFilter extends QueryFilterFor<Body> {}

/** The options of a ray cast. */
export interface RayOptions extends RayOptionsFor<Body> {}

/** The options of an overlap with a shape. */
export interface OverlapOptions extends OverlapOptionsFor<Body, ReadonlyNumberArray> {}

/** The options of a shape cast. */
export interface ShapeCastOptions extends RayOptions, OverlapOptions {}

/** What a cast found. Pass one back to a cast to have it filled again. */
export class QueryHit extends HitBase<Body> {
  constructor() {
    super(3);
  }
}
