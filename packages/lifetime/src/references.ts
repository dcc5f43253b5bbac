import { isDestroyed, release, retainFor } from './counting.js';
import type { IDisposable } from './disposable.js';

/** Refers to an object without keeping it from being disposed. */
export class DWeakRef<Target extends IDisposable> {
  #target: Target | null;

  constructor(object: Target | null = null) {
    this.#target = object;
    this.#forgetIfDestroyed('new DWeakRef');
  }

  /** The object, or null once it is destroyed. */
  get(): Target | null {
    this.#forgetIfDestroyed('DWeakRef.get');
    return this.#target;
  }

  #forgetIfDestroyed(call: string): void {
    if (this.#target && isDestroyed(this.#target, call)) this.#target = null;
  }
}

/** Holds one count on an object, which keeps it alive. Throws `DISPOSED` when given a destroyed object. */
export class DRef<Target extends IDisposable> implements IDisposable {
  #target: Target | null;

  constructor(object: Target | null = null) {
    this.#target = object === null ? null : retainFor('new DRef', object, this);
  }

  /** The object, or null when the ref is empty or the object is destroyed. */
  get(): Target | null {
    return this.#target && !isDestroyed(this.#target, 'DRef.get') ? this.#target : null;
  }

  /** Holds `object` instead, or nothing for null. The new one is counted before the old one is released. */
  set(object: Target | null = null): void {
    const previous = this.#target;
    this.#target = object === null ? null : retainFor('DRef.set', object, this);
    if (previous) release(previous, this);
  }

  /** For snapshots. */
  saveState(): Target | null {
    return this.get();
  }

  /** For snapshots. */
  loadState(object: Target | null): void {
    this.set(object && !isDestroyed(object, 'DRef.loadState') ? object : null);
  }

  /** A weak reference to the object that this ref holds now. */
  toWeakRef(): DWeakRef<Target> {
    return new DWeakRef(this.#target);
  }

  /** Empties the ref at once. The object goes at the next flush if this was its last holder. */
  dispose(): void {
    this.set(null);
  }

  /** Lets `using` empty the ref. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
