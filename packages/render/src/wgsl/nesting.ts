import { fail, type Located } from './fault.js';

const MAX_DEPTH = 300;

/** Bounds recursion, so that no shader overflows the stack, here or in whatever walks the result. */
export class Nesting {
  #depth = 0;
  #deepest = 0;

  /** Runs `work` one level down. */
  descend<Result>(place: Located, work: () => Result): Result {
    this.reach(place, 1);
    this.#depth++;
    const result = work();
    this.#depth--;
    return result;
  }

  /** Runs `work`, and tells how many levels down it went. */
  measure<Result>(work: () => Result): [result: Result, levels: number] {
    const deepestBefore = this.#deepest;
    this.#deepest = this.#depth;
    const result = work();
    const levels = this.#deepest - this.#depth;
    this.#deepest = deepestBefore;
    return [result, levels];
  }

  /** Accounts for going `levels` further down. */
  reach(place: Located, levels: number): void {
    this.#deepest = Math.max(this.#deepest, this.#depth + levels);
    if (this.#deepest > MAX_DEPTH) fail(place, 'the code is nested too deeply');
  }
}
