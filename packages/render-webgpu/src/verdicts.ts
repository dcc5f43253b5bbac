import { log } from '@tickwork/core';

function ignore(): void {}

/** WebGPU says only later whether an object could be made, and meanwhile refuses every frame that uses a bad one. */
export class Verdicts {
  /** None rejects. */
  readonly pending = new Set<Promise<unknown>>();

  readonly #device: GPUDevice;
  #hasFailed = false;

  constructor(device: GPUDevice) {
    this.#device = device;
    // One bad object raises the same errors in every frame, and a known one is echoed by all that was made from it.
    const logged = new Set<string>();
    device.onuncapturederror = async ({ error: { message } }) => {
      // An echo can arrive before the verdict.
      await Promise.all(this.pending);
      const isEcho = this.#hasFailed && /\binvalid\b/i.test(message);
      if (isEcho || logged.has(message)) return;
      logged.add(message);
      log.error(`WebGPU: ${message}`);
    };
  }

  /** Returns what `make` does. `onFailure` must take that out of use before it first awaits. */
  watch<Made>(filter: GPUErrorFilter, make: () => Made, onFailure: (failure: GPUError) => unknown): Made {
    const device = this.#device;
    device.pushErrorScope(filter);
    try {
      return make();
    } finally {
      const verdict: Promise<unknown> = device
        .popErrorScope()
        .then((failure) => {
          this.#hasFailed ||= failure !== null;
          return failure && onFailure(failure);
        }, ignore)
        .finally(() => this.pending.delete(verdict));
      this.pending.add(verdict);
    }
  }
}
