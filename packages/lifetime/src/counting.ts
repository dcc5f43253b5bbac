import { type DestroyScope, log, TickworkError } from '@tickwork/core';
import { Disposable, describeObject, type IDisposable } from './disposable.js';
import { observer } from './observer.js';

/** Keeps the count of an object that is not a Disposable, so that the object itself is never patched. */
class ForeignCounter extends Disposable {
  readonly #object: IDisposable & { disposed?: unknown };

  constructor(object: IDisposable) {
    super();
    this.#object = object;
  }

  /** Identifies the object in the message about a disposer that threw. */
  get name(): string {
    return describeObject(this.#object);
  }

  override get disposed(): boolean {
    return super.disposed || this.#object.disposed === true;
  }

  protected override onDispose(): void {
    if (this.#object.disposed !== true) this.#object.dispose();
  }
}

const foreignCounters = /* @__PURE__ */ new WeakMap<IDisposable, Disposable>();

function warnIfFromAnotherCopy(object: IDisposable): void {
  const ours = Disposable.tickworkLifetimeCopy;
  const theirs = (object.constructor as Partial<typeof Disposable> | undefined)?.tickworkLifetimeCopy;
  if (!theirs || theirs === ours || (ours.reported && theirs.reported)) return;
  ours.reported = theirs.reported = true;
  log.warn(
    `Two copies of @tickwork/lifetime are loaded: ${describeObject(object)} comes from the other one. They count ` +
      'apart, so objects may leak or be freed in use. Give all @tickwork packages one version, and dedupe them.',
  );
}

function counterOf(object: IDisposable, call: string): Disposable {
  if (object instanceof Disposable) return object;
  let counter = foreignCounters.get(object);
  if (!counter) {
    if (typeof object?.dispose !== 'function') {
      throw new TickworkError(
        'INVALID_ARGUMENT',
        `${call}: got ${describeObject(object)}. Pass an object with dispose().`,
      );
    }
    if (__DEV__) warnIfFromAnotherCopy(object);
    counter = new ForeignCounter(object);
    foreignCounters.set(object, counter);
    if (observer && __DEV__) observer.standsIn(counter, object);
  }
  return counter;
}

/** Whether `object` is known to be destroyed. Errors name `call`. */
export function isDestroyed(object: IDisposable, call: string): boolean {
  return counterOf(object, call).disposed;
}

/** {@link retain}, with errors that name `call`. */
export function retainFor<Held extends IDisposable>(call: string, object: Held, holder?: object): Held {
  Disposable.addHolder(counterOf(object, call), object, call);
  if (observer && __DEV__) observer.retained(object, holder);
  return object;
}

/**
 * Adds one count to `object` and returns it: a DRef without the wrapper, for classes that hold others. Pair it with
 * one {@link release}. Throws `DISPOSED` for a destroyed object.
 *
 * @param holder - Only for the leak finder, which cannot see into private fields. Give `release` the same.
 */
export function retain<Held extends IDisposable>(object: Held, holder?: object): Held {
  return retainFor('retain', object, holder);
}

/** Gives back one count. At zero the object is disposed by the next flush, unless it is retained again first. */
export function release(object: IDisposable, holder?: object): void {
  Disposable.removeHolder(counterOf(object, 'release'), object);
  if (observer && __DEV__) observer.released(object, holder);
}

/** Gives back one count without queueing the object: if that was the last, it is its maker's to dispose again. */
export function disown(object: Disposable, holder: object): void {
  Disposable.forgetHolder(object);
  if (observer && __DEV__) observer.released(object, holder);
}

/** The number of counts held on `object`. */
export function referenceCount(object: IDisposable): number {
  return Disposable.countHolders(counterOf(object, 'referenceCount'));
}

/** Holds `resource` until `scope` is destroyed, and returns it. */
export function hold<Held extends IDisposable>(scope: DestroyScope, resource: Held): Held {
  if (!scope?.track) {
    throw new TickworkError('INVALID_ARGUMENT', `hold: got ${describeObject(scope)}. Pass a DestroyScope first.`);
  }
  retainFor('hold', resource, scope);
  scope.track(() => release(resource, scope));
  return resource;
}

/** Undoes a disposal, for a restore. The object itself then takes back what it let go of. */
export function revive(object: Disposable): void {
  Disposable.revive(object);
}
