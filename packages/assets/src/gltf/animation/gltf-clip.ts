import { AnimationClip, type Interpolation, type Track, type TrackProperty } from '@tickwork/animation';
import type { SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import { type ClipInfo, NO_TRACK } from '../clips.js';
import { BYTES_PER_TRACK } from '../costs.js';
import type { ModelReader } from '../model-reader.js';
import { spare } from '../slips.js';

const INTERPOLATIONS: Record<string, Interpolation> = { STEP: 'step', LINEAR: 'linear', CUBICSPLINE: 'cubic' };
const PATHS: Record<string, [property: TrackProperty, shapes?: string[]]> = {
  translation: ['position', ['VEC3']],
  rotation: ['rotation', ['VEC4']],
  scale: ['scale', ['VEC3']],
  // Exporters also write a key's weights as one vector.
  weights: ['weights'],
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

/** Exporters write four zeros for no rotation. A cubic key's value lies between its two tangents. */
function fillEmptyRotations(values: Float32Array, isCubic: boolean): void {
  for (let at = isCubic ? 4 : 0; at < values.length; at += isCubic ? 12 : 4) {
    if (!(values[at] || values[at + 1] || values[at + 2] || values[at + 3])) values[at + 3] = 1;
  }
}

/** @param timelines Tracks that share their times share the search through them. */
function readTrack(
  { reader, nodes, morphCounts }: ClipSource,
  channel: JsonValue,
  samplers: JsonValue,
  timelines: Map<unknown, Float32Array>,
): Track | undefined {
  const { accessors } = reader;
  const target = channel.get('target');
  const path = target.get('path').string();
  // Such a channel belongs to an extension.
  if (!target.get('node').exists || !Object.hasOwn(PATHS, path)) return undefined;
  const { index } = target.get('node').follow('nodes');
  const [property, shapes] = PATHS[path];
  const node = nodes.get(index);
  const morphCount = morphCounts.get(index) ?? 0;
  if (!node || (property === 'weights' && morphCount === 0)) return undefined;

  const sampler = channel.get('sampler').follow(samplers);
  const interpolation = sampler.get('interpolation').choice(INTERPOLATIONS, 'LINEAR');
  const input = sampler.get('input');
  const times = timelines.get(input.value) ?? readTimes(reader, input);
  timelines.set(input.value, times);
  const output = sampler.get('output');
  const accessor = accessors.read(output, shapes);
  const { count, components } = accessor;
  const needed = times.length * (shapes ? components : morphCount) * (interpolation === 'cubic' ? 3 : 1);
  if (count * components !== needed) {
    output.fail(`it has ${count * components} numbers, but ${times.length} ${interpolation} keys need ${needed}.`);
  }
  const values = accessors.toFloats(accessor, output);
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) output.fail(`number ${bad} is ${values[bad]}. Keys must be finite.`);
  if (property === 'rotation') fillEmptyRotations(values, interpolation === 'cubic');
  // The clip keeps them as doubles too.
  reader.spend(BYTES_PER_TRACK + 2 * values.byteLength, output);
  return { node, property, times, values, interpolation };
}

function readTracks(source: ClipSource, animation: JsonValue): Track[] {
  const timelines = new Map<unknown, Float32Array>();
  const samplers = animation.get('samplers');
  const tracks = animation
    .get('channels')
    .items()
    .flatMap((channel) => spare(channel, NO_TRACK, () => readTrack(source, channel, samplers, timelines)) ?? []);
  source.reader.accessors.forget();
  return tracks;
}

/** A clip whose keys stay in the file until it is first played. */
export function createClip(source: ClipSource, json: JsonValue, info: ClipInfo): AnimationClip {
  return new AnimationClip({ ...info, tracks: () => readTracks(source, json) });
}
