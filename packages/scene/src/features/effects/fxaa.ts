import { requireOptions } from '@tickwork/core';
import { $activeStage, $applyEffect } from '../../keys.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import type { ViewEffect, ViewPlanner } from '../view-planner.js';
import { CHAIN, type Chain, type EffectStage } from './chain.js';
import { defineFilter } from './filter.js';
import code from './fxaa.wgsl';

/** What {@link Fxaa} is made with. */
export interface FxaaOptions {
  /** Default true. */
  enabled?: boolean;
}

const FILTER = /* @__PURE__ */ defineFilter('FXAA', [{ name: 'fxaa.wgsl', code }]);

const PROPERTIES = {
  enabled: property.boolean(true),
};

/** Smooths jagged edges in the finished picture: also those of masked materials and highlights, which multisampling misses. */
export class Fxaa implements ViewEffect {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Fxaa', PROPERTIES);

  /** Whether it is applied. */
  enabled!: boolean;

  constructor(options: FxaaOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new Fxaa', options, Object.keys(PROPERTIES)));
  }

  /** @internal */
  get [$activeStage](): EffectStage | null {
    return this.enabled ? 'display' : null;
  }

  /** The renderer calls it for each view. */
  plan(): void {}

  /** The renderer calls it to draw a view through its effects. */
  compose(planner: ViewPlanner, effects: readonly ViewEffect[]): void {
    CHAIN.run(planner, effects);
  }

  /** @internal */
  [$applyEffect](chain: Chain, planner: ViewPlanner): void {
    chain.filter(planner, FILTER, 0);
  }
}
