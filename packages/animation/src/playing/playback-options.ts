import { requireAtLeast, requireFinite, requireInstance, requireOneOf, requireOptions } from '@tickwork/core';
import type { ClipReference } from '../clips/animation-set.js';
import { requireRepetitions } from '../timing/playhead.js';
import type { Playback } from './playback.js';

/**
 * What happens at a clip's end. `true` starts again and `ping-pong` turns round. `false` stops and lets go of the
 * nodes, and `clamp` holds the last frame.
 */
export type LoopMode = boolean | 'ping-pong' | 'clamp';

/** How a clip is played. */
export interface PlaybackOptions {
  /** Seconds over which it comes in, and with `play` the layer's other clips go out. Default 0. */
  fadeIn?: number;
  /** Default true. */
  loop?: LoopMode;
  /** How many times a loop runs from end to end before it holds the last frame. Default Infinity. */
  repetitions?: number;
  /** A negative speed plays it backwards, from its end. Default 1. */
  speed?: number;
  /** Its share among the layer's clips. Default 1. */
  weight?: number;
  /** Where in the clip it starts, in seconds. */
  time?: number;
  /** Starts at the fraction that the layer's current clip has reached, so that a walk and a run keep in step. */
  matchPhase?: boolean;
  /** Starts it anew even if it is playing. */
  restart?: boolean;
  /** With `loop: false`, it fades out over this many seconds before its end. Default 0. */
  fadeOut?: number;
  /** In an additive layer, the clip whose first frame counts as no change. By default the played clip itself. */
  reference?: ClipReference;
  /** Called when it reaches its end, and not if it is stopped first. */
  onFinished?: (playback: Playback) => void;
}

const LOOP_MODES: readonly LoopMode[] = [true, false, 'ping-pong', 'clamp'];
const OPTION_NAMES: readonly (keyof PlaybackOptions)[] = [
  'fadeIn',
  'loop',
  'repetitions',
  'speed',
  'weight',
  'time',
  'matchPhase',
  'restart',
  'fadeOut',
  'reference',
  'onFinished',
];

export function requireLoopMode(call: string, loop: LoopMode): LoopMode {
  return requireOneOf(call, 'loop', loop, LOOP_MODES);
}

/** How many times a clip runs from end to end. */
export function countPasses(loop: LoopMode, repetitions: number): number {
  return loop === false || loop === 'clamp' ? 1 : repetitions;
}

/** Checks everything first, so that a refused call changes nothing. */
export function checkPlaybackOptions(call: string, options: PlaybackOptions): void {
  requireOptions(call, options, OPTION_NAMES);
  const { fadeIn, loop, repetitions, speed, weight, time, fadeOut, onFinished } = options;
  if (fadeIn !== undefined) requireAtLeast(call, 'fadeIn', fadeIn, 0);
  if (loop !== undefined) requireLoopMode(call, loop);
  if (repetitions !== undefined) requireRepetitions(call, repetitions);
  if (speed !== undefined) requireFinite(call, 'speed', speed);
  if (weight !== undefined) requireAtLeast(call, 'weight', weight, 0);
  if (time !== undefined) requireAtLeast(call, 'time', time, 0);
  if (fadeOut !== undefined) requireAtLeast(call, 'fadeOut', fadeOut, 0);
  if (onFinished !== undefined) requireInstance(call, 'onFinished', onFinished, Function);
}
