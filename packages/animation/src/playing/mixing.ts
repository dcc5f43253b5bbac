// Turns layers of weighted clips into one pose. Within a layer clips are averaged by weight. The result then replaces
// what lies below in proportion to the weights' sum, up to 1, or is added to it.
import type { Curve } from '../clips/curve.js';
import { blendAmount, copy, lerp, multiplyRotation, normalizeRotation, slerp } from '../math/blend.js';
import type { Playback } from './playback.js';
import type { Pose } from './pose.js';

const START = { time: 0 };
const NO_ROTATION = /* @__PURE__ */ new Float64Array([0, 0, 0, 1]);
const difference = /* @__PURE__ */ new Float64Array(4);

// Laid out like a pose, and shared, since nothing can interrupt a mix.
let sampled = /* @__PURE__ */ new Float64Array(0);
let average = /* @__PURE__ */ new Float64Array(0);
/** The weight so far in `average`, at the first number of each value. It is all zeros between layers. */
let weightSums = /* @__PURE__ */ new Float64Array(0);

export function reserveMixing(length: number): void {
  if (sampled.length >= length) return;
  sampled = new Float64Array(length);
  average = new Float64Array(length);
  weightSums = new Float64Array(length);
}

/** Brings each playback's `influence` up to date. Returns the one that alone decides the pose, if there is one. */
export function findSoloist(playbacks: readonly Playback[]): Playback | null {
  let heard: Playback | null = null;
  let count = 0;
  for (let index = 0; index < playbacks.length; index++) {
    const playback = playbacks[index];
    playback.updateInfluence();
    if (playback.influence === 0 || playback.layer.weightRamp.value === 0) continue;
    heard = playback;
    count++;
  }
  if (heard === null || count > 1) return null;
  const isWhole = heard.influence >= 1 && heard.layer.weightRamp.value === 1 && heard.binding.maskWeights === null;
  return isWhole && !heard.layer.additive ? heard : null;
}

/** Mixes playbacks, which are in order of layer and age, into what lies below them. */
export function mixLayers(playbacks: readonly Playback[], values: Float64Array): void {
  for (let index = 0; index < playbacks.length; ) index = mixLayer(playbacks, index, values);
}

/** Mixes the playbacks from `first` on that are of its layer. Returns where the next layer's begin. */
function mixLayer(playbacks: readonly Playback[], first: number, values: Float64Array): number {
  const { layer } = playbacks[first];
  let end = first + 1;
  while (end < playbacks.length && playbacks[end].layer === layer) end++;
  if (layer.weightRamp.value === 0) return end;
  for (let index = first; index < end; index++) include(playbacks[index], values);
  for (let index = first; index < end && !layer.additive; index++) layAverageOver(playbacks[index], values);
  return end;
}

function include(playback: Playback, values: Float64Array): void {
  if (playback.influence === 0) return;
  playback.binding.sampler.sampleConstants(sampled, playback.offsets);
  playback.binding.sampler.sampleChanging(sampled, playback.offsets, playback.playhead);
  if (playback.layer.additive) addDifferences(playback, values);
  else includeInAverage(playback);
}

function includeInAverage(playback: Playback): void {
  const { offsets, influence } = playback;
  const { curves } = playback.binding.sampler;
  for (let index = 0; index < curves.length; index++) {
    const at = offsets[index];
    if (at < 0) continue;
    weightSums[at] += influence;
    blendAmount[0] = influence / weightSums[at];
    moveTowards(average, sampled, at, curves[index]);
  }
}

function layAverageOver(playback: Playback, values: Float64Array): void {
  const { offsets } = playback;
  const { sampler, maskWeights } = playback.binding;
  const layerWeight = playback.layer.weightRamp.value;
  for (let index = 0; index < offsets.length; index++) {
    const at = offsets[index];
    if (at < 0 || weightSums[at] === 0) continue;
    blendAmount[0] = Math.min(1, weightSums[at]) * Math.min(1, layerWeight);
    if (maskWeights !== null) blendAmount[0] *= maskWeights[index];
    weightSums[at] = 0;
    moveTowards(values, average, at, sampler.curves[index]);
  }
}

function moveTowards(values: Float64Array, goal: Float64Array, at: number, curve: Curve): void {
  if (blendAmount[0] === 1) copy(values, at, goal, at, curve.size);
  else if (curve.isRotation) slerp(values, at, values, at, goal, at);
  else lerp(values, at, values, at, goal, at, curve.size);
}

