// Argument checks, for callers without a type checker.
import { TickworkError } from '@tickwork/core';
import type { Disposable } from '@tickwork/lifetime';

/** Names an object for a message. */
export function describe(object: { name: string }): string {
  return object.name ? `${object.constructor.name} "${object.name}"` : `the ${object.constructor.name}`;
}

/** Names any value for a message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (value instanceof Promise) return 'a Promise (await it first)';
  return Object(value) === value ? `an instance of ${(value as object).constructor?.name ?? 'Object'}` : String(value);
}

/** Throws `INVALID_ARGUMENT`. */
export function refuseArgument(call: string, expected: string, value: unknown): never {
  throw new TickworkError('INVALID_ARGUMENT', `${call}: got ${describeValue(value)}. Pass ${expected}.`);
}

/** Throws `DISPOSED` for a change to a disposed object, which would take counts that nothing gives back. */
export function requireAlive(call: string, object: Disposable & { name: string }): void {
  if (!object.disposed) return;
  throw new TickworkError(
    'DISPOSED',
    `${call}: ${describe(object)} is disposed. Hold it with a DRef or node.keep() to use it after it was let go.`,
  );
}

/** Throws `INVALID_ARGUMENT` unless `value` is a `type`. */
export function requireInstance(call: string, value: unknown, type: abstract new (...args: never) => object): void {
  if (!(value instanceof type)) refuseArgument(call, `a ${type.name}`, value);
}

/** Throws `INVALID_ARGUMENT` unless `value` is among `choices`. */
export function requireOneOf<T>(call: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw new TickworkError(
    'INVALID_ARGUMENT',
    `${call}: ${describeValue(value)} is not known. Use one of: ${choices.join(', ')}.`,
  );
}

/** Catches the habits of other engines, which would be ignored silently: arguments in a row, and other option names. */
export function requireOptions<T>(call: string, options: T, names?: readonly string[]): T {
  if (typeof options !== 'object' || options === null) refuseArgument(call, 'an object of options', options);
  if (names) for (const name of Object.keys(options)) requireOneOf(call, name, names);
  return options;
}

/** Returns `value` if it is a whole number of at least `minimum`, and otherwise throws a RangeError. */
export function requireCount(call: string, name: string, value: number, minimum: number): number {
  if (Number.isInteger(value) && value >= minimum) return value;
  throw new RangeError(`${call}: ${name} is ${describeValue(value)}. Pass a whole number of at least ${minimum}.`);
}
