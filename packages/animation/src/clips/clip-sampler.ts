import { TickworkError } from '@tickwork/core';
import { SceneNode } from '@tickwork/scene';
import { blendAmount, copy, lerp, normalizeRotation, slerp } from '../math/blend.js';
import { Curve } from './curve.js';
import { snapDown, type Track } from './track.js';

/** The curves that have their keys at the same times, and so share one search. */
interface Timeline {
  readonly times: Float64Array;
  readonly curves: Curve[];
}

/** A time in a clip. It travels in an object because V8 allocates for a double argument. */
export interface Moment {
  readonly time: number;
}

/** The weights of a cubic's start, its tangent, the end and its tangent. */
const hermite = /* @__PURE__ */ new Float64Array(4);

/**
 * A clip's tracks, arranged for sampling. It has no state, so all players share one. Each method writes a curve's value
 * to `out` at `offsets[curve.index]`, and skips a curve whose offset is negative.
 */
export class ClipSampler {
  readonly curves: readonly Curve[];
  /** The nodes that tracks are aimed at directly, not by name. */
  readonly aimedNodes: readonly SceneNode[];
  /** The time of the last key. */
  readonly lastTime: number = 0;

  readonly #constants: Curve[] = [];
  readonly #timelines: Timeline[] = [];

  /** @param clip Names the clip in messages. */
  constructor(clip: string, tracks: readonly Track[], duration: number) {
    if (!Array.isArray(tracks)) {
      throw new TickworkError('INVALID_TRACK', `${clip}: its tracks are ${String(tracks)}. Give an array of tracks.`);
    }
    this.curves = tracks.map((track, index) => new Curve(clip, track, index));
    this.aimedNodes = this.curves.map(({ node }) => node).filter((node) => node instanceof SceneNode);
    const byArray = new Map<ArrayLike<number>, Timeline>();
    const byContent = new Map<string, Timeline>();
    for (const curve of this.curves) {
      const { times } = tracks[curve.index];
      this.lastTime = Math.max(this.lastTime, times[times.length - 1]);
      if (times.length === 1 || curve.isConstant) {
        if (curve.isRotation) normalizeRotation(curve.values, curve.valueAt(0));
        this.#constants.push(curve);
        continue;
      }
      const timeline = byArray.get(times) ?? this.#findTimeline(copyTimes(times, duration), byContent);
      byArray.set(times, timeline);
      timeline.curves.push(curve);
    }
  }

  /** Writes the curves that never change. */
  sampleConstants(out: Float64Array, offsets: Int32Array): void {
    const constants = this.#constants;
    for (let index = 0; index < constants.length; index++) {
      const curve = constants[index];
      const at = offsets[curve.index];
      if (at >= 0) copy(out, at, curve.values, curve.valueAt(0), curve.size);
    }
  }

  /** Writes the other curves. */
  sampleChanging(out: Float64Array, offsets: Int32Array, moment: Moment): void {
    const timelines = this.#timelines;
    for (let index = 0; index < timelines.length; index++) sampleTimeline(timelines[index], out, offsets, moment);
  }

  /** Exporters often give every track a copy of the same times. */
  #findTimeline(times: Float64Array, known: Map<string, Timeline>): Timeline {
    const summary = `${times.length} ${times.reduce((sum, time) => sum + time)}`;
    const similar = known.get(summary);
    if (similar?.times.every((time, key) => time === times[key])) return similar;
    const timeline = { times, curves: [] };
    known.set(summary, timeline);
    this.#timelines.push(timeline);
    return timeline;
  }
}

/** A last key that rounding has put past the clip's end would never be reached. */
function copyTimes(times: ArrayLike<number>, duration: number): Float64Array {
  const copied = new Float64Array(times);
  for (let key = copied.length - 1; key >= 0 && copied[key] > duration; key--) {
    copied[key] = snapDown(copied[key], duration);
  }
  return copied;
}

function sampleTimeline({ times, curves }: Timeline, out: Float64Array, offsets: Int32Array, moment: Moment): void {
  const time = moment.time;
  // The last key that is not after the time, or else the first.
  let key = 0;
  for (let end = times.length; end - key > 1; ) {
    const middle = (key + end) >> 1;
    if (times[middle] <= time) key = middle;
    else end = middle;
  }
  const isOnKey = time <= times[key] || key === times.length - 1;
  if (!isOnKey) {
    const span = times[key + 1] - times[key];
    const fraction = (time - times[key]) / span;
    const rest = 1 - fraction;
    blendAmount[0] = fraction;
    hermite[0] = rest * rest * (1 + 2 * fraction);
    hermite[1] = rest * rest * fraction * span;
    hermite[2] = fraction * fraction * (1 + 2 * rest);
    hermite[3] = -fraction * fraction * rest * span;
  }

  for (let index = 0; index < curves.length; index++) {
    const curve = curves[index];
    const at = offsets[curve.index];
    if (at < 0) continue;
    const { values, size } = curve;
    const from = curve.valueAt(key);
    if (isOnKey || curve.isStep) copy(out, at, values, from, size);
    else if (curve.isCubic) writeCubic(out, at, values, from, size);
    else if (curve.isRotation) slerp(out, at, values, from, values, from + 4);
    else lerp(out, at, values, from, values, from + size, size);
    // A spline from a quaternion to its negative passes through zero, and both are the same rotation.
    if (curve.isCubic && curve.isRotation && !normalizeRotation(out, at)) {
      copy(out, at, values, from, 4);
      normalizeRotation(out, at);
    }
  }
}

/** From `from` on lie a key's value, its out-tangent, and the next key's in-tangent and value. */
function writeCubic(out: Float64Array, at: number, values: Float64Array, from: number, size: number): void {
  for (let index = 0; index < size; index++) {
    const start = from + index;
    out[at + index] =
      hermite[0] * values[start] +
      hermite[1] * values[start + size] +
      hermite[3] * values[start + 2 * size] +
      hermite[2] * values[start + 3 * size];
  }
}
