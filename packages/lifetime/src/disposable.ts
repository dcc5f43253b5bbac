import { log, TickworkError } from '@tickwork/core';
import { observer } from './observer.js';
import { captureSite, describeSite, type ReleaseSite, renewSiteBudget } from './release-site.js';

/** Anything that can be counted. */
export interface IDisposable {
  /** Frees what the object owns. */
  dispose(): void;
}

const ALIVE = 0;
/** In the queue, though perhaps held again since. */
const QUEUED = 1;
const DISPOSED = 2;

// Emptying an array frees its storage, so the queue keeps its slots unless a whole level went through it.
const MOST_IDLE_SLOTS = 16_384;

const queue: (Disposable | null)[] = [];
let queueLength = 0;
/** The object that a flush is disposing. What it releases shares its site, so a cascade takes no traces. */
let flushing: Disposable | null = null;

/** Names an object in a message by its class, and by its `name` if it has one. */
export function describeObject(object: unknown): string {
  if (Object(object) !== object) return String(object);
  const { name, constructor: type } = object as { name?: string };
  return `${type?.name || 'Object'}${name ? ` "${name}"` : ''}`;
}

/** Gives a new object's first stage. As a field's value it leaves no empty constructor in a production bundle. */
function announce(object: Disposable): number {
  observer?.made(object);
  return ALIVE;
}

/**
 * The base class of counted objects: override {@link Disposable.onDispose}. When its last holder lets go, the object
 * is disposed at the start of the next frame. One that was never held is its maker's to dispose.
 */
export abstract class Disposable implements IDisposable {
  /** Lets another copy of this package recognise these objects, so the name must never change. @internal */
  static readonly tickworkLifetimeCopy: { reported?: boolean } = {};

  #holders = 0;
  #stage = observer && __DEV__ ? announce(this) : ALIVE;
  #site: ReleaseSite | undefined;

  /** True from the moment disposal starts. */
  get disposed(): boolean {
    return this.#stage === DISPOSED;
  }

  /** Destroys the object now, even if it is held: its holders then read null. Later calls do nothing. */
  dispose(): void {
    if (this.#stage === DISPOSED) return;
    this.#stage = DISPOSED;
    this.#site = flushing ? flushing.#site : captureSite();
    if (observer && __DEV__) observer.disposed(this);
    if (this.#holders && __DEV__) {
      log.warn(
        `dispose: ${describeObject(this)} still has ${this.#holders} holder(s), which now hold a destroyed object. ` +
          'Remove it from them or dispose their refs instead, and it is freed by itself.',
      );
    }
    this.onDispose();
  }

  /** Lets `using` dispose the object. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Frees what the object owns and releases what it holds. It runs once. */
  protected onDispose(): void {}

  // The counting is static so that it reaches the private fields and takes no names from subclasses' instances.
  // A `counter` is the `object` itself, or the stand-in for an object that is not a Disposable.

  /** @internal */
  static countHolders(counter: Disposable): number {
    return counter.#holders;
  }

  /** @internal */
  static addHolder(counter: Disposable, object: IDisposable, call: string): void {
    if (counter.disposed) {
      const advice = __DEV__
        ? ' To keep an object while nothing uses it, hold it with a DRef, node.keep(object) or hold(scope, object).' +
          describeSite(counter.#site)
        : ' Hold it for as long as you need it.';
      throw new TickworkError('DISPOSED', `${call}: ${describeObject(object)} is already disposed.${advice}`);
    }
    counter.#holders++;
  }

  /** @internal */
  static removeHolder(counter: Disposable, object: IDisposable): void {
    if (!counter.#holders) {
      if (counter.disposed) return;
      throw new TickworkError(
        'NOT_RETAINED',
        `release: ${describeObject(object)} is not held. Release once per retain.`,
      );
    }
    if (--counter.#holders || counter.#stage === DISPOSED) return;
    counter.#site = flushing ? flushing.#site : captureSite();
    if (counter.#stage === QUEUED) return;
    counter.#stage = QUEUED;
    queue[queueLength++] = counter;
  }

  /** @internal */
  static revive(object: Disposable): void {
    object.#stage = observer && __DEV__ ? announce(object) : ALIVE;
    object.#site = undefined;
  }

  /** @internal */
  static forgetHolder(counter: Disposable): void {
    counter.#holders--;
  }

  /** @internal */
  static drainDisposalQueue(): void {
    if (flushing) return;
    // Disposers append to the queue as it is read, so a tree of any depth goes without recursion.
    for (let index = 0; index < queueLength; index++) {
      const counter = queue[index];
      queue[index] = null;
      if (!counter || counter.#stage === DISPOSED) continue;
      counter.#stage = ALIVE;
      if (counter.#holders) {
        counter.#site = undefined;
        continue;
      }
      flushing = counter;
      try {
        counter.dispose();
      } catch (error) {
        log.error(`flushPendingDisposals: disposing ${describeObject(counter)} threw.`, error);
      } finally {
        flushing = null;
      }
    }
    queueLength = 0;
    if (queue.length > MOST_IDLE_SLOTS) queue.length = 0;
    renewSiteBudget();
  }
}
