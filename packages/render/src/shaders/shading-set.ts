import type { PassInputs, ShadingFeature } from '@tickwork/scene';
import type { TargetFormat } from '../frame/render-target.js';

/** All about a pass that its meshes' pipelines depend on. Equal ones are the same object. */
export interface PassState {
  /** Small, so that a batch can keep its pipelines in an array. */
  readonly id: number;
  readonly format: TargetFormat;
  readonly shading: ShadingSet;
  /** Casters are drawn from both sides, so that a sheet throws a shadow whichever way it faces. */
  readonly isShadow: boolean;
}

/** A list of shading features. Equal lists are the same object, reached from the empty one without allocating. */
export class ShadingSet {
  /** Every feature's, in order. */
  readonly inputs: PassInputs;

  readonly #longer = new Map<ShadingFeature, ShadingSet>();
  readonly #states = new Map<number, PassState>();
  readonly #counter: { next: number };

  constructor(
    readonly features: readonly ShadingFeature[] = [],
    counter = { next: 0 },
  ) {
    this.inputs = Object.assign({}, ...features.map((feature) => feature.inputs));
    this.#counter = counter;
  }

  with(feature: ShadingFeature): ShadingSet {
    let set = this.#longer.get(feature);
    if (set === undefined) {
      set = new ShadingSet([...this.features, feature], this.#counter);
      this.#longer.set(feature, set);
    }
    return set;
  }

  stateFor(format: TargetFormat, isShadow: boolean): PassState {
    const key = format.key * 2 + Number(isShadow);
    let state = this.#states.get(key);
    if (state === undefined) {
      state = { id: this.#counter.next++, format, shading: this, isShadow };
      this.#states.set(key, state);
    }
    return state;
  }
}
