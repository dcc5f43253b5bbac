import { AnimationClip, type Interpolation, type Track, type TrackProperty } from '@tickwork/animation';
import type { SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { ClipInfo } from '../clips.js';
import { BYTES_PER_TRACK } from '../costs.js';
import type { ModelReader } from '../model-reader.js';

const INTERPOLATIONS: Record<string, Interpolation> = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' };
const PATHS: Record<string, [property: TrackProperty, shape: string]> = {
  translation: ['position', 'VEC3'],
  rotation: ['rotation', 'VEC4'],
  scale: ['scale', 'VEC3'],
  weights: ['weights', 'SCALAR'],
};

/** What the clips of one load are read with. */
export interface ClipSource {
  readonly reader: ModelReader;
  /** The model's own nodes, by their index in the file. Instances know which copy each stands for. */
  readonly nodes: ReadonlyMap<number, SceneNode>;
  /** By the index of a node. */
  readonly morphCounts: ReadonlyMap<number, number>;
}

function readTimes({ accessors }: ModelReader, input: JsonValue): Float32Array {
  const times = accessors.toFloats(accessors.read(input, ['SCALAR']), input);
  if (times.length === 0) input.fail('it has no keys.');
  const bad = times.findIndex((time, key) => !Number.isFinite(time) || time < times[key - 1]);
  if (bad >= 0) input.fail(`key ${bad} is at ${times[bad]} s. Times must be finite and must not fall.`);
  return times;
}

function readTracks({ reader, nodes, morphCounts }: ClipSource, animation: JsonValue): Track[] {
  const { accessors } = reader;
  // Tracks that share their times share the search through them.
  const timelines = new Map<unknown, Float32Array>();
  const tracks: Track[] = [];
  for (const channel of animation.get('channels').items()) {
    const target = channel.get('target');
    const path = target.get('path').string();
    // Such a channel belongs to an extension.
    if (!target.get('node').exists || !Object.hasOwn(PATHS, path)) continue;
    const { index } = target.get('node').follow('nodes');
    const [property, shape] = PATHS[path];
    const node = nodes.get(index);
    const elementsPerValue = property === 'weights' ? morphCounts.get(index) : 1;
    if (!node || !elementsPerValue) continue;

    const sampler = channel.get('sampler').follow(animation.get('samplers'));
    const interpolation = sampler.get('interpolation').choice(INTERPOLATIONS, 'LINEAR');
    const input = sampler.get('input');
    const times = timelines.get(input.value) ?? readTimes(reader, input);
    timelines.set(input.value, times);
    const output = sampler.get('output');
    const accessor = accessors.read(output, [shape]);
    const needed = times.length * elementsPerValue * (interpolation === 'cubic' ? 3 : 1);
    if (accessor.count !== needed) {
      output.fail(`it has ${accessor.count} elements, but ${times.length} ${interpolation} keys need ${needed}.`);
    }
    const values = accessors.toFloats(accessor, output);
    const bad = values.findIndex((value) => !Number.isFinite(value));
    if (bad >= 0) output.fail(`number ${bad} is ${values[bad]}. Keys must be finite.`);
    // The clip keeps them as doubles too.
    reader.spend(BYTES_PER_TRACK + 2 * values.byteLength, output);
    tracks.push({ node, property, times, values, interpolation });
  }
  accessors.forget();
  return tracks;
}

/** A clip whose keys stay in the file until it is first played. Its faults name their place there. */
export class GltfClip extends AnimationClip {
  readonly #json: JsonValue;

  constructor(source: ClipSource, json: JsonValue, info: ClipInfo) {
    super({ ...info, tracks: readTracks.bind(null, source, json) });
    this.#json = json;
  }

  override load(): this {
    if (this.loaded || this.disposed) return super.load();
    try {
      return super.load();
    } catch (error) {
      return this.#json.blame(error);
    }
  }
}
