/** A place in the code. Taking one is cheap, because its stack is put into words only for a report. */
export class Trace {
  readonly #error: Error;
  #frames: string[] | undefined;

  constructor() {
    // The default of 10 frames often ends inside the engine.
    const settings = Error as { stackTraceLimit?: number };
    const limit = settings.stackTraceLimit;
    settings.stackTraceLimit = 30;
    this.#error = new Error();
    settings.stackTraceLimit = limit;
  }

  /** The calls from the innermost outwards, without those of the finder itself. */
  get frames(): readonly string[] {
    // V8 starts with the line "Error". Then come this constructor, the ledger, and the call that told the ledger.
    this.#frames ??= (this.#error.stack ?? '')
      .split('\n')
      .filter((line) => line !== '' && line !== 'Error')
      .slice(3)
      .map((line) => line.trim().replace(/^at /, ''));
    return this.#frames;
  }
}

/** The class that a frame constructs, if it is a constructor's. */
export function classConstructedIn(frame: string): string | undefined {
  return /^new ([\w$]+)/.exec(frame)?.[1];
}
