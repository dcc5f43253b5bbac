import { refuseArgument, requireOptions } from '@tickwork/core';

/** Sets the property that each option names. For constructors. */
export function applyOptions(target: object, options: object): void {
  const call = `new ${target.constructor.name}`;
  for (const [name, value] of Object.entries(requireOptions(call, options))) {
    const isProperty = name in target && typeof Reflect.get(target, name) !== 'function';
    const isTaken = isProperty && (value === undefined || Reflect.set(target, name, value));
    if (!isTaken) refuseArgument(call, 'an option', name, 'only the options that it has');
  }
}
