import { describe, expect, test } from 'vitest';
import { createStage, expectNear, GRAVITY, STEP, withCode } from './support/stage.js';

const SPACE = { gravity: [0, 0, 0] };

describe('settings', () => {
  test('mass is given, or is volume times density, and can be changed', async () => {
    const { box } = await createStage();
    expectNear(box([0, 0, 0], { density: 3 }, [2, 1, 1]).mass, 6);
    const body = box([5, 0, 0], { mass: 4 });
    body.mass = 8;
    expectNear(body.applyImpulse(4, 0, 0).getVelocity(), [0.5, 0, 0]);
  });

  test('a ball bounces by its own restitution on a floor that has none', async () => {
    const { ball, floor, run } = await createStage(SPACE);
    floor();
    const body = ball([0, 2, 0], { restitution: 0.8, velocity: [0, -5, 0] });
    run(60);
    expectNear(body.getVelocity()[1], 4, 0.05);
  });

  test('damping takes speed and spin away at its rate', async () => {
    const { ball, run } = await createStage(SPACE);
    const body = ball([0, 0, 0], {
      linearDamping: 1,
      angularDamping: 2,
      velocity: [9, 0, 0],
      angularVelocity: [0, 9, 0],
    });
    run(60);
    expectNear([body.getVelocity()[0], body.getAngularVelocity()[1]], [9 / Math.E, 9 / Math.E ** 2], 0.05);
  });

  test('locked axes hold against gravity, blows and velocities', async () => {
    const { box, run } = await createStage();
    const body = box([0, 0, 0], { lockPosition: 'yz', lockRotation: 'xz', velocity: [0, 3, 0] });
    body.applyImpulse(1, 1, 1).applyAngularImpulse(0.1, 0.1, 0.1);
    run(60);
    expectNear(body.node.getPosition(), [1, 0, 0]);
    expectNear(body.getAngularVelocity(), [0, 0.6, 0]);
    body.configure({ lockPosition: true });
    expect(body.getVelocity()).toEqual([0, 0, 0]);
  });

  test('gravity can be scaled or turned off for a body, and changed for the world, which wakes sleepers', async () => {
    const { world, box, floor, run } = await createStage();
    floor();
    const [half, none, resting] = [
      box([0, 99, 0], { gravityScale: 0.5 }),
      box([3, 9, 0], { gravity: false }),
      box([6, 0.5, 0]),
    ];
    run(120);
    expectNear(half.getVelocity()[1], -GRAVITY, 0.001);
    expect([none.node.y, resting.sleeping]).toEqual([9, true]);
    world.gravity = [0, 2, 0];
    run(60);
    expect(world.gravity).toEqual([0, 2, 0]);
    expectNear(resting.node.y, 1.5, 0.02);
  });

  test("two bodies meet only if each is in the other's mask", async () => {
    const { box, floor, run } = await createStage();
    floor({ group: 2, mask: 1 });
    const bodies = [{}, { group: 4 }, { mask: 1 }].map((options, index) => box([index * 3, 0.6, 0], options));
    run(120);
    expect(bodies.map(({ node }) => node.y > 0)).toEqual([true, false, false]);
    bodies[0].configure({ mask: 1 });
    run(60);
    expect(bodies[0].node.y).toBeLessThan(-1);
  });

  test('a body at rest falls asleep unless it may not, and a push wakes it', async () => {
    const { world, box, floor, run } = await createStage();
    floor();
    const [sleeper, restless] = [box([0, 0.5, 0]), box([3, 0.5, 0], { canSleep: false })];
    run(120);
    expect([sleeper.sleeping, restless.sleeping, world.activeBodies, world.contacts]).toEqual([true, false, 1, 2]);
    sleeper.applyImpulse(0, 3, 0);
    run(10);
    expect(sleeper.node.y).toBeGreaterThan(0.8);
    sleeper.sleeping = true;
    const height = sleeper.node.y;
    run(10);
    expect(sleeper.node.y).toBe(height);
  });

  test('the type can change', async () => {
    const { box, floor, run } = await createStage();
    floor();
    const body = box([0, 3, 0], { type: 'fixed' });
    run(10);
    body.type = 'dynamic';
    run(120);
    expectNear(body.node.y, 0.5, 0.01);
    body.type = 'kinematic';
    body.node.y = 4;
    run(10);
    expect(body.node.y).toBe(4);
    body.type = 'dynamic';
    run(120);
    expectNear(body.node.y, 0.5, 0.01);
  });
});

