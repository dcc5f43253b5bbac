import { Signal } from '@tickwork/core';
import { Disposable, type IDisposable, release, retain } from '@tickwork/lifetime';
import { DisposalSignal } from './disposal-signal.js';

/** Counted data that renderers keep a copy of. It holds no GPU object, so it outlives a lost GPU. */
export abstract class Resource extends Disposable {
  /** For people: it appears in messages and in GPU debuggers. */
  name = '';

  // A Signal weighs more than most resources, so each is made on first use.
  #onChange: Signal<[resource: Resource]> | null = null;
  #onDisposed: DisposalSignal<Resource> | null = null;

  /** Sent after any change that affects drawing. */
  get onChange(): Signal<[resource: Resource]> {
    this.#onChange ??= new Signal();
    return this.#onChange;
  }

  /** Sent once, when the resource is disposed. */
  get onDisposed(): Signal<[resource: Resource]> {
    this.#onDisposed ??= new DisposalSignal();
    return this.#onDisposed;
  }

  /** Sends {@link onChange}, if anything has asked for it. */
  protected notifyChange(): void {
    if (!this.disposed) this.#onChange?.dispatch(this);
  }

  /** A subclass that overrides this calls it last. */
  protected override onDispose(): void {
    this.#onChange?.destroy();
    this.#onDisposed?.finish(this);
  }
}

/** Moves one count from `previous` to `next`. */
export function swapCount(previous: IDisposable | null | undefined, next: IDisposable | null | undefined): void {
  if (next) retain(next);
  if (previous) release(previous);
}
