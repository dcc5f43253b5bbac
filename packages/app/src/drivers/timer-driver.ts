import { requirePositive } from '@tickwork/core';
import type { Driver } from './driver.js';

/** A timer that is set for longer fires at once. */
const LONGEST_DELAY_MILLISECONDS = 2 ** 31 - 1;

/**
 * Steps `hz` times a second on timers, for servers. Deadlines count from the start, so it does not drift, and time is
 * passed in whole ticks, so with `fixedTimeStep: 1 / hz` jitter never makes a tick run no fixed step. Ticks that were
 * missed arrive as one longer frame. While attached it keeps a Node process alive.
 */
export function timerDriver(hz: number): Driver {
  requirePositive('timerDriver', 'hz', hz);
  return {
    attach(step: (elapsed: number) => void): () => void {
      const startMilliseconds = performance.now();
      let ticks = 0;
      let timer: ReturnType<typeof setTimeout>;

      const scheduleNextTick = (): void => {
        const delay = startMilliseconds + ((ticks + 1) * 1000) / hz - performance.now();
        timer = setTimeout(onTimer, Math.min(Math.max(1, Math.ceil(delay)), LONGEST_DELAY_MILLISECONDS));
      };
      const onTimer = (): void => {
        const ticksDue = Math.floor(((performance.now() - startMilliseconds) * hz) / 1000) - ticks;
        ticks += ticksDue;
        // Set first, so that a detach from inside the frame has something to cancel.
        scheduleNextTick();
        // Timers may fire a little early.
        if (ticksDue > 0) step(ticksDue / hz);
      };

      scheduleNextTick();
      return () => clearTimeout(timer);
    },
  };
}
