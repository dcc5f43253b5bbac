import { TickworkError } from '@tickwork/core';

/** Throws `INVALID_ARGUMENT`. */
export function refuse(call: string, value: unknown, expected: string): never {
  const shown = Object(value) === value ? `a ${(value as object).constructor?.name}` : JSON.stringify(value);
  throw new TickworkError('INVALID_ARGUMENT', `${call}: got ${shown}. Pass ${expected}.`);
}

export function requireOneOf<T>(call: string, value: T, choices: readonly T[]): T {
  return choices.includes(value) ? value : refuse(call, value, `one of ${choices.join(', ')}`);
}

export function requireAlive(call: string, object: { readonly disposed: boolean; readonly name: string }): void {
  if (!object.disposed) return;
  const name = object.name ? `"${object.name}"` : `the ${object.constructor.name}`;
  throw new TickworkError(
    'DISPOSED',
    `${call}: ${name} is disposed. Hold it, as with node.keep(), while it is needed.`,
  );
}

/** Looks up a part by name, and says which there are if it is missing. */
export function requireNamed<T>(call: string, parts: ReadonlyMap<string, T>, name: string): T {
  const names = (): string => [...parts.keys()].slice(0, 20).join(', ') + (parts.size > 20 ? ', …' : '');
  return parts.get(name) ?? refuse(call, name, parts.size > 0 ? `one of ${names()}` : 'nothing: there are none');
}

/** Sets the property that each option names. For constructors. */
export function applyOptions(target: object, options: object): void {
  const call = `new ${target.constructor.name}`;
  if (Object(options) !== options) refuse(call, options, 'an object of options');
  for (const [name, value] of Object.entries(options)) {
    const isProperty = name in target && typeof Reflect.get(target, name) !== 'function';
    const isTaken = isProperty && (value === undefined || Reflect.set(target, name, value));
    if (!isTaken) refuse(call, name, 'only the options that it has');
  }
}
