// Time per system. The clocks sit on the systems' own methods, and only once somebody has asked for the times, so an
// application that nobody profiles runs untouched.
import type { System, SystemRegistry } from '@tickwork/core';
import { kindOf } from './format.js';
import type { FrameStats } from './frame-stats.js';

/** One system's share of a frame. */
export interface SystemTime {
  /** The system's `name`, or else its class. `listeners` is the application's events, and `renderer` its drawing. */
  readonly name: string;
  /** Over all of its phases, less the time in systems that it ran in turn. */
  readonly seconds: number;
}

type Method = (first?: unknown, second?: unknown, third?: unknown) => unknown;

interface Subject {
  readonly time: { name: string; seconds: number };
  readonly methods: readonly string[];
  /** In the frame that is running. */
  milliseconds: number;
  removeClocks: (() => void)[];
}

const PHASES = ['preFrame', 'fixedUpdate', 'update', 'draw'];

const timers = /* @__PURE__ */ new WeakMap<Readonly<FrameStats>, SystemTimer>();

/**
 * The time that each system took in the last completed frame of the application that `stats` belongs to. The first call
 * starts the measuring, so it gives NaN until a frame has run. The records are rewritten in place. Empty for null.
 */
export function readSystemTimes(stats: Readonly<FrameStats> | null): readonly SystemTime[] {
  return (stats && timers.get(stats)?.read()) ?? [];
}

/** Times the systems of one application. */
export class SystemTimer {
  readonly #subjects = new Map<object, Subject>();
  readonly #registries: SystemRegistry[] = [];
  /** Copies of the map's values, which a frame can walk without an iterator. They are made again when next needed. */
  #list: Subject[] = [];
  #times: SystemTime[] = [];
  #isListed = true;
  #isArmed = false;
  /** False in the frame in which the clocks were put on, since they missed its start. */
  #isFrameWhole = false;
  /** All the time that clocks have booked in this frame, by which one finds the share of those inside it. */
  #bookedMilliseconds = 0;

  constructor(stats: FrameStats) {
    timers.set(stats, this);
  }

  /** Times the systems that enter a registry from now on. */
  follow(registry: SystemRegistry): void {
    this.#registries.push(registry);
    registry.onAdd.add(this.addSystem);
    registry.onRemove.add(this.#removeSystem);
  }

  readonly addSystem = (system: System): void => this.add(system, system.name || kindOf(system), PHASES);

  /** Times some methods of any object, unless it is timed already. */
  add(object: object, name: string, methods: readonly string[]): void {
    if (this.#subjects.has(object)) return;
    const subject: Subject = { time: { name, seconds: NaN }, methods, milliseconds: 0, removeClocks: [] };
    this.#subjects.set(object, subject);
    if (!this.#isArmed) return;
    this.#installClocks(object, subject);
    this.#isListed = false;
  }

  read(): readonly SystemTime[] {
    if (!this.#isArmed) {
      this.#isArmed = true;
      for (const [object, subject] of this.#subjects) this.#installClocks(object, subject);
      this.#isListed = false;
    }
    this.#relist();
    return this.#times;
  }

  beginFrame(): void {
    this.#isFrameWhole = this.#isArmed;
    this.#bookedMilliseconds = 0;
    this.#relist();
    for (let index = 0; index < this.#list.length; index++) this.#list[index].milliseconds = 0;
  }

  publish(): void {
    this.#relist();
    if (!this.#isFrameWhole) return;
    for (let index = 0; index < this.#list.length; index++) {
      const subject = this.#list[index];
      subject.time.seconds = subject.milliseconds / 1000;
    }
  }

  /** Leaves every system as it was found. */
  destroy(): void {
    for (const registry of this.#registries.splice(0)) {
      registry.onAdd.remove(this.addSystem);
      registry.onRemove.remove(this.#removeSystem);
    }
    for (const object of this.#subjects.keys()) this.#removeSystem(object);
  }

  readonly #removeSystem = (system: object): void => {
    if (this.#registries.some((registry) => registry.has(system))) return;
    for (const remove of this.#subjects.get(system)?.removeClocks ?? []) remove();
    this.#subjects.delete(system);
    if (this.#isArmed) this.#isListed = false;
  };

  #relist(): void {
    if (this.#isListed) return;
    this.#isListed = true;
    this.#list = [...this.#subjects.values()];
    this.#times = this.#list.map(({ time }) => time);
  }

  #installClocks(object: object, subject: Subject): void {
    const methods = object as Record<string, Method | undefined>;
    for (const name of subject.methods) {
      const method = methods[name];
      if (typeof method !== 'function') continue;
      const ownProperty = Object.getOwnPropertyDescriptor(object, name);
      const timed: Method = (first, second, third) => {
        const start = performance.now() - this.#bookedMilliseconds;
        const result = method.call(object, first, second, third);
        const milliseconds = performance.now() - this.#bookedMilliseconds - start;
        subject.milliseconds += milliseconds;
        this.#bookedMilliseconds += milliseconds;
        return result;
      };
      // A frozen system refuses this, and then reads as 0.
      Reflect.defineProperty(object, name, { value: timed, configurable: true, writable: true });
      subject.removeClocks.push(() => {
        // Whoever has replaced the method since may still be calling this one.
        if (methods[name] !== timed) return;
        if (ownProperty) Object.defineProperty(object, name, ownProperty);
        else delete methods[name];
      });
    }
  }
}
