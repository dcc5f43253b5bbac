import {
  DestroyScope,
  refuseArgument,
  requireAtLeast,
  requireFinite,
  requireOptions,
  requirePositive,
} from '@tickwork/core';
import { type Property, property, SceneNode } from '@tickwork/scene';
import type { AudioBus } from './audio-bus.js';
import type { SpatialOptions } from './spatial/spatial-options.js';

/** How a stream is played. */
export interface StreamOptions {
  /** Default: `audio.effects` for a clip, and `audio.music` for a stream. */
  bus?: AudioBus;
  /** Default 1. */
  volume?: number;
  /** How fast it plays, and with that its pitch, from 1/16 to 16. Default 1. */
  speed?: number;
  /** From -1, left, to 1, right. Not used with `node`. Default 0. */
  pan?: number;
  /** Default false. */
  loop?: boolean;
  /** The second of the sound to start from. Default 0. */
  time?: number;
  /** The seconds that it takes to rise from silence. Default 0. */
  fadeIn?: number;
  /** At the voice limit, a lower priority gives way first. Default 0. */
  priority?: number;
  /** The node that it comes from and follows. */
  node?: SceneNode;
  /** With `node`: changes to the mixer's `spatial` settings. */
  spatial?: SpatialOptions;
  /** It stops when this scope is destroyed. */
  scope?: DestroyScope;
}

/** How a clip is played. */
export interface SoundOptions extends StreamOptions {
  /** The seconds to wait first. Default 0. */
  delay?: number;
  /** The second that a loop goes back to, so that an introduction plays once. Default 0. */
  loopStart?: number;
  /** The second that a loop goes back from. Default: the clip's end. */
  loopEnd?: number;
  /** How many sounds of this clip may play at once; the oldest gives way. Default: no limit. */
  maxInstances?: number;
}

/** How music is played. It loops unless `loop` is false; `loopStart` and `loopEnd` are for clips. */
export interface MusicOptions extends Omit<SoundOptions, 'delay' | 'maxInstances'> {
  /** The seconds over which the last piece fades out as this one fades in. Default 1, or 0 if none is on. */
  fadeIn?: number;
}

const STREAM_OPTIONS: readonly (keyof SoundOptions)[] = [
  'bus',
  'volume',
  'speed',
  'pan',
  'loop',
  'time',
  'fadeIn',
  'priority',
  'node',
  'spatial',
  'scope',
];

const CLIP_OPTIONS: readonly (keyof SoundOptions)[] = ['loopStart', 'loopEnd', 'delay', 'maxInstances'];

/** The ranges of a sound's settings, for options, setters and a `SoundSource` alike. */
export const SOUND_PROPERTIES: Readonly<Record<'loop' | 'volume' | 'speed' | 'pan' | 'maxInstances', Property>> = {
  loop: property.boolean(false),
  volume: property.number(1, { min: 0 }),
  // The range that browsers play media elements in.
  speed: property.number(1, { min: 0.0625, max: 16 }),
  pan: property.number(0, { min: -1, max: 1 }),
  maxInstances: property.number(Infinity, { integer: true, min: 1, max: Infinity }),
};

/** Checks everything first, so that a refused call changes nothing. */
export function checkSoundOptions(call: string, options: SoundOptions, isStream: boolean): void {
  requireOptions(call, options, isStream ? STREAM_OPTIONS : [...STREAM_OPTIONS, ...CLIP_OPTIONS]);
  const { time = 0, fadeIn = 0, delay = 0, loopStart = 0, loopEnd, node, scope } = options;
  for (const [name, each] of Object.entries(SOUND_PROPERTIES)) {
    each.check(options[name as keyof SoundOptions] ?? each.default, `${call}: ${name}`);
  }
  for (const [name, value] of Object.entries({ time, fadeIn, delay, loopStart })) {
    requireAtLeast(call, name, value, 0);
  }
  if (loopEnd !== undefined) requirePositive(call, 'loopEnd - loopStart', loopEnd - loopStart);
  requireFinite(call, 'priority', options.priority ?? 0);
  if (node !== undefined && !(node instanceof SceneNode)) refuseArgument(call, 'node', node, 'a SceneNode');
  if (scope !== undefined && !(scope instanceof DestroyScope)) refuseArgument(call, 'scope', scope, 'a DestroyScope');
}
