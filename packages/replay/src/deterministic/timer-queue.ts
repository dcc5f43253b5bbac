import { Heap } from '@tickwork/core';

/** Snapshots and checksums hold these fields, in this order. */
export interface Timer {
  id: number;
  dueStep: number;
  /** In steps; 0 for a timer that does not repeat. */
  interval: number;
  action: (data: unknown) => void;
  data: unknown;
}

const compare = (one: Timer, another: Timer): number => one.dueStep - another.dueStep || one.id - another.id;
const doNothing = (): void => {};

/** Timers by due step, and then by when they were set. */
export class TimerQueue {
  readonly #byId: Map<number, Timer>;
  /** Cancelled timers stay in it, emptied, until they are due or make up half of it. */
  #heap: Heap<Timer>;
  #sorted: Timer[] | null = null;

  constructor(timers: Timer[] = []) {
    this.#byId = new Map(timers.map((timer) => [timer.id, timer]));
    this.#heap = new Heap(compare, [...this.sorted]);
  }

  get sorted(): Timer[] {
    this.#sorted ??= [...this.#byId.values()].sort(compare);
    return this.#sorted;
  }

  add(timer: Timer): void {
    this.#byId.set(timer.id, timer);
    this.#heap.push(timer);
    this.#sorted = null;
  }

  cancel(id: number): boolean {
    const timer = this.#byId.get(id);
    if (!timer) return false;
    this.#byId.delete(id);
    this.#sorted = null;
    timer.action = doNothing;
    timer.data = undefined;
    if (this.#byId.size * 2 < this.#heap.size) this.#heap = new Heap(compare, [...this.sorted]);
    return true;
  }

  /** The next timer that is due by `step`. One that repeats is set again. */
  takeDue(step: number): Timer | null {
    const heap = this.#heap;
    while (heap.size > 0 && (heap.first as Timer).dueStep <= step) {
      const timer = heap.pop() as Timer;
      if (this.#byId.get(timer.id) !== timer) continue;
      this.#sorted = null;
      timer.dueStep = step + timer.interval;
      if (timer.interval > 0) heap.push(timer);
      else this.#byId.delete(timer.id);
      return timer;
    }
    return null;
  }
}
