import { TickworkError } from '@tickwork/core';

export function describe(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (Object(value) !== value) return String(value);
  const { name, constructor: type } = value as { name?: unknown };
  return `${type?.name ?? 'Object'}${name ? ` "${name}"` : ''}`;
}

export function refuse(call: string, name: string, value: unknown, expected: string): never {
  throw new TickworkError('INVALID_ARGUMENT', `${call}: ${name} is ${describe(value)}. Pass ${expected}.`);
}

export function requireFunction(call: string, name: string, value: unknown): void {
  if (typeof value !== 'function') refuse(call, name, value, 'a function');
}

export function requireInteger(call: string, name: string, value: number, least: number, most: number): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${call}: ${name} is ${describe(value)}. Pass a whole number from ${least} to ${most}.`);
}

/** Adds an entry under a name that is not taken, and returns a function that removes that entry. */
export function register<Entry>(call: string, entries: Map<string, Entry>, name: string, entry: Entry): () => void {
  if (typeof name !== 'string' || name === '') refuse(call, 'name', name, 'a string that is not empty');
  if (entries.has(name)) {
    throw new TickworkError('DUPLICATE_NAME', `${call}: "${name}" is taken. Remove that one, or choose another name.`);
  }
  entries.set(name, entry);
  return () => {
    if (entries.get(name) === entry) entries.delete(name);
  };
}
