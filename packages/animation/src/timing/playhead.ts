import { type Step, TIME_TOLERANCE } from './step.js';

/** Is told of the way that a playhead takes, stretch by stretch. */
export interface PlayheadObserver {
  /** It has run from `sweepStart` to `time` without turning or jumping. */
  noteSweep(playhead: Playhead): void;
  /** It has wrapped round or turned. */
  noteLoop(): void;
}

/** Passes beyond this many in one step are skipped unseen, so that a tiny duration cannot stall a frame. It is even. */
const MOST_PASSES_A_STEP = 1000;
const SHORTEST_DURATION = 1e-6;

/** A time that runs to and fro between 0 and a duration. */
export class Playhead {
  time = 0;
  duration = 0;
  /** Whether it turns at an end, instead of jumping to the other. */
  bounces = false;
  /** The number of ends still to reach. */
  passesLeft = Infinity;
  /** -1 while it is on the way back from a bounce. */
  direction = 1;
  isFinished = false;
  /** Which way it last moved. */
  isForward = true;
  sweepStart = 0;
  /** Whether it was put at `sweepStart` instead of running there, so that what lies there has not been met yet. */
  sweepIncludesStart = true;

  seek(time: number): void {
    this.time = time;
    this.sweepIncludesStart = true;
    this.#resume();
  }

  /** A negative step runs it backwards, also away from the end at which it finished. */
  advance(step: Step, observer: PlayheadObserver | null): void {
    if (step.seconds === 0) return;
    let isForward = step.seconds * this.direction > 0;
    if (this.isFinished && isForward === this.isForward) return;
    this.#resume();

    const { duration } = this;
    const isInstant = duration < SHORTEST_DURATION;
    let remaining = Math.min(Math.abs(step.seconds), Number.MAX_VALUE);
    if (!isInstant && remaining > duration * (MOST_PASSES_A_STEP + 2)) {
      const kept = (remaining % (2 * duration)) + duration * MOST_PASSES_A_STEP;
      const skipped = Math.round((remaining - kept) / duration);
      if (this.passesLeft !== Infinity)
        this.passesLeft = Math.max(this.passesLeft - skipped, 2 - (this.passesLeft % 2));
      remaining = kept;
    }
    for (;;) {
      const room = isForward ? duration - this.time : this.time;
      const reachesEnd = isInstant || remaining >= room - TIME_TOLERANCE;
      this.isForward = isForward;
      this.sweepStart = this.time;
      if (reachesEnd) this.time = isForward ? duration : 0;
      else this.time += isForward ? remaining : -remaining;
      observer?.noteSweep(this);
      this.sweepIncludesStart = false;
      if (!reachesEnd || (isInstant && this.passesLeft === Infinity)) return;
      this.isFinished = isInstant || --this.passesLeft <= 0;
      if (this.isFinished) return;

      remaining = Math.max(0, remaining - room);
      if (this.bounces) {
        this.direction = -this.direction;
        isForward = !isForward;
      } else {
        this.time = isForward ? 0 : duration;
        this.sweepIncludesStart = true;
      }
      observer?.noteLoop();
    }
  }

  save(): number[] {
    const { time, passesLeft, direction, bounces, isFinished, isForward, sweepIncludesStart } = this;
    return [time, passesLeft, direction, ...[bounces, isFinished, isForward, sweepIncludesStart].map(Number)];
  }

  /** Takes its numbers off the front of a list. A clip may have become shorter since a file was saved. */
  load(numbers: number[]): void {
    [this.time, this.passesLeft, this.direction] = numbers.splice(0, 3);
    [this.bounces, this.isFinished, this.isForward, this.sweepIncludesStart] = numbers.splice(0, 4).map(Boolean);
    this.time = Math.min(this.time, this.duration);
  }

  #resume(): void {
    if (!this.isFinished) return;
    this.isFinished = false;
    this.passesLeft = 1;
  }
}

/** Checks a number of passes. */
export function requireRepetitions(call: string, repetitions: number): number {
  if (repetitions === Infinity || (Number.isInteger(repetitions) && repetitions >= 1)) return repetitions;
  throw new RangeError(`${call}: repetitions is ${repetitions}. Pass a whole number of at least 1, or Infinity.`);
}
