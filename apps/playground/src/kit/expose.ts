import type { DestroyScope } from '@tickwork/core';

/** Makes values global, for the console and for tests, until the scope is destroyed. */
export function expose(scope: DestroyScope, values: object): void {
  Object.assign(globalThis, values);
  scope.track(() => {
    for (const [name, value] of Object.entries(values))
      if (Reflect.get(globalThis, name) === value) Reflect.deleteProperty(globalThis, name);
  });
}
