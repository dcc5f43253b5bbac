import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { createStage, expectNear } from './support/stage.js';

const square = (size) => [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1].map((value) => (value * size) / 2);

/** Each has its top at y = 0 about the origin. */
const FLOORS = {
  box: (size) => ({ type: 'box', width: size, height: 1, depth: size, position: [0, -0.5, 0] }),
  mesh: (size) => ({ type: 'mesh', points: square(size), indices: [0, 2, 1, 0, 3, 2] }),
  hull: (size) => ({ type: 'hull', points: [...square(size), 0, -3, 0] }),
  cylinder: (size) => ({ type: 'cylinder', radius: size / 2, height: 1, position: [0, -0.5, 0] }),
  heightField: (size) => ({ type: 'heightField', heights: Array(9).fill(0), columns: 3, width: size, depth: size }),
};

test.each([['mesh', 50, 0], ['box', 2000, 0.2], ...Object.keys(FLOORS).map((type) => [type, 100_000, 0])])(
  'a character stays on a %s of %d m, tilted by %d',
  async (type, size, tilt) => {
    const { world, scene, run } = await createStage();
    world.addBody(scene.add(new SceneNode()).setEuler(0, 0, tilt), { type: 'fixed', collider: FLOORS[type](size) });
    const node = scene.add(new SceneNode()).setPosition(0, 0.02, 0);
    const hero = world.addCharacter(node, { height: 1.8, radius: 0.4, offset: 0.9 });
    run(20);
    let [error, falls] = [0, 0];
    run(300, (step) => {
      hero.walk(3 * Math.cos(step / 30), 3 * Math.sin(step / 30));
      error = Math.max(error, Math.abs((node.y + 0.4) * Math.cos(tilt) - node.x * Math.sin(tilt) - 0.4));
      if (!hero.grounded) falls++;
    });
    expect(error).toBeLessThan(0.001);
    expect([falls, hero.touching.length]).toEqual([0, 1]);
  },
);

test('a character gets out of a large floor, steps onto a large slab and stops at a large wall', async () => {
  const { world, scene, box, run } = await createStage();
  box([0, -5, 0], { type: 'fixed' }, [4000, 10, 4000]);
  box([1002, 0, 0], { type: 'fixed' }, [2000, 0.5, 4000]);
  box([1005, 0, 0], { type: 'fixed' }, [2000, 900, 4000]);
  const node = scene.add(new SceneNode()).setPosition(0, -0.3, 0);
  const hero = world.addCharacter(node, { height: 1.8, radius: 0.4, offset: 0.9 });
  run(2);
  expectNear(node.y, 0, 0.001);
  hero.walk(4, 0);
  run(120);
  expectNear(node.getPosition(), [4.6, 0.25, 0], 0.002);
});

test.each([
  { type: 'sphere', radius: 0.3 },
  { type: 'box', width: 0.4, height: 0.6, depth: 0.5 },
  { type: 'capsule', radius: 0.2, height: 0.9 },
  { type: 'cylinder', radius: 0.3, height: 0.5 },
])('a $type finds the corner of a large box where it finds that of a small one', async (shape) => {
  const { world, box, run } = await createStage();
  for (const [size, group] of [
    [4, 1],
    [4096, 2],
  ]) {
    box([-size / 2, -size / 2, -size / 2], { type: 'fixed', group }, [size, size, size]);
  }
  run(1);
  let hits = 0;
  for (let turn = 0; turn < 40; turn++) {
    const rotation = [Math.sin(turn), Math.cos(3 * turn), Math.sin(5 * turn), 1];
    const origin = [1 + Math.sin(7 * turn), 2, 1 + Math.cos(11 * turn)];
    const direction = [-0.6, -1, -0.6];
    const [small, large] = [1, 2].map((mask) =>
      world.shapeCast(shape, origin, direction, { mask, rotation, maxDistance: 4 }),
    );
    expect(large === null).toBe(small === null);
    if (large === null) continue;
    hits++;
    expectNear(large.distance, small.distance, 0.003);
    const overlapsAt = (distance) => {
      const position = origin.map((start, axis) => start + (direction[axis] * distance) / Math.hypot(...direction));
      return world.overlapShape(shape, position, { mask: 2, rotation }).length;
    };
    expect([-0.001, 0.001].map((beyond) => overlapsAt(large.distance + beyond))).toEqual([0, 1]);
  }
  expect(hits).toBeGreaterThan(15);
});

test('a small ball lands on a height field of large cells where rays do', async () => {
  const { world, scene } = await createStage();
  const heights = Array.from({ length: 20 }, (_, at) => 20 * Math.sin(at * at));
  const collider = { type: 'heightField', heights, columns: 5, width: 400, depth: 240 };
  world.addBody(scene.add(new SceneNode()), { type: 'fixed', collider });
  for (let shot = 1; shot < 30; shot++) {
    const origin = [150 * Math.sin(shot), 60, 70 * Math.cos(3 * shot)];
    const direction = shot % 2 ? [0, -1, 0] : [0.5 * Math.sin(5 * shot), -1, 0.5 * Math.cos(shot)];
    const ray = world.raycast(origin, direction);
    const ball = world.shapeCast({ type: 'sphere', radius: 0.01 }, origin, direction);
    expectNear([...ball.point, ...ball.normal], [...ray.point, ...ray.normal], 0.02);
  }
});

test.each(['hull', 'cylinder'])('rays meet a tilted %s of 5 km on its face, and know its inside', async (type) => {
  const { world, scene, run } = await createStage();
  world.addBody(scene.add(new SceneNode()).setEuler(0, 0, 0.2), { type: 'fixed', collider: FLOORS[type](5000) });
  for (let shot = 0; shot < 40; shot++) {
    const [x, z] = [5 * Math.sin(shot), 5 * Math.cos(3 * shot)];
    const { point, normal } = world.raycast([x, 9, z], [0, -1, 0]);
    expectNear([...point, ...normal], [x, x * Math.tan(0.2), z, -Math.sin(0.2), Math.cos(0.2), 0]);
    run(1);
  }
  expect(world.raycastAll([0, -0.5, 0], [0, 1, 0]).map(({ distance }) => distance)).toEqual([0]);
  expect(world.raycast([0, 9, 0], [0, -1, 0], { maxDistance: 8.99 })).toBe(null);
});
