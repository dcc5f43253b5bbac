import { requireOneOf, TickworkError } from '@tickwork/core';
import type { ViewPass, ViewPhase, ViewPlanner } from '@tickwork/scene';

const PHASES: readonly ViewPhase[] = ['opaque', 'blended', 'resolve', 'light', 'display'];

interface Entry {
  phase: ViewPhase;
  pass: ViewPass | null;
  feature: object | null;
}

/** The passes that features have put into the phases of one view. */
export class PhaseList {
  count = 0;

  readonly #entries: Entry[] = [];
  /** Null while features plan. */
  #running: ViewPhase | null = null;

  get firstFeature(): object | null {
    return this.#entries[0].feature;
  }

  add(phase: ViewPhase, pass: ViewPass, feature: object | null): void {
    this.require('insert', null, null);
    requireOneOf('planner.insert', 'phase', phase, PHASES);
    this.#entries[this.count] ??= { phase, pass, feature };
    const entry = this.#entries[this.count++];
    entry.phase = phase;
    entry.pass = pass;
    entry.feature = feature;
  }

  has(phase: ViewPhase): boolean {
    for (let index = 0; index < this.count; index++) if (this.#entries[index].phase === phase) return true;
    return false;
  }

  /** @param images Is told whose pass it is, which answers for the images made meanwhile. */
  run(phase: ViewPhase, planner: ViewPlanner, images: { feature: object | null }): void {
    this.#running = phase;
    for (let index = 0; index < this.count; index++) {
      const entry = this.#entries[index];
      if (entry.phase !== phase) continue;
      images.feature = entry.feature;
      entry.pass?.draw(planner);
    }
  }

  /** Refuses a call outside a range of phases, in which null stands for a feature's `plan`. */
  require(call: string, first: ViewPhase | null, last: ViewPhase | null): void {
    const at = PHASES.indexOf(this.#running as ViewPhase);
    const from = PHASES.indexOf(first as ViewPhase);
    const to = PHASES.indexOf(last as ViewPhase);
    if (at >= from && at <= to) return;
    const now = this.#running === null ? "a feature's plan" : `the phase "${this.#running}"`;
    const then =
      first === null ? "the feature's plan" : `a pass of the phase ${PHASES.slice(from, to + 1).join(' or ')}`;
    throw new TickworkError('INVALID_PASS', `planner.${call} is used in ${now}. Use it in ${then}.`);
  }

  clear(): void {
    this.#running = null;
    while (this.count > 0) {
      const entry = this.#entries[--this.count];
      entry.pass = entry.feature = null;
    }
  }
}
