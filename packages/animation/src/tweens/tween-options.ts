import { requireAtLeast, requireInstance, requireOneOf, requireOptions } from '@tickwork/core';
import type { ColorInput, ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import type { MorphWeights } from '../deformers/morph-weights.js';
import { requireRepetitions } from '../timing/playhead.js';
import { type AnimationClock, requireClock } from '../timing/ticker.js';
import type { Easing } from './easing.js';

/** The parts of a node's local transform that a tween can move. */
export interface TransformValues {
  /** Three numbers. */
  position?: ReadonlyNumberArray;
  /** A quaternion, which is reached by the shorter arc. */
  rotation?: ReadonlyNumberArray;
  /** Three numbers, or one for all axes. */
  scale?: ReadonlyNumberArray | number;
}

/** Values for any of an object's numbers and arrays of numbers. An array also takes a colour, such as `'#c84'`. */
export type TweenValues<Target> = Target extends MorphWeights
  ? Record<string | number, number>
  : {
      [Key in keyof Target as Target[Key] extends number | ReadonlyNumberArray
        ? Key
        : never]?: Target[Key] extends number ? number : ColorInput;
    } & (Target extends SceneNode ? TransformValues : unknown);

/** How a tween runs. */
export interface TweenOptions<Target = object> {
  /** Seconds from one end to the other. Default 0.3. */
  duration?: number;
  /** Seconds before it starts. Default 0. */
  delay?: number;
  /** Default `in-out-quad`. */
  easing?: Easing;
  /** Where it starts. By default, the values that the target has once the delay is over. */
  from?: TweenValues<Target>;
  /** `true` starts again at its end, and `ping-pong` turns round. Default false. */
  loop?: boolean | 'ping-pong';
  /** How many times a loop runs from end to end. Default Infinity. */
  repetitions?: number;
  /** Default `scaled`. Use `real` for what must move while the game is paused. */
  clock?: AnimationClock;
  /** The node in whose scene it runs, and with which it is stopped. By default the target, if that is a node. */
  owner?: SceneNode;
  /**
   * While this is true, it skips to its end, and an endless one rests at its start. By default it follows
   * `app.reducedMotion` if the application has `animationPlugin()`. Pass false for motion that is essential.
   */
  reducedMotion?: boolean | (() => boolean);
  /** Called in each frame after it has changed the target. */
  onUpdate?: (target: Target) => void;
  /** Called when it reaches its end, and not if it is stopped first. */
  onFinished?: (target: Target) => void;
}

const OPTION_NAMES: readonly (keyof TweenOptions)[] = [
  'duration',
  'delay',
  'easing',
  'from',
  'loop',
  'repetitions',
  'clock',
  'owner',
  'reducedMotion',
  'onUpdate',
  'onFinished',
];

export function checkTweenOptions<Target>(options: TweenOptions<Target>): void {
  const { duration = 0, delay = 0, loop = false, repetitions = 1 } = requireOptions('tween', options, OPTION_NAMES);
  requireAtLeast('tween', 'duration', duration, 0);
  requireAtLeast('tween', 'delay', delay, 0);
  requireOneOf('tween', 'loop', loop, [true, false, 'ping-pong']);
  requireRepetitions('tween', repetitions);
  requireClock('tween', options.clock);
  if (options.from !== undefined) requireInstance('tween', 'from', options.from, Object);
  if (typeof options.reducedMotion !== 'function') {
    requireOneOf('tween', 'reducedMotion', options.reducedMotion ?? false, [true, false]);
  }
  for (const name of ['onUpdate', 'onFinished'] as const) {
    if (options[name] !== undefined) requireInstance('tween', name, options[name], Function);
  }
}
