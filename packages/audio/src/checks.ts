import { TickworkError } from '@tickwork/core';

function describe(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  return Object(value) === value ? `a ${(value as object).constructor?.name ?? 'Object'}` : String(value);
}

export function refuseArgument(call: string, name: string, value: unknown, expected: string): never {
  throw new TickworkError('INVALID_ARGUMENT', `${call}: ${name} is ${describe(value)}. Pass ${expected}.`);
}

/** Refuses option names that would otherwise be ignored silently. */
export function requireOptions(call: string, options: object, names: readonly string[]): void {
  if (Object(options) !== options) refuseArgument(call, 'options', options, 'an object');
  for (const name of Object.keys(options)) {
    if (!names.includes(name)) refuseArgument(call, 'an option', name, `one of ${names.join(', ')}`);
  }
}

export function requireBetween(call: string, name: string, value: number, least: number, most: number): number {
  if (Number.isFinite(value) && value >= least && value <= most) return value;
  throw new RangeError(`${call}: ${name} is ${describe(value)}. Pass a number from ${least} to ${most}.`);
}

export function requireCount(call: string, name: string, value: number): number {
  if (value === Infinity || (Number.isInteger(value) && value >= 1)) return value;
  throw new RangeError(`${call}: ${name} is ${describe(value)}. Pass a whole number of at least 1.`);
}

/** The range that browsers play media elements in. */
export function requireSpeed(call: string, speed: number): number {
  return requireBetween(call, 'speed', speed, 0.0625, 16);
}
