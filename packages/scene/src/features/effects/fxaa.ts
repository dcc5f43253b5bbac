import { requireOptions } from '@tickwork/core';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import type { ScreenFilter, ViewFeature, ViewPlanner } from '../view-planner.js';
import code from './fxaa.wgsl';

/** What {@link Fxaa} is made with. */
export interface FxaaOptions {
  /** Default true. */
  enabled?: boolean;
}

const FILTER: ScreenFilter = { name: 'FXAA', shader: [{ name: 'fxaa.wgsl', code }] };

const PROPERTIES = {
  enabled: property.boolean(true),
};

/** Smooths jagged edges in the finished picture: also those of masked materials and highlights, which multisampling misses. */
export class Fxaa implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Fxaa', PROPERTIES);

  /** Whether it is applied. */
  enabled!: boolean;

  constructor(options: FxaaOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new Fxaa', options, Object.keys(PROPERTIES)));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    if (this.enabled) planner.insert('display', this);
  }

  /** The renderer calls it in its phase. */
  draw(planner: ViewPlanner): void {
    planner.filter(FILTER);
  }
}
