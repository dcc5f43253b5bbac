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
