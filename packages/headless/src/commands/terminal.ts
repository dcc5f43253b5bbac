/** Where a command writes. */
export interface Streams {
  stdout: { write(text: string): unknown };
  stderr: { write(text: string): unknown };
}

/** What moves the cursor, starts an escape sequence, breaks a line or reorders one. The result is also valid in JSON. */
export function escapeControls(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** All output goes through here, a line at a time, so that a name from a file can neither steer it nor forge a line. */
export class Terminal {
  readonly #streams: Streams;

  constructor(streams: Streams) {
    this.#streams = streams;
  }

  /** Writes results to stdout. */
  print(lines: string | readonly string[]): void {
    this.#streams.stdout.write(join(lines));
  }

  /** Writes warnings, errors and details to stderr. */
  note(lines: string | readonly string[]): void {
    this.#streams.stderr.write(join(lines));
  }
}

function join(lines: string | readonly string[]): string {
  return `${[lines].flat().map(escapeControls).join('\n')}\n`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
