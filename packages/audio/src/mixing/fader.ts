/** The shortest change of level that makes no click, in seconds. */
export const DECLICK_TIME = 0.008;

/**
 * A level that moves in straight lines on the audio clock. It keeps the line itself, because an `AudioParam` cannot say
 * in every browser where a cancelled ramp had got to. The line may jump; what is heard joins it within `DECLICK_TIME`.
 */
export class Fader {
  #from: number;
  #to: number;
  /** Without a gain node the line stands still, at a time of 0. */
  #startTime = 0;
  #endTime = 0;
  /** What is heard at `#startTime`, and when that has joined the line. */
  #heardFrom = 0;
  #joinTime = 0;
  #gain: GainNode | null = null;

  constructor(level: number) {
    this.#from = this.#to = level;
  }

  /** Drives `gain` from `startTime` on, with what is left of a fade. A sound that is under way `rises` from silence. */
  attach(gain: GainNode, startTime: number, rises: boolean): void {
    this.#gain = gain;
    this.#startTime = startTime;
    this.#endTime += startTime;
    const heard = rises ? 0 : this.#from;
    gain.gain.value = heard;
    this.#schedule(gain, heard);
  }

  /** Leaves the gain node as it is, and keeps what is left of a fade at `time` for the next one. */
  detach(time: number): void {
    if (this.#gain === null) return;
    this.#from = this.#levelAt(time);
    this.#endTime = this.timeLeft(time);
    this.#startTime = 0;
    this.#gain = null;
  }

  /** Like {@link detach}, but takes the gain node to silence. */
  silence(time: number): void {
    if (this.#gain === null) return;
    const { gain, context } = this.#gain;
    const now = context.currentTime;
    gain.cancelScheduledValues(now);
    gain.setValueAtTime(now > 0 ? this.#heardAt(now) : 0, now);
    gain.linearRampToValueAtTime(0, now + DECLICK_TIME);
    this.detach(time);
  }

  /** How long the fade has left to run. */
  timeLeft(now: number): number {
    return Math.max(0, this.#endTime - now);
  }

  fadeTo(level: number, duration: number): void {
    const gain = this.#gain;
    const now = gain?.context.currentTime ?? 0;
    const heard = this.#heardAt(now);
    this.#from = duration > 0 ? this.#levelAt(now) : level;
    this.#to = level;
    this.#startTime = now;
    this.#endTime = now + duration;
    if (gain === null) return;
    gain.gain.cancelScheduledValues(now);
    // Before the clock has run nothing was heard, so nothing can click.
    this.#schedule(gain, now > 0 ? heard : this.#from);
  }

  #levelAt(time: number): number {
    return interpolate(time, this.#startTime, this.#from, this.#endTime, this.#to);
  }

  #heardAt(time: number): number {
    if (time >= this.#joinTime) return this.#levelAt(time);
    return interpolate(time, this.#startTime, this.#heardFrom, this.#joinTime, this.#levelAt(this.#joinTime));
  }

  #schedule({ gain }: GainNode, heard: number): void {
    this.#heardFrom = heard;
    this.#joinTime = this.#startTime;
    gain.setValueAtTime(heard, this.#startTime);
    if (heard === this.#from && heard === this.#to) return;
    this.#joinTime += DECLICK_TIME;
    gain.linearRampToValueAtTime(this.#levelAt(this.#joinTime), this.#joinTime);
    if (this.#endTime > this.#joinTime) gain.linearRampToValueAtTime(this.#to, this.#endTime);
  }
}

function interpolate(time: number, startTime: number, from: number, endTime: number, to: number): number {
  if (time >= endTime) return to;
  return time <= startTime ? from : from + ((to - from) * (time - startTime)) / (endTime - startTime);
}
