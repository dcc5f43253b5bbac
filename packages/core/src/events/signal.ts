import { ListenerList, type Subscription } from './listener-list.js';

/** A function that a {@link Signal} calls. */
export type SignalListener<Args extends unknown[]> = (...args: Args) => void;

/**
 * One typed event, such as `Signal<[width: number, height: number]>`. Listeners run in order of adding. During a
 * dispatch, a removed listener is skipped at once and an added one waits for the next dispatch.
 */
export class Signal<Args extends unknown[] = []> {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly #list = new ListenerList<SignalListener<Args>>();
  readonly #byListener = new Map<SignalListener<Args>, Subscription<SignalListener<Args>>>();
  #destroyed = false;

  /** The number of listeners. */
  get count(): number {
    return this.#list.count;
  }

  /** Adds a listener, unless it is already there. Returns a function that unsubscribes. */
  add(listener: SignalListener<Args>): () => void {
    return this.#subscribe('Signal.add', listener, false);
  }

  /** Like {@link Signal.add}, for the next dispatch only. */
  once(listener: SignalListener<Args>): () => void {
    return this.#subscribe('Signal.once', listener, true);
  }

  /** Removes a listener, however it was added. Returns whether it was there. */
  remove(listener: SignalListener<Args>): boolean {
    this.#list.remove(this.#byListener.get(listener));
    return this.#byListener.delete(listener);
  }

  /** Whether the next dispatch would call `listener`. */
  has(listener: SignalListener<Args>): boolean {
    return this.#byListener.has(listener);
  }

  /** Calls the listeners now, also from inside another dispatch. A listener's throw propagates. */
  dispatch(...args: Args): void {
    const { entries } = this.#list;
    for (let index = 0, end = entries.length; index < end; index++) {
      const { listener, once } = entries[index];
      if (!listener) continue;
      if (once) this.remove(listener);
      // Forwarding is the only use of `args`, which lets the optimiser do without the array.
      listener(...args);
    }
  }

  /** Like {@link Signal.dispatch}, but it reaches every listener before it throws the first one's error. */
  dispatchToAll(...args: Args): void {
    const { entries } = this.#list;
    let failures: unknown[] | undefined;
    for (let index = 0, end = entries.length; index < end; index++) {
      const { listener, once } = entries[index];
      if (!listener) continue;
      if (once) this.remove(listener);
      try {
        listener(...args);
      } catch (error) {
        failures ??= [error];
      }
    }
    if (failures) throw failures[0];
  }

  /** Removes every listener. */
  clear(): void {
    this.#list.clear();
    this.#byListener.clear();
  }

  /** Removes every listener and ignores all later ones. */
  destroy(): void {
    this.#destroyed = true;
    this.clear();
  }

  #subscribe(call: string, listener: SignalListener<Args>, once: boolean): () => void {
    if (!this.#destroyed && !this.has(listener)) this.#byListener.set(listener, this.#list.add(call, listener, once));
    const subscription = this.#byListener.get(listener);
    return () => {
      if (subscription?.listener) this.remove(subscription.listener);
    };
  }
}
