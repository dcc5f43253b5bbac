import { TickworkError } from '@tickwork/core';
import { flushPendingDisposals, referenceCount } from '@tickwork/lifetime';
import { setLifetimeObserver } from '@tickwork/lifetime/internal';
import { createReport, type LeakReport } from './leak-report.js';
import { type Entry, Ledger } from './ledger.js';

/** Shared by the finders that are watching, and dropped with the last. */
let sharedLedger: Ledger | null = null;
let finders = 0;

/**
 * Says which counted objects were made since a mark and are still alive, how large they are, who holds them and where
 * they were made. Making one sets the mark. It takes a stack trace for each new object and keeps it from the garbage
 * collector, so dispose it when done. In a production build it is left out, and making one throws `DEVELOPMENT_ONLY`.
 */
export class LeakFinder {
  #ledger: Ledger | null = null;
  #mark = 0;

  constructor() {
    if (__DEV__) {
      sharedLedger ??= new Ledger();
      finders++;
      setLifetimeObserver(sharedLedger);
      this.#ledger = sharedLedger;
      this.mark();
    } else {
      throw new TickworkError(
        'DEVELOPMENT_ONLY',
        'new LeakFinder: this is a production build, which traces nothing. Make it only where DEV is true.',
      );
    }
  }

  /** How many objects are alive since the mark, those that wait for the next flush included. */
  get count(): number {
    return this.#listEntries('count').length;
  }

  /** Moves the mark to now. */
  mark(): void {
    this.#mark = this.#requireLedger('mark').nextSerial;
  }

  /** Frees what is due, as the next frame would, and lists the rest. Call it between frames. */
  report(): LeakReport {
    flushPendingDisposals();
    const entries = this.#listEntries('report');
    return __DEV__ ? createReport(entries) : (null as never);
  }

  /** For tests: throws `LEAKED`, with the report as its message, unless all that was made since the mark is freed. */
  assertNoLeaks(): void {
    const report = this.report();
    if (report.alive.length > 0) throw new TickworkError('LEAKED', String(report));
  }

  /** Stops watching. Repeatable. */
  dispose(): void {
    if (this.#ledger === null) return;
    this.#ledger = null;
    if (--finders > 0) return;
    sharedLedger = null;
    setLifetimeObserver(null);
  }

  /** Lets `using` dispose the finder. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  #listEntries(call: string): Entry[] {
    // An object of another class may only have been looked at, or may have been disposed behind its counter's back.
    const isAlive = ({ object, isForeign }: Entry): boolean =>
      !isForeign || (referenceCount(object) > 0 && (object as { disposed?: unknown }).disposed !== true);
    return [...this.#requireLedger(call).entries.values()].filter(
      (entry) => entry.serial >= this.#mark && isAlive(entry),
    );
  }

  #requireLedger(call: string): Ledger {
    if (this.#ledger) return this.#ledger;
    throw new TickworkError('DISPOSED', `LeakFinder.${call}: the finder is disposed. Make a new one.`);
  }
}
