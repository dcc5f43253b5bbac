import { requireInstance, requireOneOf } from '@tickwork/scene/internal';

/** Refuses what is no object, and option names that would otherwise be ignored silently. */
export function requireOptions<T extends object>(call: string, options: T, names: readonly string[]): T {
  requireInstance(call, options, Object);
  for (const name in options) requireOneOf(call, name as string, names);
  return options;
}

/** Returns `value` if it lies from 0 to `maximum`, and otherwise throws a RangeError. */
export function requireUpTo(call: string, name: string, value: number, maximum: number): number {
  if (typeof value === 'number' && value >= 0 && value <= maximum) return value;
  throw new RangeError(`${call}: ${name} is ${String(value)}. Pass a number from 0 to ${maximum}.`);
}
