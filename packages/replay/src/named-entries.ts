import { refuseArgument, TickworkError } from '@tickwork/core';

/** Adds an entry under a name that is not taken, and returns a function that removes that entry. */
export function register<Entry>(call: string, entries: Map<string, Entry>, name: string, entry: Entry): () => void {
  if (typeof name !== 'string' || name === '') refuseArgument(call, 'name', name, 'a string that is not empty');
  if (entries.has(name)) {
    throw new TickworkError('DUPLICATE_NAME', `${call}: "${name}" is taken. Remove that one, or choose another name.`);
  }
  entries.set(name, entry);
  return () => {
    if (entries.get(name) === entry) entries.delete(name);
  };
}
