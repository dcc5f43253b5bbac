// Everything is checked before it reaches the solver: a panic in WebAssembly cannot be recovered from.
import { log, TickworkError } from '@tickwork/core';
import type { ReadonlyNumberArray, SceneNode } from '@tickwork/scene';

/** The solver works in 32-bit floats, where products of numbers up to this one still fit. */
export const LARGEST = 1e9;
/** The least that a size, a mass or a duration may be. */
export const SMALLEST = 1e-9;

export function describe(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (Object(value) !== value) return String(value);
  if (Array.isArray(value) && value.length <= 4) return `[${value.map(describe).join(', ')}]`;
  const { name, constructor: type } = value as { name?: unknown };
  return `${type?.name ?? 'Object'}${name ? ` "${name}"` : ''}`;
}

export function refuse(call: string, name: string, value: unknown, expected: string): never {
  throw new TickworkError('INVALID_ARGUMENT', `${call}: ${name} is ${describe(value)}. Pass ${expected}.`);
}

export function requireNumber(call: string, name: string, value: unknown, least = -LARGEST, most = LARGEST): number {
  if (typeof value === 'number' && value >= least && value <= most) return value;
  throw new RangeError(`${call}: ${name} is ${describe(value)}. Pass a number from ${least} to ${most}.`);
}

export function requireInteger(call: string, name: string, value: unknown, least: number, most: number): number {
  if (Number.isInteger(value)) return requireNumber(call, name, value, least, most);
  throw new RangeError(`${call}: ${name} is ${describe(value)}. Pass a whole number from ${least} to ${most}.`);
}

export function requireBoolean(call: string, name: string, value: unknown): boolean {
  return typeof value === 'boolean' ? value : refuse(call, name, value, 'true or false');
}

export function requireOneOf<Value>(call: string, name: string, value: unknown, allowed: readonly Value[]): Value {
  if (allowed.includes(value as Value)) return value as Value;
  return refuse(call, name, value, `one of ${allowed.map(describe).join(', ')}`);
}

/** Refuses a misspelt option, which would otherwise do nothing. */
export function requireOptions<Options>(call: string, options: Options, names: readonly string[]): Options {
  if (typeof options !== 'object' || options === null) refuse(call, 'options', options, 'an object');
  for (const name in options) requireOneOf(call, 'an option', name, names);
  return options;
}

/** Copies `out.length` checked numbers into `out`. */
export function readVector<Out extends number[] | Float64Array>(
  call: string,
  name: string,
  value: ReadonlyNumberArray,
  out: Out,
): Out {
  if (value?.length !== out.length) refuse(call, name, value, `an array of ${out.length} numbers`);
  for (let index = 0; index < out.length; index++) out[index] = requireNumber(call, name, value[index]);
  return out;
}

/** Like {@link readVector} for a direction or a quaternion, which comes out with length 1. */
export function readUnitVector<Out extends number[] | Float64Array>(
  call: string,
  name: string,
  value: ReadonlyNumberArray,
  out: Out,
): Out {
  readVector(call, name, value, out);
  let squared = 0;
  for (let index = 0; index < out.length; index++) squared += out[index] * out[index];
  if (squared === 0) throw new RangeError(`${call}: ${name} has length 0. Pass numbers that are not all 0.`);
  for (let index = 0; index < out.length; index++) out[index] /= Math.sqrt(squared);
  return out;
}

export function disposedError(call: string, subject: string): TickworkError {
  return new TickworkError('DISPOSED', `${call}: ${subject} is disposed. Make a new one.`);
}

export function shearError(call: string, node: SceneNode): TickworkError {
  return new TickworkError(
    'SHEARED_BODY',
    `${call}: ${describe(node)} is sheared, or would be as it turns, because an ancestor is scaled unevenly. ` +
      'No collider can follow that. Scale its ancestors evenly, and put the uneven scale on the node itself.',
  );
}

/** Lets a step run to its end whatever listeners throw, and throws the first error afterwards. */
export class Failures {
  readonly #errors: unknown[] = [];

  constructor(readonly call: string) {}

  add(error: unknown): void {
    if (this.#errors.length === 0) this.#errors.push(error);
    else log.error(`${this.call}: another error in the same step.`, error);
  }

  throwFirst(): void {
    if (this.#errors.length > 0) throw this.#errors.pop();
  }
}
