// Works out what a section's JSON will cost before it is parsed, since running out of memory cannot be caught. Its
// length says little: `{},` takes twenty times its bytes. The sizes are V8's on 64 bits, rounded up.
import { DEEPEST } from './packing.js';

const SLOT = 8;
const BOXED_NUMBER = 16;
const STRING = 24;
const LIST = 48;
const OBJECT = 56;
const COLLECTION = 192;
const TYPED_ARRAY = 192;
/** A key that gives its object a layout not met before, or that is an index. */
const UNUSUAL_KEY = 320;
/** Real data has few layouts, and past this many the engine stops sharing them. */
const MOST_LAYOUTS = 1024;
/** Layouts that a snapshot's own members may add, however many the game's state has. */
const SPARE_LAYOUTS = 64;
/** An object with more keys than this is a hash table, which has no layout. */
const MOST_FIELDS = 128;
const TABLE_ENTRY = 72;

/** Saved state is kept packed, unpacked by a restore, and packed again. So is the one input value that is played. */
const COPIES = 3;
/** How deep the members of a section's `value` lie, and the values of an input's track. */
const MEMBER_DEPTH = 2;
const INPUT_DEPTH = 7;
const DEEPEST_JSON = DEEPEST + 10;

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const OPEN_OBJECT = 0x7b;

/** A number is boxed if its characters weigh this much: ten digits, a fraction, an exponent, or the sign of -0. */
const BOXED_WEIGHT = 10;
/** For each byte, its weight in a number; -1 for one that ends a run of numbers. */
const WEIGHTS = /* @__PURE__ */ Int8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if ('"[]{}:'.includes(character)) return -1;
  // Just short, for the sake of `true` and `false`.
  if ('eE'.includes(character)) return BOXED_WEIGHT - 1;
  return '.-'.includes(character) ? BOXED_WEIGHT : Number(/\d/.test(character));
});
/** The budget is looked at after at most this many bytes of numbers. */
const LONGEST_RUN = 1 << 20;

/** What {@link skipScalars} last passed. */
const run = { commas: 0, boxed: 0 };

/** Passes numbers, commas and the like, of which large files mostly consist. Returns where they end. */
function skipScalars(text: Uint8Array, start: number): number {
  const end = Math.min(text.length, start + LONGEST_RUN);
  let at = start;
  let commas = 0;
  let boxed = 0;
  let weight = 0;
  for (; at < end; at++) {
    const byte = text[at];
    if (byte === COMMA) {
      commas++;
      if (weight >= BOXED_WEIGHT) boxed++;
      weight = 0;
    } else {
      if (WEIGHTS[byte] < 0) break;
      weight += WEIGHTS[byte];
    }
  }
  run.commas = commas;
  run.boxed = weight >= BOXED_WEIGHT ? boxed + 1 : boxed;
  return at;
}

const hashOf = (text: string): number => [...text].reduce((hash, letter) => mix(hash, letter.charCodeAt(0)), 0);

function mix(hash: number, word: number): number {
  return Math.imul(hash ^ word, 0x01000193);
}

/** What can be told of a section from one pass over its text, which need not be valid. */
export interface Survey {
  /** The memory that reading and using it takes. Counting stops soon after the budget is spent. */
  bytes: number;
  isTooDeep: boolean;
  /** The length of a snapshot's `references` or `spawns`, whichever is longer. */
  nodes: number;
  /** Where the colon before the section's `value` is. */
  valueAt: number;
}

export function surveyJson(text: Uint8Array, budget: number): Survey {
  const [set, map, arrays, parts, spawns, references] = 'set map arrays parts spawns references'.split(' ').map(hashOf);
  const layouts = new Set<number>();
  /** For each open object, a hash of its keys so far. */
  const keys = new Int32Array(DEEPEST_JSON + 2);
  const keyCounts = new Int32Array(DEEPEST_JSON + 2);
  let [bytes, depth, hash, copies, member, items, nodes] = [text.length, 0, 0, 1, 0, 0, 0];
  let [inputStart, largestInput, stringBytes, characterBits] = [0, 0, 0, 0];
  let isIndexKey = false;
  let valueAt = 0;
  for (let at = 0; at < text.length && bytes <= budget && depth <= DEEPEST_JSON; at++) {
    const byte = text[at];
    if (WEIGHTS[byte] >= 0) {
      at = skipScalars(text, at) - 1;
      // The parser has a slot of its own for each value until the list is whole.
      bytes += run.commas * (SLOT * copies + SLOT) + run.boxed * BOXED_NUMBER * copies;
    } else if (byte === QUOTE) {
      const start = ++at;
      let bits = 0;
      for (hash = 0; at < text.length && text[at] !== QUOTE; at++) {
        bits |= text[at];
        hash = mix(hash, text[at]);
        if (text[at] === BACKSLASH) {
          hash = mix(hash, text[++at]);
          bits |= 0x100;
        }
      }
      characterBits |= bits;
      isIndexKey = text[start] < COLON || text[start] === BACKSLASH;
      stringBytes = (STRING + (at - start) * (bits < 0x80 ? 1 : 2)) * copies;
      // An escape could spell a tag.
      if (hash === set || hash === map || (bits > 0xff && at - start <= 18)) stringBytes += COLLECTION * copies;
      bytes += stringBytes;
    } else if (byte === COLON && depth > MEMBER_DEPTH && ++keyCounts[depth] > MOST_FIELDS) {
      bytes += TABLE_ENTRY * copies;
    } else if (byte === COLON && depth > 0) {
      keys[depth] = mix(keys[depth] + 1, hash) >> 1;
      const isUsual = !isIndexKey && layouts.has(keys[depth]);
      bytes += isUsual ? -stringBytes : UNUSUAL_KEY * copies;
      stringBytes = 0;
      const hasRoom = layouts.size < MOST_LAYOUTS + (copies === 1 ? SPARE_LAYOUTS : 0);
      if (!isUsual && !isIndexKey && hasRoom) layouts.add(keys[depth]);
      if (depth > MEMBER_DEPTH) continue;
      if (depth === 1) valueAt = at;
      member = hash;
      items = 0;
      copies = member === parts || member === spawns || member === references ? COPIES : 1;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      keys[++depth] = 0;
      keyCounts[depth] = 0;
      if (depth === INPUT_DEPTH) inputStart = bytes;
      bytes += ((byte === OPEN_LIST ? LIST : OBJECT) + SLOT) * copies;
      if (member === arrays && depth === MEMBER_DEPTH + 1) bytes += TYPED_ARRAY;
      const isNode = depth === MEMBER_DEPTH + 2 && (member === references || member === spawns);
      if (isNode && ++items > nodes) nodes = items;
    } else if (byte !== COLON && depth > 0 && depth-- === INPUT_DEPTH && copies === 1) {
      largestInput = Math.max(largestInput, bytes - inputStart);
    }
  }
  // One character past Latin-1 doubles the size of the whole decoded text.
  if ((characterBits & 0x80) !== 0) bytes += text.length;
  return { bytes: bytes + largestInput * (COPIES - 1), isTooDeep: depth > DEEPEST_JSON, nodes, valueAt };
}
