import { test } from 'vitest';
import { testContinuous } from './continuous.js';
import { fuzzPairs } from './fuzz.js';
import { testJointRanges } from './joint-ranges.js';
import { testMotion } from './motion.js';
import { testSeams } from './seams.js';

/** What every world must get right, whatever its solver does by itself. */
export function testSolver(open, seeds) {
  testMotion(open);
  testContinuous(open);
  testSeams(open, seeds > 1);
  testJointRanges(open, seeds > 1);
  const each = test.each(Array.from({ length: seeds }, (_, seed) => seed + 1));
  each('every pair of shapes survives being thrown together, seed %d', (seed) => fuzzPairs(open, seed));
}
