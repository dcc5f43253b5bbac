// Turns layers of weighted clips into one pose. Within a layer clips are averaged by weight. The result then replaces
// what lies below in proportion to the weights' sum, up to 1, or is added to it.
import type { Curve } from '../clips/curve.js';
import { blendAmount, copy, lerp, multiplyRotation, normalizeRotation, slerp } from '../math/blend.js';
import type { Sink } from './binding.js';
import type { Playback } from './playback.js';
import { Pose } from './pose.js';

const START = { time: 0 };
const NO_ROTATION = /* @__PURE__ */ new Float64Array([0, 0, 0, 1]);
const difference = /* @__PURE__ */ new Float64Array(4);

// Laid out like a pose, and shared, since nothing can interrupt a mix.
let sampled = /* @__PURE__ */ new Float64Array(0);
let average = /* @__PURE__ */ new Float64Array(0);
/** The weight so far in `average`, at the first number of each value. It is all zeros between layers. */
let weightSums = /* @__PURE__ */ new Float64Array(0);

/** Poses what one group of playbacks moves. */
export class Mixer {
  /** Null while nothing plays. */
  pose: Pose | null = null;
  /** The last pose whose nodes were tracked, for drawing between fixed steps. */
  smoothedPose: Pose | null = null;
  /** What its playbacks move, or did until its last change. */
  readonly sinks: Set<Sink> = new Set();
  /** Whether playbacks have come or gone since {@link rearrange}, which puts them in order of layer and age. */
  isChanged = false;
  playbacks: Playback[] = [];

  /** Those of mixers that it has absorbed. */
  #formerPoses: Pose[] = [];
  /** The playback that had the last pose to itself, whose constant tracks are therefore still in place. */
  #soloist: Playback | null = null;

  add(playback: Playback): void {
    this.playbacks.push(playback);
    playback.mixer = this;
    this.isChanged = true;
  }

  absorb(other: Mixer): void {
    for (const playback of other.playbacks) if (playback.mixer === other) this.add(playback);
    for (const pose of other.empty()) this.#formerPoses.push(pose);
  }

  /** Lets go of its playbacks, and returns the poses that it had. */
  empty(): Pose[] {
    const poses = this.#formerPoses;
    if (this.pose !== null) poses.push(this.pose);
    this.pose = this.smoothedPose = this.#soloist = null;
    this.playbacks = [];
    this.#formerPoses = [];
    this.isChanged = false;
    return poses;
  }

  /** Follows a change in what is playing. Returns the former poses, which have all that no clip moves any more. */
  rearrange(): Pose[] {
    // The commonest by far: one clip that has just started.
    const isAlone = this.playbacks.length === 1 && this.playbacks[0].mixer === this;
    const playbacks = isAlone ? this.playbacks : this.#listInOrder();
    const formerPoses = this.empty();
    if (playbacks.length === 0) return formerPoses;
    this.playbacks = playbacks;
    const pose = new Pose(playbacks);
    pose.takeOver(formerPoses);
    for (let index = 0; index < playbacks.length; index++) {
      const playback = playbacks[index];
      playback.offsets = pose.offsetsOf(playback.binding);
      if (playback.layer.additive) playback.referenceValues = sampleReference(playback, pose);
    }
    if (sampled.length < pose.values.length) {
      sampled = new Float64Array(pose.values.length);
      average = new Float64Array(pose.values.length);
      weightSums = new Float64Array(pose.values.length);
    }
    this.pose = pose;
    return formerPoses;
  }

  /** Works out the pose and gives it to the nodes. */
  apply(): void {
    const { pose, playbacks } = this;
    if (pose === null) return;
    const soloist = findSoloist(playbacks);
    if (soloist === null || soloist !== this.#soloist) {
      pose.values.set(pose.rest);
      soloist?.binding.sampler.sampleConstants(pose.values, soloist.offsets);
    }
    this.#soloist = soloist;
    if (soloist !== null) {
      soloist.binding.sampler.sampleChanging(pose.values, soloist.offsets, soloist.playhead);
    } else {
      for (let index = 0; index < playbacks.length; ) index = mixLayer(playbacks, index, pose.values);
    }
    pose.write();
  }

  #listInOrder(): Playback[] {
    return this.playbacks
      .filter((playback) => playback.mixer === this)
      .sort((one, other) => one.layer.serial - other.layer.serial || one.serial - other.serial);
  }
}

/** Brings each playback's `influence` up to date. Returns the one that alone decides the pose, if there is one. */
function findSoloist(playbacks: readonly Playback[]): Playback | null {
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

/** Mixes the playbacks from `first` on that are of its layer. Returns where the next layer's begin. */
function mixLayer(playbacks: readonly Playback[], first: number, values: Float64Array): number {
  const { layer } = playbacks[first];
  let end = first + 1;
  while (end < playbacks.length && playbacks[end].layer === layer) end++;
  if (layer.weightRamp.value === 0) return end;
  for (let index = first; index < end; index++) {
    const playback = playbacks[index];
    if (playback.influence === 0) continue;
    playback.binding.sampler.sampleConstants(sampled, playback.offsets);
    playback.binding.sampler.sampleChanging(sampled, playback.offsets, playback.playhead);
    if (layer.additive) addDifferences(playback, values);
    else includeInAverage(playback);
  }
  for (let index = first; index < end && !layer.additive; index++) layAverageOver(playbacks[index], values);
  return end;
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
function sampleReference(playback: Playback, pose: Pose): Float64Array {
  const values = new Float64Array(pose.values.length);
  for (const binding of [playback.binding, playback.reference?.binding]) {
    if (!binding) continue;
    const offsets = pose.offsetsOf(binding);
    binding.sampler.sampleConstants(values, offsets);
    binding.sampler.sampleChanging(values, offsets, START);
  }
  return values;
}
