// The counted objects that were made while any finder was watching and are still alive.
import type { IDisposable } from '@tickwork/lifetime';
import type { LifetimeObserver } from '@tickwork/lifetime/internal';
import { Trace } from './trace.js';

/** A count whose holder is known. */
export interface NamedCount {
  readonly holder: object;
  readonly trace: Trace;
  /** The serial of the next object to be made at the time. */
  readonly serial: number;
}

export interface Entry {
  readonly object: IDisposable;
  /** Rises with each object. */
  readonly serial: number;
  readonly trace: Trace;
  /** Not a Disposable, and so known only from its first count. */
  readonly isForeign: boolean;
  readonly namedCounts: Map<object, NamedCount[]>;
  /** Where the latest counts without a holder were taken. Which of them were given back, nobody can tell. */
  readonly unnamedTraces: Trace[];
}

/** A material may be retained by 100,000 meshes. */
const MOST_UNNAMED_TRACES = 8;

export class Ledger implements LifetimeObserver {
  /** In order of making. */
  readonly entries = new Map<object, Entry>();
  nextSerial = 0;

  readonly #foreignObjects = new WeakMap<object, IDisposable>();

  made(object: IDisposable): void {
    this.#enter(object, new Trace(), false);
  }

  standsIn(counter: IDisposable, object: IDisposable): void {
    this.entries.delete(counter);
    this.#foreignObjects.set(counter, object);
    this.#enter(object, new Trace(), true);
  }

  retained(object: IDisposable, holder: object | undefined): void {
    const entry = this.entries.get(object);
    if (!entry) return;
    // `objects.map(retain)` passes an index.
    if (typeof holder === 'object' && holder !== null) {
      const count = { holder, trace: new Trace(), serial: this.nextSerial };
      const counts = entry.namedCounts.get(holder) ?? [];
      counts.push(count);
      entry.namedCounts.set(holder, counts);
    } else if (entry.unnamedTraces.push(new Trace()) > MOST_UNNAMED_TRACES) {
      entry.unnamedTraces.shift();
    }
  }

  released(object: IDisposable, holder: object | undefined): void {
    const namedCounts = this.entries.get(object)?.namedCounts;
    const counts = holder && namedCounts?.get(holder);
    if (!counts) return;
    counts.pop();
    if (counts.length === 0) namedCounts?.delete(holder);
  }

  disposed(counter: IDisposable): void {
    this.entries.delete(this.#foreignObjects.get(counter) ?? counter);
  }

  #enter(object: IDisposable, trace: Trace, isForeign: boolean): void {
    const serial = this.nextSerial++;
    this.entries.set(object, { object, serial, trace, isForeign, namedCounts: new Map(), unnamedTraces: [] });
  }
}
