import { DEEPEST, isPlainObject, isTypedArray, Reference, services } from './packing.js';
import { isSubclassed } from './subclasses.js';

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

// What kind of value follows, so that 1, "1", true and [1] all differ.
const NUMBER = 1;
const TEXT = 2;
const LIST = 3;
const RECORD = 4;
const REFERENCE = 5;
const END = 6;
const REPEAT = 7;

/** Data is hashed as a tree, so that it makes no difference what is shared, unless that would take this many lists. */
const LARGEST_TREE = 1 << 20;

const isCollection = (value: unknown): value is object =>
  isPlainObject(value) ||
  ((Array.isArray(value) || value instanceof Map || value instanceof Set) && !('saveState' in value));

/** A running 32-bit hash of values, the same on every platform. It finds accidents, not forgeries. */
export class Checksum {
  readonly #state = new Int32Array(1);
  readonly #ancestors: object[] = [];
  readonly #met: object[] = [];
  #budget = 0;
  /** Is told of each node, function and instance, which {@link add} counts only by its being there. @internal */
  onReference: ((target: object) => void) | null = null;

  /** The hash of all that has been added. */
  get value(): number {
    let hash = this.#state[0];
    hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    return (hash ^ (hash >>> 16)) >>> 0;
  }

  /** Adds any state. Numbers count to their last bit. In a part's `hash`, so do the fields of instances and nodes. */
  add(value: unknown): void {
    const before = this.#state[0];
    this.#budget = LARGEST_TREE;
    if (!this.#addTree(value)) {
      this.#state[0] = before;
      this.#ancestors.length = 0;
      this.#met.length = 0;
      this.#addGraph(value);
    }
    if (this.#met.length > 0) for (const target of this.#met.splice(0)) this.onReference?.(target);
  }

  /** Starts again. */
  reset(): void {
    this.#state[0] = 0;
  }

  /** Returns false, having added a part of it, for data that contains itself or is too deep or too much repeated. */
  #addTree(value: unknown): boolean {
    if (typeof value !== 'object' || !isCollection(value) || services.has(value)) {
      this.#addLeaf(value);
      return true;
    }
    const ancestors = this.#ancestors;
    if (this.#budget-- === 0 || ancestors.length > DEEPEST * 2 || ancestors.includes(value)) return false;
    ancestors.push(value);
    if (isPlainObject(value)) {
      this.#mix(RECORD);
      for (const key in value) {
        this.#addLeaf(key);
        if (!this.#addTree(value[key])) return false;
      }
      this.#mix(END);
      if (typeof value.saveState === 'function') this.#met.push(value);
    } else {
      if (isSubclassed(value)) this.#met.push(value);
      const items = Array.isArray(value) ? value : [...(value as Set<unknown>)];
      this.#mix(LIST + (items.length << 3));
      for (let index = 0; index < items.length; index++) if (!this.#addTree(items[index])) return false;
    }
    ancestors.pop();
    return true;
  }

  /** Adds each collection once, and after that by its number. */
  #addGraph(root: unknown): void {
    const numbers = new Map([[root as object, 0]]);
    for (const collection of numbers.keys()) {
      if (isSubclassed(collection)) this.#met.push(collection);
      const items = isPlainObject(collection) ? Object.entries(collection).flat() : [...(collection as Set<unknown>)];
      this.#mix((isPlainObject(collection) ? RECORD : LIST) + (items.length << 3));
      for (const item of items) {
        if (isCollection(item) && !services.has(item)) {
          if (!numbers.has(item)) numbers.set(item, numbers.size);
          this.#mix(REPEAT + ((numbers.get(item) as number) << 3));
        } else this.#addLeaf(item);
      }
    }
  }

  #addLeaf(value: unknown): void {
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
    } else if (isTypedArray(value)) {
      this.#mix(LIST + (value.length << 3));
      for (let index = 0; index < value.length; index++) this.#addLeaf(value[index]);
    } else if (value instanceof Date) {
      this.#addLeaf(value.getTime());
    } else if (value instanceof ArrayBuffer) {
      this.#addLeaf(new Uint8Array(value));
    } else if (value instanceof DataView) {
      this.#addLeaf(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    } else {
      // A weak reference may come back as null, which must make no difference.
      this.#mix(value instanceof WeakRef ? -3 : REFERENCE);
      if (!(value instanceof WeakRef)) this.#met.push(value instanceof Reference ? value.target : (value as object));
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
