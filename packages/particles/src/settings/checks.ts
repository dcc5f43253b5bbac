// Each of these returns what it has checked, in the form in which it is used.
import { requireAtLeast, requireFinite, TickworkError } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { RandomRange } from './settings.js';

export const CALL = 'ParticleEmitter';

/** Lists are shown, and other objects only named: one may be a node, with the whole scene behind it. */
function describe(value: unknown): string {
  if (Array.isArray(value))
    return `[${value.slice(0, 20).map((item) => (Array.isArray(item) ? 'a list' : describe(item)))}]`;
  if (Object(value) === value) return `a ${(value as object).constructor?.name ?? 'Object'}`;
  return typeof value === 'string' ? `"${value}"` : String(value);
}

export function refuse(name: string, value: unknown, expected: string): never {
  throw new TickworkError('INVALID_ARGUMENT', `${CALL}: ${name} is ${describe(value)}. Pass ${expected}.`);
}

/** The place of `value` among `choices`. */
export function readChoice<T>(name: string, value: T, choices: readonly T[]): number {
  return choices.includes(value) ? choices.indexOf(value) : refuse(name, value, `one of: ${choices.join(', ')}`);
}

export function readFlag(name: string, value: boolean): number {
  return readChoice(name, value, [false, true]);
}

export function readAmount(name: string, value: number): number {
  return requireAtLeast(CALL, name, value, 0);
}

export function readBetween(name: string, value: number, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  throw new RangeError(`${CALL}: ${name} is ${value}. Pass a number from ${min} to ${max}.`);
}

export function readCount(name: string, value: number, min: number, max = 2 ** 32): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new RangeError(`${CALL}: ${name} is ${value}. Pass a whole number from ${min} to ${max}.`);
}

export function readRange(name: string, range: RandomRange, floor = -Infinity, ceiling = Infinity): [number, number] {
  const ends = typeof range === 'number' ? [range, range] : range;
  if (!Array.isArray(ends) || ends.length !== 2) refuse(name, range, 'a number or [min, max]');
  const [min, max] = ends.map((end) => readBetween(name, requireFinite(CALL, name, end), floor, ceiling));
  if (min > max) throw new RangeError(`${CALL}: ${name} is [${ends}]. Pass the lesser number first.`);
  return [min, max];
}

export function readVector(name: string, vector: ReadonlyNumberArray): number[] {
  if (vector?.length !== 2 && vector?.length !== 3) refuse(name, vector, '[x, y, z] or [x, y]');
  return [vector[0], vector[1], vector[2] ?? 0].map((coordinate) => requireFinite(CALL, name, coordinate));
}

export function requireKnownKeys(name: string, object: object, keys: readonly string[]): void {
  if (typeof object !== 'object' || object === null) refuse(name, object, 'an object');
  for (const key of Object.keys(object)) readChoice(`a key of ${name}`, key, keys);
}
