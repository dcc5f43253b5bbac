// A user's subclass of a collection is data like its base, and has a class and fields beside that.

/** Whether an array, a map or a set is of a subclass. In any realm, only the prototype of plain arrays is an array. */
export function isSubclassed(target: object): boolean {
  const prototype = Object.getPrototypeOf(target);
  if (Array.isArray(target)) return !Array.isArray(prototype);
  return (target instanceof Map || target instanceof Set) && prototype !== Map.prototype && prototype !== Set.prototype;
}

const INDEX = /^\d+$/;

const keysOf = (target: object): string[] =>
  Object.keys(target).filter((key) => !Array.isArray(target) || !INDEX.test(key));

/** Keys and values in turns. That is `previous` itself if nothing has changed. */
export function readExtras(target: object, previous?: readonly unknown[]): readonly unknown[] {
  const extras = keysOf(target).flatMap((key) => [key, Reflect.get(target, key)]);
  const isSame = previous?.length === extras.length && extras.every((value, at) => Object.is(value, previous[at]));
  return isSame ? previous : extras;
}

export function writeExtras(target: object, extras: readonly unknown[]): void {
  const wanted = new Set(extras.filter((_, at) => at % 2 === 0));
  for (const key of keysOf(target)) if (!wanted.has(key)) Reflect.deleteProperty(target, key);
  for (let at = 0; at < extras.length; at += 2) {
    const [key, value] = [extras[at] as string, extras[at + 1]];
    if (Array.isArray(target) && (key === 'length' || INDEX.test(key))) continue;
    // Not assigned: a key from a file could be `__proto__`, or name a setter.
    if (Object.hasOwn(target, key)) Reflect.set(target, key, value);
    else Reflect.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  }
}
