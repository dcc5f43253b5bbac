/** Whether something ran to its end. The promise is made only if it is asked for, and never rejects. */
export class Outcome {
  #result: boolean | null = null;
  #promise: Promise<boolean> | null = null;
  #resolve: ((result: boolean) => void) | null = null;

  get promise(): Promise<boolean> {
    this.#promise ??= new Promise((resolve) => {
      if (this.#result === null) this.#resolve = resolve;
      else resolve(this.#result);
    });
    return this.#promise;
  }

  /** For a snapshot: NaN while it is open. */
  save(): number {
    return this.#result === null ? Number.NaN : Number(this.#result);
  }

  /** A promise cannot be taken back, so one that is open again gets a new one. */
  load(saved: number): void {
    const result = Number.isNaN(saved) ? null : saved === 1;
    if (this.#result !== null && this.#result !== result) this.#result = this.#promise = this.#resolve = null;
    if (result !== null) this.settle(result);
  }

  /** Only the first call counts. */
  settle(result: boolean): void {
    this.#result ??= result;
    this.#resolve?.(this.#result);
  }
}
