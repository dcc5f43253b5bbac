import { TickworkError } from '@tickwork/core';

function describe(value: unknown): string {
  return typeof value === 'function' ? 'a function' : (JSON.stringify(value) ?? String(value));
}

/** Throws for a value that is not what `call` needs. */
export function refuse(call: string, name: string, value: unknown, expected: string, code = 'INVALID_ARGUMENT'): never {
  throw new TickworkError(code, `${call}: ${name} is ${describe(value)}. Pass ${expected}.`);
}
