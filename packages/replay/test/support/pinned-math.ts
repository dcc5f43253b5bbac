import * as replayExports from '@tickwork/replay';
import { expect, test } from 'vitest';

const exact = { ...replayExports };

export function testPinnedMath() {
  test('the deterministic functions and the generator give their pinned bits', () => {
    const random = new exact.Random('pinned');
    const checksum = new exact.Checksum();
    for (let round = 0; round < 2000; round++) {
      const [one, another] = [random.range(-20, 20), random.range(-1, 1)];
      for (const name of ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'exp', 'log', 'pow', 'hypot']) {
        checksum.add([exact[name](one, another), exact[name](another, one)]);
      }
      checksum.add(exact.slerp([], [0, 0, 0, 1], [exact.sin(one), 0, 0, exact.cos(one)], another));
    }
    expect(checksum.value).toBe(3685058421);
  });
}
