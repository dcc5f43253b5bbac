import { expect, test } from 'vitest';
import { bytesAllocatedPerCall } from '../src/allocation.js';

test('the allocation count sees one small object per call, and sees none as 0', () => {
  const kept = { value: {}, count: 0 };
  const allocating = () => {
    kept.value = { count: kept.count };
  };
  expect(bytesAllocatedPerCall(allocating)).toBeGreaterThanOrEqual(12);
  expect(bytesAllocatedPerCall(() => void kept.count++)).toBe(0);
});
