import { describe, TickworkError } from '@tickwork/core';

/** Throws `DISPOSED` for a change to a disposed node or resource, which would take counts that nothing gives back. */
export function requireAlive(call: string, object: { readonly disposed: boolean }): void {
  if (!object.disposed) return;
  throw new TickworkError(
    'DISPOSED',
    `${call}: ${describe(object)} is disposed. Hold it with a DRef or node.keep() to use it after it was let go.`,
  );
}
