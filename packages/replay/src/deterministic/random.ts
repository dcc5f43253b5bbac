import { refuseArgument, requireFinite, requireInteger } from '@tickwork/core';
import { Checksum } from '../data/checksum.js';

const WORD_VALUES = 0x1_0000_0000;

/** A seeded generator (SFC32) that gives the same numbers everywhere. It is not for secrets. */
export class Random {
  readonly #words = new Uint32Array(4);

  constructor(seed: number | string = 0) {
    this.seed(seed);
  }

  /** Starts the sequence of a seed. Seeds that are alike give sequences that are not. */
  seed(seed: number | string): this {
    if (typeof seed !== 'string') requireFinite('Random.seed', 'seed', seed);
    const checksum = new Checksum();
    for (let word = 0; word < 4; word++) {
      checksum.add(seed);
      this.#words[word] = checksum.value;
    }
    for (let round = 0; round < 12; round++) this.next();
    return this;
  }

  /** A number from 0 up to but not including 1, like `Math.random()`. */
  next(): number {
    const words = this.#words;
    const result = (words[0] + words[1] + words[3]++) >>> 0;
    words[0] = words[1] ^ (words[1] >>> 9);
    words[1] = words[2] + (words[2] << 3);
    words[2] = ((words[2] << 21) | (words[2] >>> 11)) + result;
    return result / WORD_VALUES;
  }

  /** A number from `least` up to `most`. */
  range(least: number, most: number): number {
    const width = requireFinite('Random.range', 'most', most) - requireFinite('Random.range', 'least', least);
    return least + width * this.next();
  }

  /** A whole number from `least` to `most`, both included, and each as likely. */
  integer(least: number, most: number): number {
    requireInteger('Random.integer', 'least', least, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
    const count = requireInteger('Random.integer', 'most', most, least, least + WORD_VALUES - 1) - least + 1;
    let word: number;
    do word = this.next() * WORD_VALUES;
    while (word >= WORD_VALUES - (WORD_VALUES % count));
    return least + (word % count);
  }

  /** True with the given probability. */
  chance(probability: number): boolean {
    return requireFinite('Random.chance', 'probability', probability) > this.next();
  }

  /** One of the items. */
  pick<Item>(items: ArrayLike<Item>): Item {
    if (!(items?.length > 0)) refuseArgument('Random.pick', 'items', items, 'an array that is not empty');
    return items[this.integer(0, items.length - 1)];
  }

  /** Puts an array in a random order, in place, and returns it. */
  shuffle<Item>(items: Item[]): Item[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.integer(0, last);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }

  /** Its state. With {@link load}, this lets `replay.addState` take a generator of your own. */
  save(): number[] {
    return [...this.#words];
  }

  /** Goes on from a saved state. */
  load(saved: number[]): void {
    if (saved?.length !== 4 || !Array.from(saved).every(Number.isInteger))
      refuseArgument('Random.load', 'saved', saved, 'what save() returned');
    this.#words.set(saved);
  }

  /** For snapshots of state that holds a generator. */
  saveState(): number[] {
    return this.save();
  }

  /** For snapshots of state that holds a generator. */
  loadState(saved: number[]): void {
    this.load(saved);
  }
}
