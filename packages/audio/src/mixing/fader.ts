/** The shortest change of level that makes no click, in seconds. */
export const DECLICK_TIME = 0.008;

/**
 * A level that moves in straight lines on the audio clock. It keeps the line itself, because an `AudioParam` cannot say
 * in every browser where a cancelled ramp had got to.
 */
export class Fader {
  #from: number;
  #to: number;
  #startTime = 0;
  #endTime = 0;
  #gain: GainNode | null = null;

  constructor(level: number) {
    this.#from = this.#to = level;
  }

  /** Drives `gain` from now on, starting at `level` and reaching the present target after `duration`. */
  attach(gain: GainNode, startTime: number, level: number, duration: number): void {
    this.#gain = gain;
    gain.gain.value = duration > 0 ? level : this.#to;
    this.#schedule(gain, level, startTime, duration);
  }

  detach(): void {
    this.#gain = null;
  }

  /** How long the fade has left to run. */
  timeLeft(now: number): number {
    return Math.max(0, this.#endTime - now);
  }

  levelAt(time: number): number {
    if (time >= this.#endTime) return this.#to;
    const progress = Math.max(0, time - this.#startTime) / (this.#endTime - this.#startTime || 1);
    return this.#from + (this.#to - this.#from) * progress;
  }

  fadeTo(level: number, duration: number): void {
    const gain = this.#gain;
    const now = gain?.context.currentTime ?? 0;
    const from = this.levelAt(now);
    this.#to = level;
    if (gain === null) {
      this.#from = level;
      this.#startTime = this.#endTime = 0;
      return;
    }
    gain.gain.cancelScheduledValues(now);
    // Before the clock has run nothing was heard, so nothing can click.
    this.#schedule(gain, from, now, now > 0 ? Math.max(duration, DECLICK_TIME) : duration);
  }

  #schedule({ gain }: GainNode, from: number, startTime: number, duration: number): void {
    this.#from = duration > 0 ? from : this.#to;
    this.#startTime = startTime;
    this.#endTime = startTime + duration;
    gain.setValueAtTime(this.#from, startTime);
    if (duration > 0) gain.linearRampToValueAtTime(this.#to, this.#endTime);
  }
}