describe('motion', () => {
  test('a force or a torque lasts for one step', async () => {
    const { box, run } = await createStage(SPACE);
    const body = box([0, 0, 0], { mass: 2 });
    body.applyForce(60, 0, 0).applyForce(60, 0, 0).applyTorque(0, 20, 0);
    run(5);
    expectNear(body.getVelocity(), [60 * STEP, 0, 0]);
    expectNear(body.getAngularVelocity(), [0, 60 * STEP, 0]);
  });

  test('an impulse or a force off the centre also turns a body', async () => {
    const { box, run } = await createStage(SPACE);
    const struck = box([0, 0, 0]).applyImpulse(1, 0, 0, [0, 0.5, 0]);
    const pushed = box([5, 0, 0]).applyForce(60, 0, 0, [5, 0.5, 0]);
    run(1);
    for (const body of [struck, pushed]) expectNear([body.getVelocity()[0], body.getAngularVelocity()[2]], [1, -3]);
  });

  test('a teleport moves body and node at once, and keeps the velocity', async () => {
    const { world, box } = await createStage();
    const body = box([0, 0, 0], { velocity: [1, 0, 0] }).teleport(9, 8, 7, [0, 2, 0, 0]);
    expect([body.node.getPosition(), body.node.getRotation()]).toEqual([
      [9, 8, 7],
      [0, 1, 0, 0],
    ]);
    expect(world.overlapPoint([9, 8, 7])).toEqual([body]);
    expect(body.getVelocity()).toEqual([1, 0, 0]);
  });

  test('a kinematic body sweeps to its node and carries what is on it', async () => {
    const { box, run } = await createStage();
    const platform = box([0, -0.5, 0], { type: 'kinematic' }, [10, 1, 10]);
    const crate = box([0, 0.5, 0]);
    run(120);
    run(120, (step) => platform.node.setPosition(step * STEP, -0.5, 0));
    expectNear(crate.getVelocity(), [1, 0, 0], 0.01);
  });

  test('a kinematic body with a velocity moves its node, however slowly, until that is 0', async () => {
    const { world, box, run } = await createStage();
    const body = box([0, 0, 0], { type: 'kinematic' }).setVelocity(0.01, 0, 0);
    const spinner = box([0, 5, 0], { type: 'kinematic', angularVelocity: [0, Math.PI / 10, 0] });
    run(600);
    expectNear(body.node.x, 0.1, 0.001);
    expectNear(spinner.node.getRotation(), [0, 1, 0, 0], 0.001);
    body.setVelocity(0, 0, 0).node.x = 7;
    run(2);
    expect(world.overlapPoint([7, 0, 0])).toEqual([body]);
  });

  test.each([0.3, 1.7, 2.5, 4.9])('300 m/s into a thin wall %d m further on is one hit', async (extra) => {
    const { world, box, mesh, sphere, run } = await createStage(SPACE);
    for (const [lane, type] of ['fixed', 'kinematic', 'dynamic'].entries()) {
      const wall = box([0, 0, lane * 50], { type, mass: 1e6 }, [0.01, 10, 10]);
      const node = mesh(sphere, [-10 - extra, 0, lane * 50]).setScale(extra > 2 ? 20 : 0.1);
      const bullet = world.addBody(node, { continuous: true, velocity: [300, 0, 0] });
      node.setScale(0.1);
      const hits = [];
      bullet.onContactBegin.add((other) => hits.push(other));
      run(30);
      expect(hits, type).toEqual([wall]);
      expect(node.x, type).toBeLessThan(wall.node.x);
    }
  });
});

describe('bad input', () => {
  test.each([
    [{ mass: 0 }, RangeError],
    [{ friction: Number.NaN }, RangeError],
    [{ restitution: 2 }, RangeError],
    [{ group: 1 << 16 }, RangeError],
    [{ velocity: [0, Number.POSITIVE_INFINITY, 0] }, RangeError],
    [{ velocity: [0, 1] }, /velocity is \[0, 1\]/],
    [{ type: 'static' }, /"static".*fixed/],
    [{ frction: 1 }, /"frction"/],
    [{ lockRotation: 'w' }, /"w"/],
    [{ sensor: 1 }, /true or false/],
  ])('%o is refused, and leaves no body', async (options, error) => {
    const { world, mesh, cube } = await createStage();
    const node = mesh(cube);
    expect(() => world.addBody(node, options)).toThrow(error);
    expect([world.getBody(node), world.bodyCount]).toEqual([null, 0]);
  });

  test('a node has one body, and must be a live node', async () => {
    const { world, box, mesh, cube } = await createStage();
    expect(() => world.addBody(box([0, 0, 0]).node)).toThrow(withCode('DUPLICATE_BODY'));
    expect(() => world.addBody({})).toThrow(withCode('INVALID_ARGUMENT'));
    const dead = mesh(cube, [0, 0, 0], null);
    dead.dispose();
    expect(() => world.addBody(dead)).toThrow(withCode('DISPOSED'));
  });

  test('numbers that are not finite never reach the solver', async () => {
    const { world, box, run } = await createStage();
    const body = box([0, 0, 0]);
    for (const method of [
      'setVelocity',
      'setAngularVelocity',
      'applyForce',
      'applyTorque',
      'applyImpulse',
      'applyAngularImpulse',
      'teleport',
    ]) {
      for (const bad of [Number.NaN, 1e39, undefined, '1']) expect(() => body[method](0, bad, 0)).toThrow(RangeError);
    }
    expect(() => body.teleport(0, 0, 0, [0, 0, 0, 0])).toThrow(RangeError);
    for (const bad of [0, -1, Number.NaN, undefined]) expect(() => world.step(bad)).toThrow(RangeError);
    body.node.x = 1e40;
    run(60);
    expectNear(body.getVelocity(), [0, -GRAVITY, 0], 0.001);
  });
});
