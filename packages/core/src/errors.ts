import { printable } from './printable.js';

/** A misuse of the engine, or input that it cannot accept. Match on {@link TickworkError.code}, not on the message. */
export class TickworkError extends Error {
  /** The class's name, which a minifier leaves alone here. */
  override readonly name: string = 'TickworkError';

  /** A stable name for the kind of failure, such as `DISPOSED`. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(printable(message), options);
    this.code = code;
  }
}
