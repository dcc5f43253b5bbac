// Sets of slots as one bit each, 32 to a word. Walking the words visits slots in order and skips idle ones cheaply.

export function createBits(slotCount: number): Int32Array {
  return new Int32Array((slotCount + 31) >> 5);
}

export function setBit(bits: Int32Array, slot: number): void {
  bits[slot >> 5] |= 1 << slot;
}

export function clearBit(bits: Int32Array, slot: number): void {
  bits[slot >> 5] &= ~(1 << slot);
}

export function writeBit(bits: Int32Array, slot: number, isSet: boolean): void {
  if (isSet) setBit(bits, slot);
  else clearBit(bits, slot);
}

export function hasBit(bits: Int32Array, slot: number): boolean {
  return (bits[slot >> 5] & (1 << slot)) !== 0;
}

/** The first word from `first` on that has a bit set, or the number of words. Most are empty, so it takes eight at once. */
export function nextWord(bits: Int32Array, first: number): number {
  let at = first;
  const { length } = bits;
  while (at < length && bits[at] === 0) {
    // After a group that has a bit, the outer loop goes word by word up to it.
    for (at++; (at & 7) === 0 && at + 8 <= length; at += 8) {
      const low = bits[at] | bits[at + 1] | bits[at + 2] | bits[at + 3];
      if ((low | bits[at + 4] | bits[at + 5] | bits[at + 6] | bits[at + 7]) !== 0) break;
    }
  }
  return at;
}

/** The slot of the lowest set bit of `word`, which is word number `wordIndex`. `word &= word - 1` clears that bit. */
export function lowestSlot(wordIndex: number, word: number): number {
  return (wordIndex << 5) + 31 - Math.clz32(word & -word);
}

/** A longer copy of a typed array, or the array itself if it is long enough. */
export function withLength<T extends Int32Array | Uint32Array | Float32Array | Float64Array>(
  array: T,
  length: number,
): T {
  if (array.length >= length) return array;
  const longer = new (array.constructor as new (length: number) => T)(length);
  longer.set(array);
  return longer;
}
