import { refuseArgument } from '../arguments.js';

/** One subscription. Its listener is null once it has been removed. */
export interface Subscription<Listener> {
  listener: Listener | null;
  readonly once: boolean;
}

/**
 * Subscriptions in order of adding, safe to change during delivery. The array only ever grows or is replaced, so a
 * dispatch that notes the array and its length sees later removals and no later additions, without copying.
 */
export class ListenerList<Listener> {
  entries: Subscription<Listener>[] = [];
  count = 0;

  add(call: string, listener: Listener, once: boolean): Subscription<Listener> {
    if (typeof listener !== 'function' && __DEV__) refuseArgument(call, 'listener', listener, 'a function');
    const subscription = { listener, once };
    this.entries.push(subscription);
    this.count++;
    return subscription;
  }

  remove(subscription: Subscription<Listener> | undefined): void {
    if (!subscription?.listener) return;
    subscription.listener = null;
    // Sweeping only when half are dead keeps removal constant in time on average.
    if (--this.count * 2 <= this.entries.length) {
      this.entries = this.entries.filter(({ listener }) => listener);
    }
  }

  clear(): void {
    for (const subscription of this.entries) this.remove(subscription);
  }
}
