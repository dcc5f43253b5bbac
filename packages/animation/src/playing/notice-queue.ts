import { log } from '@tickwork/core';
import type { ClipEvent } from '../clips/animation-clip.js';
import type { Playback } from './playback.js';

/** What a playback has met. */
export type Notice = ClipEvent | 'loop' | 'finished';

/** Keeps what playbacks meet while they advance until the pose is written, so listeners see it and may change anything. */
export class NoticeQueue {
  // The arrays never shrink, which would allocate.
  readonly #playbacks: (Playback | null)[] = [];
  readonly #notices: Notice[] = [];
  /** Equal for notices that no time lies between, such as an end and the start after it. */
  readonly #instants: number[] = [];
  #instant = 0;
  #count = 0;
  #next = 0;
  /** Whose notice is being delivered. */
  #current: Playback | null = null;

  add(playback: Playback, notice: Notice): void {
    playback.lastNotice = this.#count;
    this.#playbacks[this.#count] = playback;
    this.#instants[this.#count] = this.#instant;
    this.#notices[this.#count++] = notice;
  }

  /** What is added from now on was met later than all that is there. */
  passTime(): void {
    this.#instant++;
  }

  /** Follows a seek. If a playback's own listener made it, shorter frames would never have reached what came later. */
  dropLater(playback: Playback): void {
    if (playback !== this.#current) return;
    const instant = this.#instants[this.#next - 1];
    for (let index = this.#next; index <= playback.lastNotice; index++) {
      if (this.#playbacks[index] === playback && this.#instants[index] > instant) this.#playbacks[index] = null;
    }
  }

  /** Delivers every notice whatever throws, and then throws the first failure. */
  drain(deliver: (playback: Playback, notice: Notice) => void): void {
    let failure: { error: unknown } | null = null;
    while (this.#next < this.#count) {
      const index = this.#next++;
      const playback = this.#playbacks[index];
      const notice = this.#notices[index];
      // An event's data must not outlive its clip here.
      this.#notices[index] = 'loop';
      if (playback === null) continue;
      this.#current = playback;
      this.#playbacks[index] = null;
      try {
        deliver(playback, notice);
      } catch (error) {
        if (failure === null) failure = { error };
        else log.error('An animation listener threw.', error);
      }
    }
    this.#next = this.#count = this.#instant = 0;
    this.#current = null;
    if (failure !== null) throw failure.error;
  }
}
