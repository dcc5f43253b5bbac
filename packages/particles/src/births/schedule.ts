import type { BirthTable } from './birth-table.js';
import { BirthRun, type FrameSpan } from './frame-span.js';

/** Keeps rounding from moving a birth that is due at the very end of a frame into the next. */
const SLACK = 1e-9;

/** Decides when particles are born. The times do not depend on the frame rate. */
export class Schedule {
  isPlaying = false;
  /** While true, time passes and nothing is born. */
  isMuted = false;
  /** The effect's, or what was set since. */
  rate = 0;

  readonly #table: BirthTable;
  readonly #run = new BirthRun();
  /** When the present loop began, and how far births have been made, on the emitter's clock. */
  #loopStart = 0;
  #cursor = 0;
  #until = 0;
  #nextBurst = 0;
  /** The `time` of the present loop's latest burst, which finds the place in a new list. */
  #lastBurstTime = -1;
  /** The parts of a particle that time and distance have earned so far. */
  #owedByTime = 0;
  #owedByDistance = 0;

  constructor(table: BirthTable) {
    this.#table = table;
  }

  /** Whether it will give birth again by itself. */
  get hasMore(): boolean {
    const { settings, bursts, duration, ratePerDistance } = this.#table.effect;
    const burstsLeft = bursts.length - (settings.loop && duration < Infinity ? 0 : this.#nextBurst);
    return this.isPlaying && (this.rate > 0 || ratePerDistance > 0 || burstsLeft > 0);
  }

  /** Whether, once it plays, it goes on until it is stopped. With no births yet, it waits for a rate. */
  get isEndless(): boolean {
    const { settings, bursts, duration, ratePerDistance } = this.#table.effect;
    if (duration < Infinity) return settings.loop;
    return this.rate > 0 || ratePerDistance > 0 || bursts.length === 0;
  }

  /** Takes on the table's effect, after a change. */
  adoptEffect(): void {
    const { settings, bursts } = this.#table.effect;
    this.rate = settings.rate;
    this.#nextBurst = bursts.filter(({ time }) => time <= this.#lastBurstTime).length;
  }

  restart(span: FrameSpan): void {
    this.isPlaying = true;
    this.#loopStart = span.end;
    this.#nextBurst = this.#owedByTime = this.#owedByDistance = 0;
    this.#lastBurstTime = -1;
  }

  /** Makes the births that fall within a span, in order of time. */
  emit(span: FrameSpan): void {
    if (!this.isPlaying) return;
    const { settings, bursts, duration } = this.#table.effect;
    this.#cursor = span.start;
    while (true) {
      const isBurstNext = this.#nextBurst < bursts.length;
      const due = this.#loopStart + (isBurstNext ? bursts[this.#nextBurst].time : duration);
      this.#until = Math.max(this.#cursor, Math.min(due, span.end));
      this.#emitSteadily(span);
      if (due > span.end + SLACK) break;
      if (isBurstNext) {
        this.#lastBurstTime = bursts[this.#nextBurst].time;
        this.#burstAtCursor(bursts[this.#nextBurst++].count, span);
      } else if (settings.loop) {
        this.#loopStart = this.#cursor;
        this.#nextBurst = 0;
        this.#lastBurstTime = -1;
      } else {
        this.isPlaying = false;
        break;
      }
    }
    this.#emitAlongTheWay(span);
  }

  /** Makes births at the end of a span. */
  burst(count: number, span: FrameSpan): void {
    this.#cursor = span.end;
    this.#burstAtCursor(count, span);
  }

  #burstAtCursor(count: number, span: FrameSpan): void {
    const run = this.#run;
    run.count = count;
    run.firstTime = this.#cursor;
    run.interval = 0;
    this.#addRun(span);
  }

  #emitSteadily(span: FrameSpan): void {
    const run = this.#run;
    if (this.rate > 0) {
      run.interval = 1 / this.rate;
      run.firstTime = this.#cursor + (1 - this.#owedByTime) * run.interval;
      this.#owedByTime += (this.#until - this.#cursor) * this.rate;
      run.count = Math.floor(this.#owedByTime + SLACK);
      this.#owedByTime -= run.count;
      this.#addRun(span);
    }
    this.#cursor = this.#until;
  }

  #emitAlongTheWay(span: FrameSpan): void {
    const earned = span.distance * this.#table.effect.ratePerDistance;
    if (!(earned > 0) || span.end === span.start) return;
    const run = this.#run;
    run.interval = (span.end - span.start) / earned;
    run.firstTime = span.start + (1 - this.#owedByDistance) * run.interval;
    // The cursor falls short of the span's end if the duration has run out.
    this.#owedByDistance += earned * ((this.#cursor - span.start) / (span.end - span.start));
    run.count = Math.floor(this.#owedByDistance + SLACK);
    this.#owedByDistance -= run.count;
    this.#addRun(span);
  }

  #addRun(span: FrameSpan): void {
    if (this.#run.count > 0 && !this.isMuted) this.#table.add(this.#run, span);
  }
}
