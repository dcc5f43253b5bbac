import type { PassInputs, ShadingFeature, ToneMapping } from '@tickwork/scene';
import type { TargetFormat } from '../frame/render-target.js';
import { TONE_MAPPINGS } from './tone-curves.js';

/** All about a pass that its meshes' pipelines depend on. Equal ones are the same object. */
export interface PassState {
  /** Small, so that a batch can keep its pipelines in an array. */
  readonly id: number;
  readonly format: TargetFormat;
  readonly shading: ShadingSet;
  /** Casters are drawn from both sides, so that a sheet throws a shadow whichever way it faces. */
  readonly isShadow: boolean;
}

/** A tone mapping and a list of shading features. Equal sets are the same object, and are found without allocating. */
export class ShadingSet {
  /** Every feature's, in order. */
  readonly inputs: PassInputs;

  readonly #longer = new Map<ShadingFeature, ShadingSet>();
  readonly #states = new Map<number, PassState>();
  readonly #counter: { next: number };

  constructor(
    counter: { next: number },
    readonly toneMapping: ToneMapping,
    readonly features: readonly ShadingFeature[] = [],
  ) {
    this.inputs = Object.assign({}, ...features.map((feature) => feature.inputs));
    this.#counter = counter;
  }

  with(feature: ShadingFeature): ShadingSet {
    let set = this.#longer.get(feature);
    if (set === undefined) {
      set = new ShadingSet(this.#counter, this.toneMapping, [...this.features, feature]);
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

/** The sets without features, in the order of `TONE_MAPPINGS`. */
export function createPlainShadings(): ShadingSet[] {
  const counter = { next: 0 };
  return TONE_MAPPINGS.map((toneMapping) => new ShadingSet(counter, toneMapping));
}
