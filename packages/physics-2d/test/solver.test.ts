import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { describe, expect, test } from 'vitest';
import { createLabs } from '../../physics/test/solver/lab.js';
import { testSolver } from '../../physics/test/solver/suite.js';
import { expectNear } from './support/stage.js';

describe('pixels', () => testSolver(createLabs(PhysicsWorld2D, 2, { space: 'screen', unitsPerMeter: 32 }), 1));

test.each([0, 0.002, 0.02, -0.002, -0.02])(
  'a box slides over the points of a chain that curves by %d',
  async (curve) => {
    for (const [speed, lockRotation] of [
      [1, false],
      [5, true],
      [12, false],
    ]) {
      const { add, box, run, velocityOf, where } = await createLabs(PhysicsWorld2D, 2)();
      const points = Array.from({ length: 40 }, (_, x) => [x - 2, curve * (x - 2) ** 2]).flat();
      add(0, 0, { type: 'chain', points }, { type: 'fixed', friction: 0 });
      const crate = add(0.5, 0.31 + curve, box(0.6), { velocity: [speed, 0], friction: 0, lockRotation });
      // With no friction, it trades speed only for height.
      const energy = () => Math.hypot(...velocityOf(crate)) ** 2 / 2 + 9.81 * where(crate)[1];
      const before = energy();
      run(1.5, () => expect(energy()).toBeGreaterThan(before - 0.2 - 0.03 * speed ** 2));
      expect(where(crate)[1] - curve * where(crate)[0] ** 2).toBeGreaterThan(0.295);
    }
  },
);

test.each([45, 70, 90])('a small, fast box never gets through a chain that rises by %d degrees', async (degrees) => {
  const { add, box, run, where } = await createLabs(PhysicsWorld2D, 2)();
  const [x, y] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  add(0, 0, { type: 'chain', points: [-9, 0, 0, 0, 9 * x, 9 * y] }, { type: 'fixed', friction: 0 });
  const crate = add(-0.06, 0.05, box(0.1), { velocity: [15, 0], friction: 0 });
  run(0.2, () => expect(where(crate)[1] * x - where(crate)[0] * y).toBeGreaterThan(0));
});

test('tiles that begin at a seam still stop a crate with their wall', async () => {
  const { add, box, run, where } = await createLabs(PhysicsWorld2D, 2)();
  add(-5, -0.5, box(10, 1), { type: 'fixed', friction: 0 });
  add(0, 1, { type: 'tiles', cells: [1, 1], columns: 1, tileWidth: 1, tileHeight: 1 }, { type: 'fixed' });
  const crate = add(-1, 0.25, box(0.5), { velocity: [4, 0], friction: 0, lockRotation: true });
  run(1, () => expect(where(crate)[0]).toBeLessThan(-0.17));
});

test.each([
  ['a fast marble rolls', ({ add, ball }) => add(0, 0.05, ball(0.05), { velocity: [12, 0], spin: -240 })],
  ['a ball bounces', ({ add, ball }) => add(0.3, 2, ball(0.2), { velocity: [1, 0], restitution: 0.8 })],
])('at 30 Hz %s on tiles as on a box', async (_, create) => {
  const trace = async (x, y, floor) => {
    const lab = await createLabs(PhysicsWorld2D, 2)({ rate: 30 });
    lab.add(x, y, floor, { type: 'fixed' });
    const body = create(lab);
    const path = [];
    lab.run(2, () => path.push(...lab.where(body)));
    return path;
  };
  const tiles = { type: 'tiles', cells: Array(64).fill(1), columns: 32, tileWidth: 1, tileHeight: 1 };
  expectNear(await trace(-2, 0, tiles), await trace(14, -0.5, { type: 'box', width: 32, height: 1 }), 0.01);
});

test('in pixels with no unitsPerMeter, a bullet keeps its speed and a crate that lands hard comes up at once', async () => {
  const { add, ball, box, run, where } = await createLabs(PhysicsWorld2D, 2, { space: 'screen' })({ gravity: 1500 });
  add(0, -50, box(1000, 100), { type: 'fixed' });
  const bullet = add(0, 900, ball(4), { velocity: [900, 0], gravity: false });
  const crate = add(0, 200, box(48));
  run(1);
  expect([where(bullet)[0], where(crate)[1]]).toEqual([expect.closeTo(900, 1), expect.closeTo(24, 0)]);
});

test.each(['ball', 'box'])('a fast %s on tiles goes at full speed up to a thin wall, and no farther', async (shape) => {
  for (const way of [1, -1]) {
    const lab = await createLabs(PhysicsWorld2D, 2)();
    const cells = Array.from({ length: 160 }, (_, at) => at >= 80 || at % 79 === 0);
    lab.add(
      -10,
      0.25,
      { type: 'tiles', cells, columns: 80, tileWidth: 0.25, tileHeight: 0.25 },
      { type: 'fixed', friction: 0 },
    );
    const body = lab.add(0, 0.05, shape === 'ball' ? lab.ball(0.05) : lab.box(0.1), {
      velocity: [50 * way, 0],
      friction: 0,
    });
    lab.run(0.3, (step) => expect(lab.where(body)[0] * way).toBeCloseTo(Math.min((step * 50) / 60, 9.7), 1));
  }
});

test.each([1, 2, 3])('no fast body that skims a floor of tiles gets out of their room, seed %d', async (seed) => {
  const { add, ball, box, capsule, run, where } = await createLabs(PhysicsWorld2D, 2)({ rate: 30 * seed });
  const cells = Array.from({ length: 400 }, (_, at) => at < 40 || at >= 360 || (at + 1) % 40 < 2 || at === 340);
  add(-5, 2.25, { type: 'tiles', cells, columns: 40, tileWidth: 0.25, tileHeight: 0.25 }, { type: 'fixed' });
  const bodies = Array.from({ length: 24 }, (_, at) => {
    const shape = [ball(0.05), box(0.3, 0.1), capsule(0.03, 0.1)][at % 3];
    const velocity = [60 * Math.sin(at * seed + 1), -20 * (at % 4)];
    return add(at / 6 - 4.4, 0.05, shape, { velocity, restitution: (at % 5) / 5, group: 2, mask: 1 });
  });
  run(1.5);
  expect(bodies.map(where).filter(([x, y]) => Math.abs(x) > 4.75 || y < 0 || y > 2)).toEqual([]);
});
