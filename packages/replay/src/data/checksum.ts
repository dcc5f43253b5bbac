import { isPlainObject, isTypedArray, requireShallow } from './packing.js';

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

// What kind of value follows, so that 1, "1", true and [1] all differ.
const NUMBER = 1;
const TEXT = 2;
const LIST = 3;
const RECORD = 4;
const REFERENCE = 5;
const END = 6;

/** A running 32-bit hash of values, the same on every platform. It finds accidents, not forgeries. */
export class Checksum {
  readonly #state = new Int32Array(1);

  /** The hash of all that has been added. */
  get value(): number {
    let hash = this.#state[0];
    hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    return (hash ^ (hash >>> 16)) >>> 0;
  }

  /** Adds any state. Numbers count to their last bit; nodes, functions and class instances only by being there. */
  add(value: unknown): void {
    this.#add(value, 0);
  }

  /** Starts again. */
  reset(): void {
    this.#state[0] = 0;
  }

  #add(value: unknown, depth: number): void {
    requireShallow('Checksum.add', depth);
    if (typeof value === 'number') {
      bits.setFloat64(0, value);
      // A NaN's bits differ between processors.
      this.#mix(Number.isNaN(value) ? NUMBER : bits.getInt32(0) + NUMBER);
      this.#mix(Number.isNaN(value) ? -1 : bits.getInt32(4));
    } else if (typeof value === 'boolean' || value === null || value === undefined) {
      this.#mix(value ? -1 : value === false ? -2 : value === null ? -3 : -4);
    } else if (typeof value === 'string' || typeof value === 'bigint') {
      const text = String(value);
      this.#mix(TEXT + (text.length << 3));
      for (let index = 0; index < text.length; index++) this.#mix(text.charCodeAt(index));
    } else if (Array.isArray(value) || isTypedArray(value)) {
      this.#mix(LIST + (value.length << 3));
      for (let index = 0; index < value.length; index++) this.#add(value[index], depth + 1);
    } else if (value instanceof Map || value instanceof Set) {
      this.#add([...value], depth);
    } else if (isPlainObject(value)) {
      this.#mix(RECORD);
      for (const key in value) {
        this.#add(key, depth);
        this.#add(value[key], depth + 1);
      }
      this.#mix(END);
    } else {
      // A weak reference may come back as null, which must make no difference.
      this.#mix(value instanceof WeakRef ? -3 : REFERENCE);
    }
  }

  /** One round of MurmurHash3. */
  #mix(word: number): void {
    const scrambled = Math.imul(word, 0xcc9e2d51);
    const hash = this.#state[0] ^ Math.imul((scrambled << 15) | (scrambled >>> 17), 0x1b873593);
    this.#state[0] = Math.imul((hash << 13) | (hash >>> 19), 5) + 0xe6546b64;
  }
}

/** The checksum of a whole state from the hashes of its parts, in any order. A hash of 0 is an absent part. */
export function combineHashes(hashes: [name: string, hash: number][]): string {
  const whole = new Checksum();
  whole.add(hashes.filter(([, hash]) => hash !== 0).sort(byName));
  return whole.value.toString(16).padStart(8, '0');
}

/** Not `localeCompare`, which depends on the user's language. */
export function byName([one]: [string, unknown], [another]: [string, unknown]): number {
  return one < another ? -1 : 1;
}
