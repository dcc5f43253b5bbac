import { QueryHit } from '@tickwork/physics';
import { SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { createStage, expectNear, withCode } from './support/stage.js';

const RIGHT = [3, 0, 0];
const ORIGIN = [0, 0, 0];

describe.each([
  ['before any step', 0],
  ['after a step', 1],
])('%s', (_, steps) => {
  async function createRow() {
    const stage = await createStage({ gravity: [0, 0, 0] });
    const sensor = stage.box([2, 0, 0], { sensor: true, type: 'fixed' });
    const far = stage.box([9, 0, 0], { group: 2 });
    const near = stage.world.addBody(stage.mesh(stage.cube, [5, 0, 0]).setEuler(0, Math.PI / 2, Math.PI));
    stage.run(steps);
    return { ...stage, sensor, near, far };
  }

  test('a ray finds the nearest solid body, in the result that it is given', async () => {
    const { world, near } = await createRow();
    const out = new QueryHit();
    expect(world.raycast(ORIGIN, RIGHT, {}, out)).toBe(out);
    expect(out.body).toBe(near);
    expectNear([out.distance, ...out.point, ...out.normal], [4.5, 4.5, 0, 0, -1, 0, 0]);
    expect([world.raycast(ORIGIN, RIGHT, { maxDistance: 4 }, out), out.body]).toEqual([null, null]);
  });

  test('masks, exclusion, sensors and a filter choose what is seen', async () => {
    const { world, sensor, near, far } = await createRow();
    const options = [{ mask: 2 }, { exclude: near }, { sensors: true }, { filter: (body) => body !== near }];
    const found = options.map((each) => [far, sensor].indexOf(world.raycast(ORIGIN, RIGHT, each).body));
    expect(found).toEqual([0, 0, 1, 0]);
  });

  test('raycastAll lists bodies nearest first, and uses its hits again', async () => {
    const { world } = await createRow();
    const out = world.raycastAll(ORIGIN, RIGHT, { sensors: true });
    expectNear(
      out.map(({ distance }) => distance),
      [1.5, 4.5, 8.5],
    );
    const [first] = out;
    expect(world.raycastAll(ORIGIN, RIGHT, { mask: 2 }, out)).toHaveLength(1);
    expect(out[0]).toBe(first);
  });

  test('a shape stops where it touches', async () => {
    const { world, near } = await createRow();
    const hit = world.shapeCast({ type: 'sphere', radius: 1 }, [0, 0.2, 0], RIGHT);
    expect(hit.body).toBe(near);
    expectNear([hit.distance, ...hit.point, ...hit.normal], [3.5, 4.5, 0.2, 0, -1, 0, 0], 0.005);
    const lying = { rotation: [0, 0, 1, 1] };
    expectNear(world.shapeCast({ type: 'capsule', radius: 0.1, height: 4 }, ORIGIN, RIGHT, lying).distance, 2.5, 0.005);
    expectNear(world.shapeCast({ type: 'hull', points: [1, 0, 0] }, ORIGIN, RIGHT).distance, 3.5, 0.005);
  });

  test('overlaps come in the order in which bodies entered', async () => {
    const { world, near, far } = await createRow();
    const out = [null, null, null];
    expect(world.overlapShape({ type: 'box', width: 30, height: 1, depth: 1 }, ORIGIN, {}, out)).toBe(out);
    expect(out.map((body) => [far, near].indexOf(body))).toEqual([0, 1]);
    expect(world.overlapPoint([7, 0, 0], {}, out)).toHaveLength(0);
  });

  test('a body that has been moved is found only in its new place', async () => {
    const { world, near } = await createRow();
    near.node.y = 20;
    expect(world.raycast(ORIGIN, RIGHT).distance).toBe(8.5);
    expect(world.raycast([0, 20, 0], RIGHT).body).toBe(near);
  });

  test('a filter may change, remove, query or throw, and the world steps on', async () => {
    const { world, box, near, far, run } = await createRow();
    const meddle = (body) => {
      body.applyImpulse(0, 0, 1);
      box([0, 50, 0]);
      world.raycast([9, 9, 0], [0, -1, 0]);
      near.dispose();
      run(1);
      return true;
    };
    const hit = world.raycast(ORIGIN, RIGHT, { filter: meddle });
    expect(hit.body).toBe(far);
    expectNear(hit.distance, 8.5);
    const fail = () => {
      throw new Error('from the filter');
    };
    expect(() => world.overlapPoint([9, 0, 0], { filter: fail })).toThrow('from the filter');
    run(60);
    expectNear(far.getVelocity(), [0, 0, 1]);
    expect(() => world.raycast([9, 0, -9], [0, 0, 1], { filter: () => world.dispose() })).toThrow(withCode('DISPOSED'));
  });
});

test('a level sweep finds a height field, and an endless one that misses it ends', async () => {
  const { world, box, run } = await createStage();
  const collider = { type: 'heightField', heights: [0, 0, 0, 0, 0, 0, 9, 9, 9], columns: 3, width: 1, depth: 4 };
  const field = box([0, 0, 0], { type: 'fixed', collider });
  run(1);
  const ball = { type: 'sphere', radius: 0.5 };
  expect(world.shapeCast(ball, [-5, 4, -1], [1, 0, 1e-9])).toBeNull();
  expect(world.shapeCast(ball, [0, 4, -9], [0, 0, 1]).body).toBe(field);
  field.node.setEuler(0, Math.PI / 2, 0);
  const reach = 9 + 4 / 4.5 - 0.5 * Math.hypot(1, 1 / 4.5);
  expectNear(world.shapeCast(ball, [-9, 4, 0], [1, 0, 0]).distance, reach, 0.005);
});

test('a query that makes no sense is refused', async () => {
  const { world } = await createStage();
  expect(() => world.raycast(ORIGIN, [0, 0, 0])).toThrow(RangeError);
  expect(() => world.raycast([Number.NaN, 0, 0], RIGHT)).toThrow(RangeError);
  expect(() => world.raycast(ORIGIN, RIGHT, { maxDistance: -1 })).toThrow(RangeError);
  expect(() => world.raycast(ORIGIN, RIGHT, { exclude: new SceneNode() })).toThrow(
    /exclude is an instance of SceneNode. Pass a body/,
  );
  expect(() => world.raycast(ORIGIN, RIGHT, 10)).toThrow(withCode('INVALID_ARGUMENT'));
  expect(() => world.overlapShape({ type: 'mesh', points: [] }, ORIGIN)).toThrow(withCode('INVALID_ARGUMENT'));
});

test.each([
  { type: 'sphere', radius: 1 },
  { type: 'capsule', radius: 1, height: 3 },
  { type: 'box', width: 2, height: 2, depth: 2 },
])('a ray that starts inside a $type hits it at once, with a normal of zero', async (collider) => {
  const { world, box } = await createStage();
  box(ORIGIN, { collider });
  const hits = [world.raycast([0.3, 0.2, 0], RIGHT), ...world.raycastAll([0.3, 0.2, 0], RIGHT)];
  expect(hits.map(({ distance, normal }) => [distance, ...normal])).toEqual(Array(2).fill([0, 0, 0, 0]));
  // A flat face has a normal for a ray that starts on it. A round surface counts as inside.
  expectNear(world.raycast([-1, 0, 0], RIGHT).normal, [collider.type === 'box' ? -1 : 0, 0, 0]);
});
