import { requireAtLeast, requireInteger, requirePositive } from '../arguments.js';
import { TickworkError } from '../errors.js';
import { Signal } from '../events/signal.js';
import { runningNow } from './running.js';
import type { TimeState } from './time-state.js';

/** Settings of a {@link Scheduler}, fixed for its life. */
export interface SchedulerOptions {
  /** The length of a fixed step in seconds. Default 1/60. */
  fixedTimeStep?: number;
  /** The most fixed steps in one frame; more are dropped, so a slow frame cannot cause a slower one. Default 5. */
  maximumSubSteps?: number;
}

/** A function that is given the live {@link TimeState}. */
export type TimeCallback = (time: TimeState) => void;

// A step that is short of due by rounding alone runs now. The shortfall stays on the books, so no time is gained.
const ROUNDING_IN_STEPS = 1e-9;

/** Turns elapsed time into fixed steps and one update per frame. It reads no clock: the caller passes time in. */
export class Scheduler {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The length of a fixed step in seconds. */
  readonly fixedTimeStep: number;
  /** The most fixed steps that one frame runs. */
  readonly maximumSubSteps: number;
  /** The current frame's clocks: one record, rewritten in place. */
  readonly time: TimeState;
  /** While true, frames run as with a time scale of 0. A change applies from the next frame. */
  paused = false;
  /** While true, frames drop their fixed steps, from the very next one: for a simulation that lacks an input or a file. */
  waiting = false;
  /** Sent before each fixed step, when the step's number has advanced. */
  readonly onStepStart: Signal<[time: TimeState]> = new Signal();
  /** Sent after each fixed step that did not throw. */
  readonly onStepEnd: Signal<[time: TimeState]> = new Signal();

  /** Called first in each frame, when the frame's clocks have advanced and no fixed step has run. */
  onPreFrame: TimeCallback | null = null;
  /** Called for each fixed step. */
  onFixedStep: TimeCallback | null = null;
  /** Called once a frame, after the fixed steps. */
  onUpdate: TimeCallback | null = null;
  /** Called last in each frame. */
  onRender: TimeCallback | null = null;

  #timeScale = 1;
  #stepFraction = 0;
  #stepping = false;
  #inStep = false;
  #resimulating = false;

  constructor({ fixedTimeStep = 1 / 60, maximumSubSteps = 5 }: SchedulerOptions = {}) {
    requireInteger('new Scheduler', 'maximumSubSteps', maximumSubSteps, 1);
    this.fixedTimeStep = requirePositive('new Scheduler', 'fixedTimeStep', fixedTimeStep);
    this.maximumSubSteps = maximumSubSteps;
    this.time = {
      frame: 0,
      realTime: 0,
      unscaledDeltaTime: 0,
      renderTime: 0,
      deltaTime: 0,
      fixedDeltaTime: fixedTimeStep,
      simulationTime: 0,
      simulationStep: 0,
      fixedSteps: 0,
      droppedTime: 0,
      interpolationAlpha: 0,
      timeScale: 1,
      paused: false,
    };
  }

  /** How fast scaled time runs: 0.5 is slow motion. A change applies from the next frame. */
  get timeScale(): number {
    return this.#timeScale;
  }

  set timeScale(timeScale: number) {
    this.#timeScale = requireAtLeast('Scheduler.timeScale', 'timeScale', timeScale, 0);
  }

  /** Whether a fixed step is half done. */
  get inStep(): boolean {
    return this.#inStep;
  }

  /** Whether {@link resimulate} is running. */
  get resimulating(): boolean {
    return this.#resimulating;
  }

  /** Sets the number of fixed steps so far, and with it `simulationTime`. */
  setStep(step: number): void {
    this.#requireBetweenSteps('Scheduler.setStep', 'step', step);
    this.time.simulationStep = step;
    this.time.simulationTime = step * this.fixedTimeStep;
  }

  /** Runs fixed steps now, also while paused or from `update`. No other phase runs, and the frame's clocks stand still. */
  runSteps(count: number): void {
    this.#requireBetweenSteps('Scheduler.runSteps', 'count', count);
    const stepping = this.#stepping;
    this.#stepping = true;
    try {
      for (let done = 0; done < count; done++) this.#runStep();
    } finally {
      this.#stepping = stepping;
    }
  }

  /** Calls `work`, which goes back in time or runs steps again. Meanwhile sounds, effects and live input hold back. */
  resimulate(work: () => void): void {
    const own = this.#resimulating;
    const any = runningNow.resimulating;
    this.#resimulating = runningNow.resimulating = true;
    try {
      work();
    } finally {
      this.#resimulating = own;
      runningNow.resimulating = any;
    }
  }

  /** Runs one frame, `elapsed` seconds after the last. If a callback throws, fixed steps still due count as dropped. */
  step(elapsed: number): void {
    requireAtLeast('Scheduler.step', 'elapsed', elapsed, 0);
    if (this.#stepping) {
      throw new TickworkError('REENTRANT_FRAME', 'Scheduler.step: a frame is running. Call it after that frame.');
    }
    const { time, fixedTimeStep } = this;
    time.frame++;
    time.paused = this.paused;
    time.timeScale = this.#timeScale;
    time.unscaledDeltaTime = elapsed;
    time.realTime += elapsed;
    time.deltaTime = time.paused ? 0 : elapsed * time.timeScale;
    time.renderTime += time.deltaTime;
    time.fixedSteps = 0;

    // The cap keeps a huge `elapsed` from overflowing into a fraction of NaN.
    const stepsOwed = Math.min(this.#stepFraction + time.deltaTime / fixedTimeStep, 2 ** 53);
    const stepsDue = Math.max(0, Math.floor(stepsOwed + ROUNDING_IN_STEPS));
    const stepsToRun = Math.min(stepsDue, this.maximumSubSteps);
    this.#stepFraction = stepsOwed - stepsDue;
    time.interpolationAlpha = Math.max(0, this.#stepFraction);
    time.droppedTime += (stepsDue - stepsToRun) * fixedTimeStep;

    const { frame } = runningNow;
    this.#stepping = runningNow.frame = true;
    try {
      this.onPreFrame?.(time);
      while (time.fixedSteps < stepsToRun && !this.waiting) {
        time.fixedSteps++;
        this.#runStep();
      }
      this.onUpdate?.(time);
      this.onRender?.(time);
    } finally {
      this.#stepping = false;
      runningNow.frame = frame;
      time.droppedTime += (stepsToRun - time.fixedSteps) * fixedTimeStep;
    }
  }

  #runStep(): void {
    const { time } = this;
    const { fixedStep } = runningNow;
    time.simulationTime = ++time.simulationStep * this.fixedTimeStep;
    runningNow.fixedStep = time;
    this.#inStep = true;
    try {
      this.onStepStart.dispatch(time);
      this.onFixedStep?.(time);
    } finally {
      runningNow.fixedStep = fixedStep;
      this.#inStep = false;
    }
    this.onStepEnd.dispatch(time);
  }

  #requireBetweenSteps(call: string, name: string, value: number): void {
    requireInteger(call, name, value, 0);
    if (this.#inStep) throw new TickworkError('REENTRANT_STEP', `${call}: a step is running. Call it after that step.`);
  }
}
