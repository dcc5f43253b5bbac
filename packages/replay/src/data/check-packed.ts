import { DEEPEST, type Json } from './packing.js';
import { expectThat, isIndex } from './shape.js';

/** Reading a longer number takes time with the square of its length. */
const WHOLE_NUMBER = /^-?\d{1,10000}$/;

const SHALLOW = `nested at most ${DEEPEST} deep`;

/** How many typed arrays and references a packed value may point to. */
export interface PackedCounts {
  readonly arrays: number;
  readonly references: number;
  /** Is told of each mention of an array. */
  readonly noteUse: (index: number) => void;
}

function isSoundTag([tag, item]: Json[], counts: PackedCounts): boolean {
  if (tag === 'number') return typeof item === 'string';
  if (tag === 'bigint') return typeof item === 'string' && WHOLE_NUMBER.test(item);
  if (tag === 'typed') return isIndex(item, counts.arrays);
  if (tag === 'reference' || tag === 'identity' || tag === 'weak') return isIndex(item, counts.references);
  return tag === 'undefined' || tag === 'hole';
}

const isPair = (item: Json): boolean => Array.isArray(item) && item[0] === 'array' && item.length === 3;

/** Throws `Malformed` unless a `Packer` could have written `packed`. */
export function checkPacked(packed: Json, pointer: string, counts: PackedCounts, depth = 0): void {
  if (typeof packed !== 'object' || packed === null) return;
  expectThat(depth <= DEEPEST, pointer, SHALLOW);
  const checkInner = (inner: Json, key: string | number): void => {
    if (typeof inner === 'object') checkPacked(inner, `${pointer}/${key}`, counts, depth + 1);
  };
  if (!Array.isArray(packed)) {
    for (const key of Object.keys(packed)) checkInner(packed[key], key);
  } else if (packed[0] === 'array' || packed[0] === 'set' || packed[0] === 'map') {
    expectThat(packed[0] !== 'map' || packed.every((item, at) => at === 0 || isPair(item)), pointer, 'a map of pairs');
    packed.forEach(checkInner);
  } else {
    expectThat(isSoundTag(packed, counts), pointer, 'a known tag with a value in range');
    if (packed[0] === 'typed') counts.noteUse(packed[1] as number);
  }
}
