import { ListenerList, type Subscription } from './listener-list.js';

type Listener = (event: never) => void;

/** Those of one function, in order. Removed ones are swept out once they make up half, and none before `first` is live. */
interface Registrations {
  subscriptions: Subscription<Listener>[];
  first: number;
  count: number;
}

/** The listeners of one type of event. */
class Channel extends ListenerList<Listener> {
  emitting = false;
  /** Events of this type that were emitted from inside its own dispatch. */
  backlog: unknown[] | null = null;

  readonly #byListener = new Map<Listener, Registrations>();

  override add(call: string, listener: Listener, once: boolean): Subscription<Listener> {
    const subscription = super.add(call, listener, once);
    const own = this.#byListener.get(listener) ?? { subscriptions: [], first: 0, count: 0 };
    own.subscriptions.push(subscription);
    own.count++;
    this.#byListener.set(listener, own);
    return subscription;
  }

  override remove(subscription: Subscription<Listener> | undefined): void {
    const listener = subscription?.listener;
    if (!listener) return;
    super.remove(subscription);
    const own = this.#byListener.get(listener) as Registrations;
    if (!--own.count) {
      this.#byListener.delete(listener);
    } else if (own.count * 2 <= own.subscriptions.length) {
      own.subscriptions = own.subscriptions.filter((each) => each.listener);
      own.first = 0;
    }
  }

  removeEarliest(listener: Listener): void {
    const own = this.#byListener.get(listener);
    while (own && !own.subscriptions[own.first].listener) own.first++;
    this.remove(own?.subscriptions[own.first]);
  }

  deliver(event: unknown): void {
    const { entries } = this;
    for (let index = 0, end = entries.length; index < end; index++) {
      const { listener, once } = entries[index];
      if (once) this.remove(entries[index]);
      listener?.(event as never);
    }
  }
}

/**
 * Named events, typed by a map from name to payload: `EventEmitter<{ hit: Hit }>`. Listeners run in order of
 * registration. During a dispatch, a removed listener is skipped at once and an added one waits for the next.
 */
export class EventEmitter<Events extends object = Record<string, unknown>> {
  readonly #channels = new Map<keyof Events, Channel>();

  /** Registers a listener, again if it is already there. Returns a function that removes this one registration. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    return this.#register('EventEmitter.on', type, listener, false);
  }

  /** Like {@link EventEmitter.on}, for the next event only. */
  once<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    return this.#register('EventEmitter.once', type, listener, true);
  }

  /** Removes the earliest live registration of `listener`, if there is one. */
  off<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void {
    this.#channels.get(type)?.removeEarliest(listener);
    this.#dropIfUnused(type);
  }

  /**
   * Calls the listeners of `type`. From inside one of them, the event waits until the running dispatch ends; other
   * types nest. A listener's throw propagates, and discards the events that were waiting.
   */
  emit<Type extends keyof Events>(type: Type, event: Events[Type]): void;
  /** Emits an event that carries nothing. */
  emit(type: { [Type in keyof Events]: undefined extends Events[Type] ? Type : never }[keyof Events]): void;
  emit(type: keyof Events, event?: unknown): void {
    const channel = this.#channels.get(type);
    if (!channel) return;
    if (channel.emitting) {
      channel.backlog ??= [];
      channel.backlog.push(event);
      return;
    }
    channel.emitting = true;
    try {
      channel.deliver(event);
      if (channel.backlog) for (const waiting of channel.backlog) channel.deliver(waiting);
    } finally {
      channel.emitting = false;
      channel.backlog = null;
      if (!channel.count) this.#dropIfUnused(type);
    }
  }

  /** The number of registrations for `type`. */
  listenerCount(type: keyof Events): number {
    return this.#channels.get(type)?.count ?? 0;
  }

  /** The number of registrations for all types. */
  totalListenerCount(): number {
    let total = 0;
    for (const { count } of this.#channels.values()) total += count;
    return total;
  }

  /** Removes the listeners of `type`, or of every type. */
  removeAllListeners(type?: keyof Events): void {
    for (const each of type === undefined ? this.#channels.keys() : [type]) {
      this.#channels.get(each)?.clear();
      this.#dropIfUnused(each);
    }
  }

  #register(call: string, type: keyof Events, listener: Listener, once: boolean): () => void {
    const channel = this.#channels.get(type) ?? new Channel();
    const subscription = channel.add(call, listener, once);
    this.#channels.set(type, channel);
    return () => {
      channel.remove(subscription);
      this.#dropIfUnused(type);
    };
  }

  // Types made up at run time, one per entity for example, must not pile up.
  #dropIfUnused(type: keyof Events): void {
    const channel = this.#channels.get(type);
    if (!channel?.count && !channel?.emitting) this.#channels.delete(type);
  }
}
