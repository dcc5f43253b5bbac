const DIGIT_BITS = 8;
const DIGIT_VALUES = 1 << DIGIT_BITS;

/** Sorts items by signed 32-bit keys, keeping the order of equal ones, in linear time and without allocating. */
export class RadixSorter {
  /** Fill the first entries of both, sort, and read `items` again: a sort swaps the arrays. */
  items: Int32Array;
  keys: Int32Array;

  #spareItems: Int32Array;
  #spareKeys: Int32Array;
  readonly #starts = new Int32Array(DIGIT_VALUES);

  constructor(capacity: number) {
    this.items = new Int32Array(capacity);
    this.keys = new Int32Array(capacity);
    this.#spareItems = new Int32Array(capacity);
    this.#spareKeys = new Int32Array(capacity);
  }

  sort(count: number): void {
    if (count < 2) return;
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) this.#sortByDigit(count, shift);
  }

  #sortByDigit(count: number, shift: number): void {
    const { items, keys } = this;
    const starts = this.#starts.fill(0);
    // Flipping the sign bit puts negative keys first.
    const flip = shift === 32 - DIGIT_BITS ? DIGIT_VALUES >> 1 : 0;
    for (let index = 0; index < count; index++) starts[((keys[index] >> shift) & (DIGIT_VALUES - 1)) ^ flip]++;
    for (let digit = 0, start = 0; digit < DIGIT_VALUES; digit++) {
      const size = starts[digit];
      if (size === count) return;
      starts[digit] = start;
      start += size;
    }

    this.items = this.#spareItems;
    this.keys = this.#spareKeys;
    this.#spareItems = items;
    this.#spareKeys = keys;
    for (let index = 0; index < count; index++) {
      const to = starts[((keys[index] >> shift) & (DIGIT_VALUES - 1)) ^ flip]++;
      this.items[to] = items[index];
      this.keys[to] = keys[index];
    }
  }
}
