import { describe, log, TickworkError } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';

export function disposedError(call: string, subject: string): TickworkError {
  return new TickworkError('DISPOSED', `${call}: ${subject} is disposed. Make a new one.`);
}

export function shearError(call: string, node: SceneNode): TickworkError {
  return new TickworkError(
    'SHEARED_BODY',
    `${call}: ${describe(node)} is sheared, or would be as it turns, because an ancestor is scaled unevenly. ` +
      'No collider can follow that. Scale its ancestors evenly, and put the uneven scale on the node itself.',
  );
}

/** Lets a step run to its end whatever listeners throw, and throws the first error afterwards. */
export class Failures {
  readonly #errors: unknown[] = [];

  constructor(readonly call: string) {}

  add(error: unknown): void {
    if (this.#errors.length === 0) this.#errors.push(error);
    else log.error(`${this.call}: another error in the same step.`, error);
  }

  throwFirst(): void {
    if (this.#errors.length > 0) throw this.#errors.pop();
  }
}
