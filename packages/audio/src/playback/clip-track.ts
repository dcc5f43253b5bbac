import type { SoundOptions } from '../options.js';
import { correlationOf } from './stereo-pan.js';
import type { Track } from './track.js';

/** Plays decoded samples. A Web Audio source starts only once, so each start makes a new one. */
export class ClipTrack implements Track {
  onEnded: Track['onEnded'] = () => {};

  readonly #loop: boolean;
  readonly #loopStart: number;
  readonly #loopEnd: number;
  readonly #duration: number;
  #buffer: AudioBuffer | null;
  #source: AudioBufferSourceNode | null = null;
  #isRunning = false;
  #speed: number;
  /** The clip's second at `#markTime` on the audio clock, which is still to come during a delay. */
  #mark: number;
  #markTime = 0;
  /** When a fade-out ends, on the audio clock. */
  #endTime = Infinity;
  #delay: number;

  constructor(buffer: AudioBuffer | null, options: SoundOptions) {
    this.#buffer = buffer;
    this.#duration = buffer?.duration ?? 0;
    this.#loop = options.loop ?? false;
    this.#loopEnd = Math.min(options.loopEnd ?? Infinity, this.#duration);
    this.#loopStart = options.loopStart !== undefined && options.loopStart < this.#loopEnd ? options.loopStart : 0;
    this.#speed = options.speed ?? 1;
    this.#mark = options.time ?? 0;
    this.#delay = options.delay ?? 0;
  }

  get time(): number {
    const time = this.#mark + Math.max(0, this.#sinceMark) * this.#speed;
    if (!this.#loop || this.#duration === 0) return Math.min(time, this.#duration);
    if (time < this.#loopEnd) return time;
    return this.#loopStart + ((time - this.#loopStart) % (this.#loopEnd - this.#loopStart));
  }

  get delay(): number {
    return Math.max(0, -this.#sinceMark);
  }

  get correlation(): number {
    return this.#buffer === null ? 1 : correlationOf(this.#buffer);
  }

  get #sinceMark(): number {
    return this.#source !== null && this.#isRunning ? this.#now - this.#markTime : -this.#delay;
  }

  get #now(): number {
    return Math.min(this.#source?.context.currentTime ?? 0, this.#endTime);
  }

  suits(): boolean {
    return this.#buffer !== null;
  }

  start(into: AudioNode): void {
    const source = new AudioBufferSourceNode(into.context, {
      buffer: this.#buffer,
      loop: this.#loop,
      loopStart: this.#loopStart,
      loopEnd: this.#loopEnd,
      playbackRate: this.#speed,
    });
    source.onended = () => {
      // The audio clock may not have reached the end yet when this event comes.
      this.#mark = this.#duration;
      this.#delay = 0;
      this.#isRunning = false;
      this.#source = null;
      this.onEnded(false);
    };
    this.#setMark();
    this.#source = source;
    this.#isRunning = true;
    this.#markTime = into.context.currentTime + this.#delay;
    source.connect(into);
    source.start(this.#markTime, this.#mark);
  }

  halt(time: number, onHalted: () => void): void {
    this.#setMark();
    this.#isRunning = false;
    this.#stopSource(time, onHalted);
  }

  endAt(time: number, onHalted: () => void): void {
    this.#endTime = time;
    this.#stopSource(time, onHalted);
  }

  setSpeed(speed: number): void {
    this.#setMark();
    this.#speed = speed;
    if (this.#source !== null) this.#source.playbackRate.value = speed;
  }

  seek(time: number): void {
    this.#mark = time;
    this.#delay = 0;
  }

  retry(): void {}

  free(): void {
    this.#setMark();
    this.#buffer = this.#source = null;
  }

  #stopSource(time: number, onHalted: () => void): void {
    if (this.#source === null) {
      onHalted();
      return;
    }
    this.#source.onended = onHalted;
    this.#source.stop(time);
  }

  #setMark(): void {
    const { time, delay } = this;
    this.#mark = time;
    this.#delay = delay;
    this.#markTime = this.#now + delay;
  }
}
