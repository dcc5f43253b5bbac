import { refuseArgument, requireAtLeast, requireBetween, requireFinite } from '@tickwork/core';
import { type ColorInput, parseColor } from '@tickwork/scene';
import { CALL } from './read-values.js';
import type { LifeCurve, ParticleSettings } from './settings.js';

/** Up to seven evenly spaced values, and keys at any twentieth, fall exactly on a sample. */
const CURVE_STEPS = 60;

/** Two rows for each sample: the colour; then the size, and how far the spin has turned. */
export const CURVE_ROWS: number = (CURVE_STEPS + 1) * 2;

export interface Curves {
  readonly rows: readonly number[];
  readonly greatestSize: number;
}

interface Key<Value> {
  at: number;
  value: Value;
}

export function sampleCurves(settings: ParticleSettings): Curves {
  const tint = readColor(settings.color);
  const colors = sample('colorOverLife', settings.colorOverLife, readColor);
  const opacities = sample('opacityOverLife', settings.opacityOverLife, (value, name) => [
    requireBetween(CALL, name, value, 0, 1),
  ]);
  const sizes = sample('sizeOverLife', settings.sizeOverLife, (value, name) => [
    requireAtLeast(CALL, name, value, 0),
  ]).flat();
  const spins = sample('spinOverLife', settings.spinOverLife, (value, name) => [requireFinite(CALL, name, value)]);
  let turned = 0;
  const rows = colors.flatMap((color, step) => {
    const [red, green, blue, alpha] = color.map((channel, index) => channel * tint[index]);
    if (step > 0) turned += (spins[step - 1][0] + spins[step][0]) / 2 / CURVE_STEPS;
    return [red, green, blue, alpha * opacities[step][0], sizes[step], turned, 0, 0];
  });
  return { rows, greatestSize: Math.max(...sizes) };
}

export function readColor(color: ColorInput): number[] {
  return parseColor(color) as number[];
}

function sample<Value>(
  name: string,
  curve: LifeCurve<Value>,
  read: (value: Value, name: string) => number[],
): number[][] {
  const lives = Array.from({ length: CURVE_STEPS + 1 }, (_, step) => step / CURVE_STEPS);
  if (typeof curve === 'function') return lives.map((life) => read(curve(life), name));
  if (!Array.isArray(curve) || curve.length === 0)
    refuseArgument(CALL, name, curve, 'a list of values or keys, or a function');

  let previous = 0;
  const keys = curve.map((entry: Value | Key<Value>, index): Key<number[]> => {
    const { at, value } = isKey(entry) ? entry : { at: index / Math.max(curve.length - 1, 1), value: entry };
    previous = requireBetween(CALL, `"at" of key ${index} of ${name}`, at, previous, 1);
    return { at, value: read(value, name) };
  });
  return lives.map((life) => interpolate(keys, life));
}

function isKey<Value>(entry: Value | Key<Value>): entry is Key<Value> {
  return typeof entry === 'object' && entry !== null && 'value' in entry;
}

function interpolate(keys: readonly Key<number[]>[], life: number): number[] {
  const next = keys.findIndex((key) => key.at > life);
  if (next <= 0) return keys[next === 0 ? 0 : keys.length - 1].value;
  const [from, to] = [keys[next - 1], keys[next]];
  const share = (life - from.at) / (to.at - from.at);
  return from.value.map((start, index) => start + (to.value[index] - start) * share);
}
