import type { TimeState } from './time-state.js';

/** What is running at this moment, for code that is called from anywhere, such as a listener. */
export interface Running {
  /** Whether a scheduler is in a frame. */
  frame: boolean;
  /** The clocks of the fixed step that is running, or null. */
  fixedStep: TimeState | null;
  /** Whether a scheduler is resimulating. Whatever is heard, felt or only for show should then hold back. */
  resimulating: boolean;
}

/** Schedulers keep this up to date. */
export const runningNow: Running = { frame: false, fixedStep: null, resimulating: false };

/** What is running at this moment. Physics tells by it whether a platform was moved for a step or for a frame. */
export const running: Readonly<Running> = runningNow;
