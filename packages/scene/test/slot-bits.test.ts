import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextWord } from '../src/transforms/slot-bits.js';

test('nextWord finds the first word that is not empty, from anywhere', () => {
  const word = fc.oneof({ arbitrary: fc.constant(0), weight: 20 }, fc.integer());
  fc.assert(
    fc.property(fc.array(word, { maxLength: 70, size: 'max' }), (words) => {
      for (let first = 0; first <= words.length; first++) {
        const found = words.findIndex((bits, at) => at >= first && bits !== 0);
        expect(nextWord(Int32Array.from(words), first)).toBe(found < 0 ? words.length : found);
      }
    }),
  );
});
