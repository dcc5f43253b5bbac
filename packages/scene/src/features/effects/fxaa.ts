import { requireOptions } from '../../checks.js';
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

/** Smooths jagged edges in the finished picture: also those of masked materials and highlights, which multisampling misses. */
export class Fxaa implements ViewEffect {
  /** Whether it is applied. */
  enabled: boolean;

  constructor(options: FxaaOptions = {}) {
    this.enabled = requireOptions('new Fxaa', options, ['enabled']).enabled ?? true;
  }

  /** @internal */
  get activeStage(): EffectStage | null {
    return this.enabled ? 'display' : null;
  }

  /** @internal */
  plan(): void {}

  /** @internal */
  compose(planner: ViewPlanner, effects: readonly ViewEffect[]): void {
    CHAIN.run(planner, effects);
  }

  /** @internal */
  apply(chain: Chain, planner: ViewPlanner): void {
    chain.filter(planner, FILTER, 0);
  }
}
