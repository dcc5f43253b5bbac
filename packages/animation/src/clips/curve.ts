import { requireOneOf, TickworkError } from '@tickwork/core';
import { normalizeRotation } from '../math/blend.js';
import { type Interpolation, nodeNameOf, type Track, type TrackProperty } from './track.js';

const PROPERTIES: readonly TrackProperty[] = ['position', 'rotation', 'scale', 'weights'];
const INTERPOLATIONS: readonly Interpolation[] = ['step', 'linear', 'cubic'];

/** A track that has been checked, with its values in the one kind of array that sampling reads. */
export class Curve {
  /** Its place among the clip's tracks. */
  readonly index: number;
  readonly node: Track['node'];
  readonly property: TrackProperty;
  readonly isRotation: boolean;
  readonly isStep: boolean;
  readonly isCubic: boolean;
  /** Numbers in one value. */
  readonly size: number = 0;
  readonly values: Float64Array;

  /** @param clip Names the clip in messages. */
  constructor(clip: string, track: Track, index: number) {
    if (typeof track?.node !== 'string' && typeof track?.node?.name !== 'string') {
      throw new TickworkError('INVALID_TRACK', `${clip}: track ${index} has no node. Give it a name or a node.`);
    }
    const call = `${clip}: track ${index} ("${nodeNameOf(track.node)}")`;
    const interpolation = requireOneOf(call, 'interpolation', track.interpolation ?? 'linear', INTERPOLATIONS);
    this.index = index;
    this.node = track.node;
    this.property = requireOneOf(call, 'property', track.property, PROPERTIES);
    this.isRotation = this.property === 'rotation';
    this.isStep = interpolation === 'step';
    this.isCubic = interpolation === 'cubic';

    const keyCount = checkTimes(call, track.times);
    const valueCount = keyCount * (this.isCubic ? 3 : 1);
    const given = track.values?.length ?? 0;
    this.size = this.property === 'weights' ? Math.max(1, Math.floor(given / valueCount)) : this.isRotation ? 4 : 3;
    if (given !== valueCount * this.size) {
      throw invalidTrack(
        call,
        `has ${given} values for ${keyCount} ${interpolation} keys. Give ${valueCount * this.size}`,
      );
    }
    this.values = new Float64Array(track.values);
    const badAt = this.values.findIndex((value) => !Number.isFinite(value));
    if (badAt >= 0) throw invalidTrack(call, `has ${track.values[badAt]} at values[${badAt}]. Use finite numbers`);
    if (this.isRotation) this.#normalizeKeys(call, keyCount);
  }

  /** Whether it has one value at all times. */
  get isConstant(): boolean {
    const { values, size } = this;
    if (!this.isCubic) return values.every((value, at) => value === values[at % size]);
    return values.every((value, at) => value === (Math.floor(at / size) % 3 === 1 ? values[size + (at % size)] : 0));
  }

  /** Where a key's value starts. */
  valueAt(key: number): number {
    return (this.isCubic ? key * 3 + 1 : key) * this.size;
  }

  #normalizeKeys(call: string, keyCount: number): void {
    for (let key = 0; key < keyCount; key++) {
      const at = this.valueAt(key);
      // A spline runs through its keys as they are, and is normalised afterwards.
      if (this.isCubic ? normalizeRotation(this.values.slice(at, at + 4), 0) : normalizeRotation(this.values, at)) {
        continue;
      }
      throw invalidTrack(call, `has a quaternion of no length at key ${key}. Use [0, 0, 0, 1] for no rotation`);
    }
  }
}

function invalidTrack(call: string, problem: string): TickworkError {
  return new TickworkError('INVALID_TRACK', `${call} ${problem}.`);
}

/** Returns the number of keys. */
function checkTimes(call: string, times: ArrayLike<number>): number {
  if (!(times?.length > 0)) throw invalidTrack(call, 'has no times. Give it at least one key');
  for (let key = 0; key < times.length; key++) {
    if (Number.isFinite(times[key]) && (key === 0 || times[key] >= times[key - 1])) continue;
    throw invalidTrack(call, `has ${times[key]} at times[${key}]. Use finite times in rising order`);
  }
  return times.length;
}
