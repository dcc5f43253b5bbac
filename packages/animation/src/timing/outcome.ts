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

  /** Only the first call counts. */
  settle(result: boolean): void {
    this.#result ??= result;
    this.#resolve?.(this.#result);
  }
}
