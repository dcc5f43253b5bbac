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
  #count = 0;
  #next = 0;

  add(playback: Playback, notice: Notice): void {
    this.#playbacks[this.#count] = playback;
    this.#notices[this.#count++] = notice;
  }

  /** Delivers every notice whatever throws, and then throws the first failure. */
  drain(deliver: (playback: Playback, notice: Notice) => void): void {
    let failure: { error: unknown } | null = null;
    while (this.#next < this.#count) {
      const index = this.#next++;
      const playback = this.#playbacks[index] as Playback;
      this.#playbacks[index] = null;
      try {
        deliver(playback, this.#notices[index]);
      } catch (error) {
        if (failure === null) failure = { error };
        else log.error('An animation listener threw.', error);
      }
    }
    this.#next = this.#count = 0;
    if (failure !== null) throw failure.error;
  }
}
