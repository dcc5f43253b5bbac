import type { BlendMode, SceneNodeOptions, Texture } from '@tickwork/scene';
import { readChoice, readCount, readFlag, requireKnownKeys } from './settings/checks.js';
import { createEffect, type Effect } from './settings/effect.js';
import { DEFAULT_SETTINGS, type ParticleSettings } from './settings/settings.js';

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
export type Setup = Required<Omit<ParticleEmitterOptions, keyof ParticleSettings | 'reducedMotion' | 'seed'>> &
  Pick<ParticleEmitterOptions, 'reducedMotion' | 'seed'>;

const DEFAULT_SETUP: Setup = {
  name: '',
  space: 'world',
  maxParticles: 10_000,
  seed: undefined,
  playing: true,
  prewarm: false,
  removeWhenFinished: false,
  clock: 'scaled',
  reducedMotion: undefined,
  colorMap: null,
  blendMode: 'normal',
};

const MOST_PARTICLES = 1_000_000;

export function readOptions(options: ParticleEmitterOptions): { setup: Setup; effect: Effect } {
  requireKnownKeys('the options', options, Object.keys({ ...DEFAULT_SETTINGS, ...DEFAULT_SETUP }));
  const setup = override(DEFAULT_SETUP, options);
  readChoice('space', setup.space, ['world', 'local']);
  readChoice('clock', setup.clock, ['scaled', 'real', 'manual']);
  readCount('maxParticles', setup.maxParticles, 1, MOST_PARTICLES);
  readCount('seed', setup.seed ?? 0, 0, 2 ** 32 - 1);
  for (const name of ['playing', 'prewarm', 'removeWhenFinished'] as const) readFlag(name, setup[name]);
  if (typeof setup.reducedMotion !== 'function') readFlag('reducedMotion', setup.reducedMotion ?? false);
  return { setup, effect: createEffect(override(DEFAULT_SETTINGS, options)) };
}

export function changeEffect(settings: ParticleSettings, changes: Partial<ParticleSettings>): Effect {
  requireKnownKeys('the settings', changes, Object.keys(DEFAULT_SETTINGS));
  return createEffect(override(settings, changes));
}

function override<Record extends object>(base: Record, changes: Partial<Record>): Record {
  const merged = { ...base };
  for (const key in base) if (changes[key] !== undefined) merged[key] = changes[key] as Record[typeof key];
  return merged;
}
