// How the leak finder learns of counted objects. Every use is behind the development flag, so a production bundle has none.
import type { IDisposable } from './disposable.js';

/** Hears of each change in the life of counted objects. */
export interface LifetimeObserver {
  /** A Disposable is being constructed; its subclass's fields are not set yet. */
  made(object: IDisposable): void;
  /** The Disposable just made is only the counter of `object`, which is of another class. */
  standsIn(counter: IDisposable, object: IDisposable): void;
  /** `holder` is a DRef, a DestroyScope, or whatever the caller of `retain` named, if anything. */
  retained(object: IDisposable, holder: object | undefined): void;
  released(object: IDisposable, holder: object | undefined): void;
  disposed(counter: IDisposable): void;
}

/** Null unless a leak finder is watching. Test it before the development flag, which is slow to read in Node. */
export let observer: LifetimeObserver | null = null;

/** Replaces the one observer. */
export function setLifetimeObserver(next: LifetimeObserver | null): void {
  if (__DEV__) observer = next;
}
