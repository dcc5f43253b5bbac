import type { Signal } from '@tickwork/core';

/** Weak, so that a scene that is dropped without being disposed can still be collected. */
const signals: WeakRef<Signal<[]>>[] = [];

export function sendBeforeEachDraw(signal: Signal<[]>): Signal<[]> {
  signals.push(new WeakRef(signal));
  return signal;
}

/** Renderers call this before they upload what changed. */
export function announceDraw(): void {
  for (let index = signals.length - 1; index >= 0; index--) {
    const signal = signals[index].deref();
    if (signal) signal.dispatch();
    else signals.splice(index, 1);
  }
}
