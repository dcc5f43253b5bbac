import { requireOneOf, requireOptions } from '@tickwork/core';
import type { BlendMode, SceneNodeOptions, Texture } from '@tickwork/scene';
import { assignOptions, type Property, type PropertyOptions, property } from '@tickwork/scene';
import { createEffect, type Effect } from './settings/effect.js';
import { DEFAULT_SETTINGS, type ParticleSettings, SETTINGS } from './settings/settings.js';

/** What a {@link ParticleEmitter} is made with: any of its settings, and these. */
export interface ParticleEmitterOptions extends Partial<ParticleSettings>, SceneNodeOptions {
  /** Whether particles stay behind in the world when the emitter moves, or go with it. Default `world`. */
  space?: 'world' | 'local';
  /** The most that live at once, up to a million; beyond it the oldest make way. Memory follows use. Default 10,000. */
  maxParticles?: number;
  /** Emitters with the same seed make the same particles. By default each has its own. */
  seed?: number;
  /** Whether it starts to play by itself. Default true. */
  playing?: boolean;
  /** Whether it starts as if it had played for a lifetime already. Default false. */
  prewarm?: boolean;
  /** Whether it leaves its parent, and so is freed, when it finishes. Default false. */
  removeWhenFinished?: boolean;
  /** `scaled` follows the scheduler's time scale and pause, `real` ignores both, `manual` waits for `advance`. Default `scaled`. */
  clock?: 'scaled' | 'real' | 'manual';
  /**
   * While this is true, nothing is born. By default it follows `app.reducedMotion` if the application has
   * `particlesPlugin()`. Pass false for particles that are essential.
   */
  reducedMotion?: boolean | (() => boolean);
  /** Each particle's picture, which the emitter's material holds. Default none. */
  colorMap?: Texture | null;
  /** How particles combine with what is behind them. Default `normal`. */
  blendMode?: BlendMode;
}

/** The options that are not settings, with their defaults filled in. */
export type Setup = Required<
  Pick<ParticleEmitterOptions, 'space' | 'maxParticles' | 'playing' | 'prewarm' | 'removeWhenFinished' | 'clock'>
> &
  Pick<ParticleEmitterOptions, 'reducedMotion'> & { seed: number | null };

export const $setup: unique symbol = /* @__PURE__ */ Symbol('setup');

export const SETUP: Readonly<Record<string, Property>> = {
  space: property.choice(['world', 'local'], inSetup('space')),
  maxParticles: property.number(10_000, { integer: true, min: 1, max: 1_000_000, ...inSetup('maxParticles') }),
  seed: property.number(null, { integer: true, min: 0, max: 2 ** 32 - 1, ...inSetup('seed') }),
  playing: property.boolean(true, inSetup('playing')),
  prewarm: property.boolean(false, inSetup('prewarm')),
  removeWhenFinished: property.boolean(false, inSetup('removeWhenFinished')),
  clock: property.choice(['scaled', 'real', 'manual'], inSetup('clock')),
};
const OPTION_NAMES: readonly string[] = [
  ...Object.keys({ ...SETTINGS, ...SETUP }),
  'name',
  'reducedMotion',
  'colorMap',
  'blendMode',
];

/** Where the schema finds what an emitter was made with. */
function inSetup<Value>(key: keyof Setup): PropertyOptions<Value> {
  return { readOnly: true, get: (emitter: { [$setup]: Setup }) => emitter[$setup][key] as Value };
}

export function readOptions(options: ParticleEmitterOptions): { setup: Setup; effect: Effect } {
  requireOptions('new ParticleEmitter', options, OPTION_NAMES);
  const { reducedMotion } = options;
  if (typeof reducedMotion !== 'function')
    requireOneOf('new ParticleEmitter', 'reducedMotion', reducedMotion ?? false, [true, false]);
  const setup = { reducedMotion } as Setup;
  assignOptions(setup, SETUP, options);
  return { setup, effect: createEffect(override(DEFAULT_SETTINGS, options)) };
}

export function changeEffect(settings: ParticleSettings, changes: Partial<ParticleSettings>): Effect {
  requireOptions('emitter.set', changes, Object.keys(DEFAULT_SETTINGS));
  return createEffect(override(settings, changes));
}

function override<Record extends object>(base: Record, changes: Partial<Record>): Record {
  const merged = { ...base };
  for (const key in base) if (changes[key] !== undefined) merged[key] = changes[key] as Record[typeof key];
  return merged;
}
