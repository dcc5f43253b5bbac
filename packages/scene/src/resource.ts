import { Signal, TickworkError } from '@tickwork/core';
import { Disposable, type IDisposable, release, retain } from '@tickwork/lifetime';

/** Counted data that renderers keep a copy of. It holds no GPU object, so it outlives a lost GPU. */
export abstract class Resource extends Disposable {
  /** For people: it appears in messages and in GPU debuggers. */
  name = '';

  /** Sent after any change that affects drawing. */
  readonly onChange: Signal<[resource: Resource]> = new Signal();

  /** Sent once, when the resource is disposed. */
  readonly onDisposed: Signal<[resource: Resource]> = new Signal();

  /** A subclass that overrides this calls it last. */
  protected override onDispose(): void {
    this.onChange.destroy();
    this.onDisposed.dispatch(this);
    this.onDisposed.destroy();
  }
}

/** Throws `DISPOSED` for a change to a disposed object, which would take counts that nothing gives back. */
export function requireAlive(call: string, object: Disposable & { name: string }): void {
  if (!object.disposed) return;
  throw new TickworkError(
    'DISPOSED',
    `${call}: ${describe(object)} is disposed. Hold it with a DRef or node.keep() to use it after it was let go.`,
  );
}

/** Throws `INVALID_ARGUMENT` unless `value` is a `type`, for callers without a type checker. */
export function requireInstance(call: string, value: unknown, type: abstract new (...args: never) => object): void {
  if (value instanceof type) return;
  const hint = value instanceof Promise ? ' Await it first.' : '';
  throw new TickworkError('INVALID_ARGUMENT', `${call}: expected a ${type.name}, but got ${value}.${hint}`);
}

/** Throws `INVALID_ARGUMENT` unless `value` is among `choices`. */
export function requireOneOf<T>(call: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw new TickworkError('INVALID_ARGUMENT', `${call}: "${value}" is not known. Use one of: ${choices.join(', ')}.`);
}

/** Names an object for a message. */
export function describe(object: { name: string }): string {
  return object.name ? `${object.constructor.name} "${object.name}"` : `the ${object.constructor.name}`;
}

/** Moves one count from `previous` to `next`. */
export function swapCount(previous: IDisposable | null | undefined, next: IDisposable | null | undefined): void {
  if (next) retain(next);
  if (previous) release(previous);
}
