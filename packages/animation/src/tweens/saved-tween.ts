import { type Keep, type Kept, keptObject } from '@tickwork/scene';
import type { SavedRun } from '../timing/fixed-state.js';
import type { TweenOptions } from './tween-options.js';
import type { SavedProperty } from './tweened-property.js';

/** A tween as a snapshot has it: enough to make it again. */
export interface SavedTween extends SavedRun {
  target: Kept<object>;
  options: SavedOptions;
  properties: SavedProperty[];
  numbers: number[];
  isOver?: boolean;
}

/** Each is its value, or for a function a list of the kept function. */
type SavedOptions = Record<string, unknown>;

/** Those that still matter once a tween is made. */
const NAMES = ['duration', 'easing', 'loop', 'repetitions', 'reducedMotion', 'onUpdate', 'onFinished'] as const;

export function saveOptions(options: TweenOptions, keep: Keep): SavedOptions {
  const save = (value: unknown): unknown => (typeof value === 'function' ? [keep(value)] : value);
  return Object.fromEntries(NAMES.map((name) => [name, save(options[name])]));
}

/** Null if one of its functions is gone. */
export function restoreOptions(saved: SavedOptions): TweenOptions | null {
  const restore = (value: unknown): unknown => (Array.isArray(value) ? (keptObject(value[0]) ?? null) : value);
  const entries = NAMES.map((name) => [name, restore(saved[name])]);
  return entries.some(([name, value]) => value === null && saved[name as string] !== null)
    ? null
    : Object.fromEntries(entries);
}
