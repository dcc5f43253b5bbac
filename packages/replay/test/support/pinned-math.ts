import { Checksum, Random, StrictMath } from '@tickwork/replay';
import { expect, test } from 'vitest';

export function testPinnedMath() {
  test('the deterministic functions and the generator give their pinned bits', () => {
    const random = new Random('pinned');
    const checksum = new Checksum();
    for (let round = 0; round < 2000; round++) {
      const [one, another] = [random.range(-20, 20), random.range(-1, 1)];
      for (const name of ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'exp', 'log', 'pow', 'hypot']) {
        checksum.add([StrictMath[name](one, another), StrictMath[name](another, one)]);
      }
      checksum.add(StrictMath.slerp([], [0, 0, 0, 1], [StrictMath.sin(one), 0, 0, StrictMath.cos(one)], another));
    }
    expect(checksum.value).toBe(3685058421);
  });
}
