import { refuseArgument } from '@tickwork/core';

/** Looks up a part by name, and says which there are if it is missing. */
export function findNamed<T>(call: string, parts: ReadonlyMap<string, T>, name: string): T {
  const names = (): string => [...parts.keys()].slice(0, 20).join(', ') + (parts.size > 20 ? ', …' : '');
  return (
    parts.get(name) ??
    refuseArgument(call, 'name', name, parts.size > 0 ? `one of ${names()}` : 'nothing: there are none')
  );
}
