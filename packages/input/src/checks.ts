import { TickworkError } from '@tickwork/core';

/** Bindings are plain data, which is shown. Anything else is only named. */
function describe(value: unknown): string {
  if (Object(value) !== value) return typeof value === 'string' ? `"${value}"` : String(value);
  const kind = Object.getPrototypeOf(value)?.constructor ?? Object;
  try {
    if (kind === Object || kind === Array) return JSON.stringify(value);
  } catch {
    // It holds a cycle.
  }
  return `a ${kind.name}`;
}

/** Throws for a value that is not what `call` needs. */
export function refuse(call: string, name: string, value: unknown, expected: string, code = 'INVALID_ARGUMENT'): never {
  throw new TickworkError(code, `${call}: ${name} is ${describe(value)}. Pass ${expected}.`);
}