function addDifferences(playback: Playback, values: Float64Array): void {
  const { offsets } = playback;
  const { sampler, maskWeights } = playback.binding;
  const reference = playback.referenceValues as Float64Array;
  for (let index = 0; index < offsets.length; index++) {
    const at = offsets[index];
    if (at < 0) continue;
    blendAmount[0] = playback.influence * playback.layer.weightRamp.value;
    if (maskWeights !== null) blendAmount[0] *= maskWeights[index];
    const { isRotation, size } = sampler.curves[index];
    if (!isRotation) {
      for (let place = at; place < at + size; place++) {
        values[place] += (sampled[place] - reference[place]) * blendAmount[0];
      }
      continue;
    }
    for (let axis = 0; axis < 3; axis++) difference[axis] = -reference[at + axis];
    difference[3] = reference[at + 3];
    multiplyRotation(difference, 0, sampled, at);
    slerp(difference, 0, NO_ROTATION, 0, difference, 0);
    if (normalizeRotation(difference, 0)) multiplyRotation(values, at, difference, 0);
  }
}

/** The first frame of the reference clip, and of the playback's own where the reference has no track. */
export function sampleReference(playback: Playback, pose: Pose): Float64Array {
  const values = new Float64Array(pose.values.length);
  for (const binding of [playback.binding, playback.reference?.binding]) {
    if (!binding) continue;
    const offsets = pose.offsetsOf(binding);
    binding.sampler.sampleConstants(values, offsets);
    binding.sampler.sampleChanging(values, offsets, START);
  }
  return values;
}

/**
 * A mix as it stood before its newest playback, so that starting one more costs that one, however many there are.
 * It gives the same bits as {@link mixLayers}, until any other playback changes.
 */
export class RunningMix {
  newest: Playback;

  /** The layers below the newest playback's, and that layer so far if it is additive. */
  readonly #below: Float64Array;
  readonly #average: Float64Array;
  readonly #weightSums: Float64Array;
  /** Enough of that layer's playbacks to have a track for each value in the average. */
  #covering: Playback[] = [];
  readonly #above: readonly Playback[];

  constructor(playbacks: readonly Playback[], newest: Playback, rest: Float64Array) {
    const first = playbacks.findIndex(({ layer }) => layer === newest.layer);
    const end = playbacks.indexOf(newest);
    for (const playback of playbacks) playback.updateInfluence();
    this.newest = newest;
    this.#below = rest.slice();
    this.#average = new Float64Array(rest.length);
    this.#weightSums = new Float64Array(rest.length);
    this.#above = playbacks.slice(end + 1);
    mixLayers(playbacks.slice(0, first), this.#below);
    for (let index = first; index < end; index++) this.#settle(playbacks[index]);
  }

  /** Takes a playback of the same layer, or of a new top one. Returns whether it is either. */
  goOn(next: Playback): boolean {
    const { newest } = this;
    if (next.layer === newest.layer) {
      this.#settle(newest);
    } else {
      if (this.#above.length > 0 || next.layer.serial < newest.layer.serial) return false;
      this.mix(this.#below);
      this.#weightSums.fill(0);
      this.#covering = [];
    }
    this.newest = next;
    return true;
  }

  mix(values: Float64Array): void {
    values.set(this.#below);
    if (this.#include(this.newest, values)) {
      for (const playback of this.#covering) layAverageOver(playback, values);
      layAverageOver(this.newest, values);
    }
    mixLayers(this.#above, values);
  }

  #settle(playback: Playback): void {
    if (!this.#include(playback, this.#below)) return;
    if (playback.offsets.some((at) => at >= 0 && this.#weightSums[at] === 0 && weightSums[at] > 0))
      this.#covering.push(playback);
    const { length } = this.#below;
    copy(this.#average, 0, average, 0, length);
    copy(this.#weightSums, 0, weightSums, 0, length);
    weightSums.fill(0, 0, length);
  }

  /** Returns whether that has left an average in the shared arrays. */
  #include(playback: Playback, values: Float64Array): boolean {
    if (playback.layer.weightRamp.value === 0) return false;
    average.set(this.#average);
    weightSums.set(this.#weightSums);
    playback.updateInfluence();
    include(playback, values);
    return !playback.layer.additive;
  }
}
