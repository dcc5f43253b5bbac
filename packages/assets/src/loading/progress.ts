import { log } from '@tickwork/core';

/** How far a load has come, over a file and all that it refers to. */
export interface LoadProgress {
  /** The bytes that have arrived, after decompression. */
  readonly loaded: number;
  /** The bytes of the files known so far, or NaN while the size of one is unknown. It is never below `loaded`. */
  readonly total: number;
  /** For a progress bar: an estimate that never falls, and is 1 only when the load is complete. */
  readonly fraction: number;
}

/** One file on its way. */
export interface Transfer {
  loaded: number;
  /** NaN while unknown. */
  total: number;
  /** A guess at the bytes of the files that this one will turn out to refer to. */
  following: number;
}

const GUESSED_FILE_BYTES = 500_000;
/** Stands for decoding, so that the bar is not full while work remains. */
const FINISHING_BYTES = 4096;

/** Turns the transfers of one load into calls of its `onProgress`. */
export class ProgressReporter {
  /** Each transfer as it was when it was last added to the sums, so that an update costs the same for any number of files. */
  readonly #counted = new Map<Transfer, Pick<Transfer, 'loaded' | 'total'>>();
  readonly #listener: (progress: LoadProgress) => void;
  #loaded = 0;
  #fraction = 0;
  #knownTotal = 0;
  #unknownCount = 0;
  #remaining = 0;

  constructor(listener: (progress: LoadProgress) => void) {
    this.#listener = listener;
  }

  update(changed: Transfer): void {
    const before = this.#counted.get(changed);
    if (before) this.#count(before, -1);
    this.#count(changed, 1);
    this.#counted.set(changed, { ...changed });
    // New bytes take their share of what is left of the bar, so finding more files slows it and never turns it back.
    const gained = changed.loaded - (before?.loaded ?? 0);
    const remaining = FINISHING_BYTES + changed.following + this.#remaining;
    this.#fraction += ((1 - this.#fraction) * gained) / (gained + remaining);
    this.#send(this.#unknownCount > 0 ? Number.NaN : this.#knownTotal);
  }

  finish(): void {
    this.#fraction = 1;
    this.#send(this.#loaded);
  }

  #count({ loaded, total }: Pick<Transfer, 'loaded' | 'total'>, sign: 1 | -1): void {
    const isUnknown = Number.isNaN(total);
    this.#loaded += sign * loaded;
    if (isUnknown) this.#unknownCount += sign;
    else this.#knownTotal += sign * total;
    this.#remaining += sign * (isUnknown ? Math.max(loaded, GUESSED_FILE_BYTES) : total - loaded);
  }

  #send(total: number): void {
    try {
      this.#listener({ loaded: this.#loaded, total, fraction: this.#fraction });
    } catch (error) {
      // The download may be another caller's too.
      log.error('AssetManager: onProgress threw.', error);
    }
  }
}
