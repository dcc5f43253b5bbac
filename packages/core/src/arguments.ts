// Checks of a call's arguments, for callers without a type checker. Every message names the call, the argument, its
// value and the remedy. A class's properties are checked by its schema instead.
import { TickworkError } from './errors.js';

/** Names the object that a message is about: `Mesh "door"`, or `the Mesh`. */
export function describe(object: object): string {
  const { name, constructor: type } = object as { name?: unknown };
  if (!name) return `the ${type?.name ?? 'Object'}`;
  return type && type !== Object ? `${type.name} "${name}"` : `"${name}"`;
}

/** Shows any value in a message. Objects are only named, since one may have a whole scene behind it. */
export function describeValue(value: unknown): string {
  return Array.isArray(value) && value.length <= 16 ? `[${value.map(describeItem).join(', ')}]` : describeItem(value);
}

function describeItem(value: unknown): string {
  if (typeof value === 'string') return `"${value.length > 200 ? `${value.slice(0, 200)}…` : value}"`;
  if (Object(value) !== value) return String(value);
  if (value instanceof Promise) return 'a Promise (await it first)';
  return describe(value as object).replace(/^the /, 'an instance of ');
}

function refusal(call: string, name: string, value: unknown, expected: string): string {
  return `${call}: ${name} is ${describeValue(value)}. Pass ${expected}.`;
}

/** Throws the RangeError for a number that is not `expected`. */
export function refuseNumber(call: string, name: string, value: unknown, expected: string): never {
  throw new RangeError(refusal(call, name, value, expected));
}

/** Throws the TickworkError for any other value that is not `expected`. */
export function refuseArgument(
  call: string,
  name: string,
  value: unknown,
  expected: string,
  code = 'INVALID_ARGUMENT',
): never {
  throw new TickworkError(code, refusal(call, name, value, expected));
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

/** Returns `value` if it is a number from `least` to `most`, and otherwise throws a RangeError. */
export function requireBetween(call: string, name: string, value: unknown, least: number, most: number): number {
  return typeof value === 'number' && value >= least && value <= most
    ? value
    : refuseNumber(call, name, value, `a number from ${least} to ${most}`);
}

/** Like {@link requireBetween}, for a whole number. */
export function requireInteger(call: string, name: string, value: unknown, least: number, most = Infinity): number {
  if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  const range = most < Infinity ? `from ${least} to ${most}` : `of at least ${least}`;
  return refuseNumber(call, name, value, `a whole number ${range}`);
}

/** Returns `value` if it is among `choices`, and otherwise throws `INVALID_ARGUMENT`. */
export function requireOneOf<Choice>(call: string, name: string, value: unknown, choices: readonly Choice[]): Choice {
  return choices.includes(value as Choice)
    ? (value as Choice)
    : refuseArgument(call, name, value, `one of: ${choices.join(', ')}`);
}

/** Throws `INVALID_ARGUMENT` unless `value` is a `type`, which may be `Function` or `Array`. */
export function requireInstance(
  call: string,
  name: string,
  value: unknown,
  type: abstract new (...args: never) => object,
): void {
  if (!(value instanceof type))
    refuseArgument(call, name, value, `${/^[AEIO]/.test(type.name) ? 'an' : 'a'} ${type.name}`);
}

/** Returns `options`. Refuses what would be ignored silently: arguments in a row, and options that `names` lacks. */
export function requireOptions<Options>(call: string, options: Options, names?: readonly string[]): Options {
  if (typeof options !== 'object' || !options) refuseArgument(call, 'options', options, 'an object of options');
  if (names) for (const name in options) requireOneOf(call, 'an option', name, names);
  return options;
}
