import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { describe, expect, test } from 'vitest';
import { createLabs } from '../../physics/test/solver/lab.js';
import { testSolver } from '../../physics/test/solver/suite.js';

describe('pixels', () => testSolver(createLabs(PhysicsWorld2D, 2, { space: 'screen', unitsPerMeter: 32 }), 1));

test.each([0, 0.002])('a box slides over the points of a chain that curves by %d', async (curve) => {
  const { add, box, run, velocityOf } = await createLabs(PhysicsWorld2D, 2)();
  const points = Array.from({ length: 40 }, (_, x) => [x - 2, curve * (x - 2) ** 2]).flat();
  add(0, 0, { type: 'chain', points }, { type: 'fixed', friction: 0 });
  const crate = add(0.5, 0.31, box(0.6), { velocity: [5, 0], friction: 0 });
  run(2, () => expect(velocityOf(crate)[0]).toBeGreaterThan(4.4));
});

test('in pixels with no unitsPerMeter, a bullet keeps its speed and a crate that lands hard comes up at once', async () => {
  const { add, ball, box, run, where } = await createLabs(PhysicsWorld2D, 2, { space: 'screen' })({ gravity: 1500 });
  add(0, -50, box(1000, 100), { type: 'fixed' });
  const bullet = add(0, 900, ball(4), { velocity: [900, 0], gravity: false });
  const crate = add(0, 200, box(48));
  run(1);
  expect([where(bullet)[0], where(crate)[1]]).toEqual([expect.closeTo(900, 1), expect.closeTo(24, 0)]);
});
