import { liveMemory, trackMemory } from '@tickwork/lifetime';
import { expect, test } from 'vitest';

test('bytes are summed by kind, past 4 GiB', () => {
  trackMemory('texture', 2 ** 33);
  trackMemory('buffer', 10);
  trackMemory('buffer', -4);
  expect([liveMemory('texture'), liveMemory('buffer')]).toEqual([2 ** 33, 6]);
  trackMemory('texture', -(2 ** 33));
  trackMemory('buffer', -6);
  expect([liveMemory('texture'), liveMemory('buffer')]).toEqual([0, 0]);
});

test.each([NaN, Infinity, -1])('a change of %s is refused and leaves the total alone', (bytes) => {
  expect(() => trackMemory('buffer', bytes)).toThrow(RangeError);
  expect(liveMemory('buffer')).toBe(0);
});

test('an unknown kind is refused', () => {
  expect(() => trackMemory('audio', 1)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
});
