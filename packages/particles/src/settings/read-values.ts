// Settings that have several forms. Each of these checks one, and returns it in the form in which it is used.
import { refuseArgument, refuseNumber, requireBetween, requireFinite } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import type { RandomRange } from './settings.js';

export const CALL = 'ParticleEmitter';

export function readRange(name: string, range: RandomRange, floor = -Infinity, ceiling = Infinity): [number, number] {
  const ends = typeof range === 'number' ? [range, range] : range;
  if (!Array.isArray(ends) || ends.length !== 2) refuseArgument(CALL, name, range, 'a number or [min, max]');
  const [min, max] = ends.map((end) => requireBetween(CALL, name, requireFinite(CALL, name, end), floor, ceiling));
  if (min > max) refuseNumber(CALL, name, ends, 'the lesser number first');
  return [min, max];
}

export function readVector(name: string, vector: ReadonlyNumberArray): number[] {
  if (vector?.length !== 2 && vector?.length !== 3) refuseArgument(CALL, name, vector, '[x, y, z] or [x, y]');
  return [vector[0], vector[1], vector[2] ?? 0].map((coordinate) => requireFinite(CALL, name, coordinate));
}
