import { log, Signal } from '@tickwork/core';
import { type IDisposable, referenceCount, release, retain } from '@tickwork/lifetime';
import type { Transfer } from './progress.js';

export type Work<Result> = (task: LoadTask) => Result | Promise<Result>;

export function isDisposable(value: unknown): value is IDisposable {
  return typeof (value as Partial<IDisposable> | null | undefined)?.dispose === 'function';
}

/** Releases `object`, and frees it now if that was its last holder, so that a retry never meets a stale file. */
export function letGo(object: IDisposable): void {
  release(object);
  disposeIfUnheld(object);
}

function disposeIfUnheld(object: IDisposable): boolean {
  const isUnheld = referenceCount(object) === 0;
  try {
    if (isUnheld) object.dispose();
  } catch (error) {
    log.error('AssetManager: disposing what a load had made threw.', error);
  }
  return isUnheld;
}

export function abortError(message: string): DOMException {
  return new DOMException(message, 'AbortError');
}

/** One piece of loading, which cleans up after itself the moment it ends, without waiting for what it awaits. */
export class LoadTask {
  readonly transfers: Set<Transfer> = new Set();
  readonly onTransfer: Signal<[transfer: Transfer]> = new Signal();
  readonly onEnd: Signal<[reason: unknown]> = new Signal();

  readonly #controller = new AbortController();
  readonly #owned = new Set<IDisposable>();
  readonly #held = new Set<IDisposable>();
  #onFailure: ((error: unknown) => void) | undefined;

  /** Aborts when the task ends, for whatever reason. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Runs `work`. Exactly one of the callbacks is called, and `onSuccess` while the task still has its holds. */
  async run<Result>(
    work: Work<Result>,
    onSuccess: (result: Result) => void,
    onFailure: (error: unknown) => void,
  ): Promise<void> {
    this.#onFailure = onFailure;
    try {
      const result = await work(this);
      if (isDisposable(result)) this.own(result);
      this.signal.throwIfAborted();
      onSuccess(result);
      this.#owned.clear();
      this.#end(abortError('The load has finished.'));
    } catch (error) {
      this.fail(error);
    }
  }

  /** Ends the task now, unless it has ended. */
  fail(error: unknown): void {
    if (this.signal.aborted) return;
    try {
      this.#end(error);
    } finally {
      this.#onFailure?.(error);
    }
  }

  /** Runs `work` as a part of this task that may fail on its own. */
  spawn<Result>(work: Work<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      const part = new LoadTask();
      this.follow(part);
      this.onEnd.add((reason) => part.fail(reason));
      part.run(work, (result) => resolve(isDisposable(result) ? this.own(result) : result), reject);
    });
  }

  /** Disposes `object` if the task fails. It takes no count, since a result must be uncounted. */
  own<Owned extends IDisposable>(object: Owned): Owned {
    const wasOwned = this.#owned.delete(object);
    if (this.signal.aborted && !wasOwned) disposeIfUnheld(object);
    this.#owned.add(object);
    this.signal.throwIfAborted();
    return object;
  }

  /** Keeps something that is shared alive until the task ends. */
  hold<Held extends IDisposable>(object: Held): Held {
    this.signal.throwIfAborted();
    if (!this.#held.has(object)) this.#held.add(retain(object));
    return object;
  }

  report(transfer: Transfer): void {
    this.transfers.add(transfer);
    this.onTransfer.dispatch(transfer);
  }

  /** Counts another task's transfers, past and future, as this one's. */
  follow(other: LoadTask): void {
    this.onEnd.add(other.onTransfer.add((transfer) => this.report(transfer)));
    for (const transfer of other.transfers) this.report(transfer);
  }

  #end(reason: unknown): void {
    this.#controller.abort(reason);
    this.onTransfer.destroy();
    this.onEnd.dispatch(reason);
    this.onEnd.destroy();
    // Disposing one object may leave another unheld, so go round until nothing more comes free.
    let remaining = [...this.#owned];
    for (let before = Infinity; remaining.length < before; ) {
      before = remaining.length;
      remaining = remaining.filter((object) => !disposeIfUnheld(object));
    }
    for (const object of this.#held) letGo(object);
    this.#held.clear();
  }
}
