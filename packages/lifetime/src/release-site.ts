// Remembers, in development, where objects were let go of, for the error that a later use of them gets.

/** A place in the user's code. Its stack is formatted only for a message, and keeps its calls' receivers alive. */
export interface ReleaseSite {
  readonly trace: Error;
  /** False for the stand-in that releases share once the frame's traces are used up. */
  readonly exact: boolean;
}

// Taking a trace costs microseconds, so a frame that removes a thousand nodes cannot have one for each.
const TRACES_PER_FLUSH = 32;

let tracesLeft = TRACES_PER_FLUSH;
let standIn: ReleaseSite | undefined;

/** The caller's place, or undefined in production. */
export function captureSite(): ReleaseSite | undefined {
  if (!tracesLeft) return standIn;
  tracesLeft--;
  if (__DEV__) {
    const trace = new Error();
    if (!tracesLeft) standIn = { trace, exact: false };
    return { trace, exact: true };
  }
  return undefined;
}

/** Gives the next frame its own traces. */
export function renewSiteBudget(): void {
  tracesLeft = TRACES_PER_FLUSH;
  standIn = undefined;
}

/** The sentence and stack that say where `site` is. */
export function describeSite(site: ReleaseSite | undefined): string {
  if (!site) return '';
  const lines = site.trace.stack?.split('\n') ?? [];
  // V8 starts with the line "Error"; the first frame is always captureSite.
  const stack = lines.slice(lines[0] === 'Error' ? 2 : 1).join('\n');
  return site.exact
    ? `\nIt, or what held it, was released here:\n${stack}`
    : `\nToo many objects were released in its frame to trace each. The last one traced was released here:\n${stack}`;
}
