// Checks of what a file holds. A CRC finds accidents, but anyone can write a file whose CRC is right.
import type { Json } from './packing.js';

/** A pointer holds a file's own keys, which may have any length. */
const LONGEST_POINTER = 200;

/** Says where in a section a value is wrong. The section's reader turns it into the error that users see. */
export class Malformed extends Error {}

/** @param pointer The place, as a JSON pointer. */
export function expectThat(isTrue: boolean, pointer: string, expected: string): asserts isTrue {
  if (!isTrue) throw new Malformed(`${pointer.slice(0, LONGEST_POINTER) || 'its value'} should be ${expected}`);
}

export function isRecord(value: unknown): value is Record<string, Json> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function isIndex(value: unknown, count: number = Number.MAX_SAFE_INTEGER): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;
}

export function expectType(value: unknown, pointer: string, type: 'string' | 'number' | 'boolean'): void {
  expectThat(typeof value === type, pointer, `a ${type}`);
}

/** Checks a list of objects, each with `check`. */
export function expectRecords<Item>(list: Item[], pointer: string, check: (item: Item, pointer: string) => void): void {
  expectThat(Array.isArray(list), pointer, 'a list');
  list.forEach((item, index) => {
    expectThat(isRecord(item), `${pointer}/${index}`, 'an object');
    check(item, `${pointer}/${index}`);
  });
}
