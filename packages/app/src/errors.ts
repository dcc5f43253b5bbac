import { log, TickworkError } from '@tickwork/core';

/** The error for using a disposed application. */
export function disposedError(method: string, options?: ErrorOptions): TickworkError {
  return new TickworkError('DISPOSED', `Application.${method}: the application is disposed. Make a new one.`, options);
}

/** Whether `value` has a method of each of these names. */
export function hasMethods(value: unknown, ...names: string[]): boolean {
  return names.every((name) => typeof (value as Record<string, unknown> | null)?.[name] === 'function');
}

/** Tells an application's handler and listeners what an activity threw. It never throws. */
export type FailureReport = (activity: string, error: unknown) => void;

/** Hands over a failure that has no caller to be thrown to. It never throws. */
export function reportFailure(activity: string, error: unknown, onError?: (error: unknown) => void): void {
  try {
    if (onError) onError(error);
    else log.error(`Application: ${activity} threw.`, error);
  } catch (handlerError) {
    log.error('Application: onError threw.', handlerError, error);
  }
}

/** Runs parts that must all run, whatever throws. The first failure is kept for the caller; later ones are logged. */
export class Failures {
  readonly #errors: unknown[] = [];

  add(error: unknown): void {
    if (this.#errors.push(error) > 1) log.error('Application: another failure followed the one thrown.', error);
  }

  attempt(part: () => unknown): void {
    try {
      part();
    } catch (error) {
      this.add(error);
    }
  }

  throwFirst(): void {
    if (this.#errors.length) throw this.#errors[0];
  }
}
