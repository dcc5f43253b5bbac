import { log, Signal, type TickworkError } from '@tickwork/core';

/** What a renderer had to leave out. It outlives devices, so that a recovery reports nothing a second time. */
export class Faults {
  readonly onError: Signal<[error: TickworkError]> = new Signal();
  /** How many were found only after their object was used, which may have voided those frames. */
  lateCount = 0;

  readonly #reported = new Set<string>();
  readonly #redraw: () => void;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  report(error: TickworkError): void {
    if (this.#reported.has(error.message)) return;
    this.#reported.add(error.message);
    log.error(error.message, error);
    // A listener may edit the scene or dispose the renderer, which must not happen in mid-frame.
    queueMicrotask(() => this.onError.dispatch(error));
  }

  /** Call once the failed object is out of use. */
  reportLate(error: TickworkError): void {
    this.lateCount++;
    this.report(error);
    this.#redraw();
  }
}
