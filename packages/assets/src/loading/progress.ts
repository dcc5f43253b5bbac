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
  readonly #transfers: ReadonlySet<Transfer>;
  readonly #listener: (progress: LoadProgress) => void;
  #loaded = 0;
  #fraction = 0;

  constructor(transfers: ReadonlySet<Transfer>, listener: (progress: LoadProgress) => void) {
    this.#transfers = transfers;
    this.#listener = listener;
  }

  update(changed: Transfer): void {
    let loaded = 0;
    let total = 0;
    let remaining = FINISHING_BYTES + changed.following;
    for (const transfer of this.#transfers) {
      loaded += transfer.loaded;
      total += transfer.total;
      remaining += Number.isNaN(transfer.total)
        ? Math.max(transfer.loaded, GUESSED_FILE_BYTES)
        : transfer.total - transfer.loaded;
    }
    // New bytes take their share of what is left of the bar, so finding more files slows it and never turns it back.
    const gained = loaded - this.#loaded;
    this.#fraction += ((1 - this.#fraction) * gained) / (gained + remaining);
    this.#loaded = loaded;
    this.#send(total);
  }

  finish(): void {
    this.#fraction = 1;
    this.#send(this.#loaded);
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
