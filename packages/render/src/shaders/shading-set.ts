import type { BlendedPass, MeshOutput, PassInputs, ShadingFeature, ToneMapping } from '@tickwork/scene';
import { requireHook } from '@tickwork/scene/internal';
import type { TargetFormat } from '../graph/attachments.js';
import { TONE_MAPPINGS } from './tone-curves.js';

/** What meshes write besides or in place of their colour: a `BlendedPass`, or an {@link OutputSet}. */
export type MeshOutputs = Pick<BlendedPass, 'outputs'> & Partial<BlendedPass>;

/** What opaque meshes write besides their colour. Equal sets are the same object. */
export class OutputSet {
  readonly #longer = new WeakMap<MeshOutput, OutputSet>();

  constructor(readonly outputs: readonly MeshOutput[] = []) {}

  with(output: MeshOutput): OutputSet {
    if (!this.#longer.has(output)) this.#longer.set(output, new OutputSet([...this.outputs, output]));
    return this.#longer.get(output) as OutputSet;
  }
}

export const NO_OUTPUTS: OutputSet = /* @__PURE__ */ new OutputSet();

/** All about a pass that its meshes' pipelines depend on. Equal ones are the same object. */
export interface PassState {
  /** Small, so that a batch can keep its pipelines in an array. */
  readonly id: number;
  readonly format: TargetFormat;
  readonly shading: ShadingSet;
  readonly outputs: MeshOutputs;
  /** Those of the outputs, and then those of the shading. */
  readonly inputs: PassInputs;
  /** Casters are drawn from both sides, so that a sheet throws a shadow whichever way it faces. */
  readonly isShadow: boolean;
}

/** A tone mapping and a list of shading features. Equal sets are the same object, and are found without allocating. */
export class ShadingSet {
  /** Every feature's, in order. */
  readonly inputs: PassInputs;
  readonly inputCount: number;

  readonly #longer = new Map<ShadingFeature, ShadingSet>();
  readonly #states = new WeakMap<MeshOutputs, Map<number, PassState>>();
  readonly #counter: { next: number };

  constructor(
    counter: { next: number },
    readonly toneMapping: ToneMapping,
    readonly features: readonly ShadingFeature[] = [],
  ) {
    this.inputs = Object.assign({}, ...features.map((feature) => feature.inputs));
    this.inputCount = Object.keys(this.inputs).length;
    this.#counter = counter;
  }

  with(feature: ShadingFeature): ShadingSet {
    let set = this.#longer.get(feature);
    if (set === undefined) {
      requireHook(feature.name, feature.shader);
      set = new ShadingSet(this.#counter, this.toneMapping, [...this.features, feature]);
      this.#longer.set(feature, set);
    }
    return set;
  }

  stateFor(format: TargetFormat, outputs: MeshOutputs, isShadow: boolean): PassState {
    if (!this.#states.has(outputs)) this.#states.set(outputs, new Map());
    const states = this.#states.get(outputs) as Map<number, PassState>;
    const key = format.key * 2 + Number(isShadow);
    let state = states.get(key);
    if (state === undefined) {
      const inputs = outputs.inputs ? { ...outputs.inputs, ...this.inputs } : this.inputs;
      state = { id: this.#counter.next++, format, shading: this, outputs, inputs, isShadow };
      states.set(key, state);
    }
    return state;
  }
}

/** The sets without features, in the order of `TONE_MAPPINGS`. */
export function createPlainShadings(): ShadingSet[] {
  const counter = { next: 0 };
  return TONE_MAPPINGS.map((toneMapping) => new ShadingSet(counter, toneMapping));
}
