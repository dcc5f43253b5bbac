import { type Step, TIME_TOLERANCE } from './step.js';

/** A number that moves to a goal at a steady rate. */
export class Ramp {
  value = 1;
  goal = 1;
  secondsLeft = 0;

  moveTo(goal: number, seconds: number): void {
    this.goal = goal;
    this.secondsLeft = seconds;
    if (seconds === 0) this.value = goal;
  }

  /** It moves on whichever way time runs. */
  advance(step: Step): void {
    if (this.secondsLeft === 0) return;
    const seconds = Math.abs(step.seconds);
    if (seconds >= this.secondsLeft - TIME_TOLERANCE) {
      this.value = this.goal;
      this.secondsLeft = 0;
    } else {
      this.value += (this.goal - this.value) * (seconds / this.secondsLeft);
      this.secondsLeft -= seconds;
    }
  }

  save(): number[] {
    return [this.value, this.goal, this.secondsLeft];
  }

  /** Takes its numbers off the front of a list. */
  load(numbers: number[]): void {
    [this.value, this.goal, this.secondsLeft] = numbers.splice(0, 3);
  }

  copyFrom(other: Ramp): void {
    this.value = other.value;
    this.goal = other.goal;
    this.secondsLeft = other.secondsLeft;
  }
}
