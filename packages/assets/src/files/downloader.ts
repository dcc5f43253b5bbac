import { AssetError, reasonOf } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';
import type { AssetManagerOptions } from '../options.js';
import type { Reading } from './file-source.js';

export interface Download {
  readonly bytes: Uint8Array;
  readonly response: Response;
}

/** Browsers and operating systems refuse requests when about a thousand are open. */
const MOST_OPEN_FILES = 64;
const STALL_CHECKS = 4;
const LONGEST_TIMER = 2 ** 31 - 1;

/** One manager's traffic: how much runs at once, and whether it still moves. */
export class Downloader {
  readonly #limits: AssetLimits;
  readonly #fetch: AssetManagerOptions['fetch'];
  readonly #waiting: (() => void)[] = [];
  #open = 0;
  #arrivals = 0;

  constructor(limits: AssetLimits, customFetch: AssetManagerOptions['fetch']) {
    this.#limits = limits;
    this.#fetch = customFetch;
  }

  /** Runs `read` when few enough files are open. */
  async inTurn<Result>(signal: AbortSignal, read: () => Promise<Result>): Promise<Result> {
    if (this.#open < MOST_OPEN_FILES) this.#open++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      signal.throwIfAborted();
      return await read();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#open--;
    }
  }

  async download(url: string, reading: Reading): Promise<Download> {
    const controller = new AbortController();
    let timer: ReturnType<typeof setInterval> | undefined;
    try {
      return await new Promise((resolve, reject) => {
        reading.signal.addEventListener('abort', () => reject(reading.signal.reason));
        const { stallSeconds } = this.#limits;
        timer = this.#watchForStall(() =>
          reject(new Error(`it stalled: nothing arrived within limits.stallSeconds, which is ${stallSeconds}`)),
        );
        this.#receive(url, controller.signal, reading).then(resolve, reject);
      });
    } catch (cause) {
      controller.abort();
      if (cause instanceof AssetError) throw cause;
      throw new AssetError('READ_FAILED', url, `the download failed (${reasonOf(cause)}).`, { cause });
    } finally {
      clearInterval(timer);
    }
  }

  /**
   * Any download's bytes count, since a browser keeps requests queued behind others. It counts checks and reads no
   * clock, so that a blocked thread or a sleeping laptop is no stall.
   */
  #watchForStall(onStall: () => void): ReturnType<typeof setInterval> {
    let seen = this.#arrivals;
    let quietChecks = 0;
    const check = (): void => {
      quietChecks = seen === this.#arrivals ? quietChecks + 1 : 0;
      seen = this.#arrivals;
      if (quietChecks >= STALL_CHECKS) onStall();
    };
    return setInterval(check, Math.min((this.#limits.stallSeconds * 1000) / STALL_CHECKS, LONGEST_TIMER));
  }

  async #receive(url: string, signal: AbortSignal, reading: Reading): Promise<Download> {
    const response = await (this.#fetch ?? fetch)(url, { signal });
    this.#arrivals++;
    const { ok, status, statusText, headers } = response;
    if (!ok) {
      const code = status === 404 || status === 410 ? 'FILE_NOT_FOUND' : 'READ_FAILED';
      throw new AssetError(code, url, `the server answered ${`${status} ${statusText}`.trim()}.`);
    }
    const statedLength = Number(headers.get('content-length') ?? Number.NaN);
    requireWithin(this.#limits, 'fileBytes', statedLength, { url });
    const total = (headers.get('content-encoding') ?? 'identity') === 'identity' ? statedLength : Number.NaN;

    const reader = response.body?.getReader();
    const chunks: Uint8Array[] = [];
    let loaded = 0;
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      signal.throwIfAborted();
      this.#arrivals++;
      loaded += part.value.length;
      requireWithin(this.#limits, 'fileBytes', loaded, { url });
      chunks.push(part.value);
      reading.report(loaded, total, chunks.length === 1 ? part.value : undefined);
    }
    const bytes = new Uint8Array(loaded);
    let filled = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, filled);
      filled += chunk.length;
    }
    return { bytes, response };
  }
}
