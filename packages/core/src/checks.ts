import { TickworkError } from './errors.js';

/** Names a value in a message: strings in quotes, other things by their `name` or their class. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (Object(value) !== value) return String(value);
  const { name, constructor: type } = value as { name?: unknown };
  return name ? describe(name) : (type?.name ?? 'Object');
}

function refusal(call: string, name: string, value: unknown, expected: string): string {
  return `${call}: ${name} is ${describe(value)}. Pass ${expected}.`;
}

/** Throws the RangeError for a number that is not `expected`. */
export function refuseNumber(call: string, name: string, value: unknown, expected: string): never {
  throw new RangeError(refusal(call, name, value, expected));
}

/** Throws `INVALID_ARGUMENT` for a value of the wrong type. These checks are for development only, to save bytes. */
export function refuseArgument(call: string, name: string, value: unknown, expected: string): never {
  throw new TickworkError('INVALID_ARGUMENT', refusal(call, name, value, expected));
}

/** Returns `value` if it is a finite number, and otherwise throws a RangeError that names `call` and `name`. */
export function requireFinite(call: string, name: string, value: number): number {
  return Number.isFinite(value) ? value : refuseNumber(call, name, value, 'a finite number');
}

/** Like {@link requireFinite}, and also refuses a value below `minimum`. */
export function requireAtLeast(call: string, name: string, value: number, minimum: number): number {
  return Number.isFinite(value) && value >= minimum
    ? value
    : refuseNumber(call, name, value, `a finite number of at least ${minimum}`);
}

/** Like {@link requireFinite}, and also refuses 0 and less. */
export function requirePositive(call: string, name: string, value: number): number {
  return Number.isFinite(value) && value > 0 ? value : refuseNumber(call, name, value, 'a finite number above 0');
}
