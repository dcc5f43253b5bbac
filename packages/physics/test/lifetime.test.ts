import { flushPendingDisposals } from '@tickwork/lifetime';
import { NodePool, SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { captureLog, createStage, expectNear, withCode } from './support/stage.js';

describe('a body follows its node', () => {
  test('it leaves with the node before the next step, and what rested on it falls', async () => {
    const { world, box, run } = await createStage();
    const shelf = box([0, 0, 0], { type: 'fixed' });
    const crate = box([0, 1, 0]);
    run(120);
    shelf.node.removeFromParent();
    expect([shelf.simulated, shelf.disposed, world.bodyCount, world.overlapPoint([0, 0, 0])]).toEqual([
      false,
      false,
      1,
      [],
    ]);
    run(30);
    expect(crate.node.y).toBeLessThan(0);
  });

  test('nodes that are held out of the scene, as a preloaded level is, get no warning; a forgotten one does', async () => {
    const messages = captureLog();
    const { world, scene, mesh, cube, run } = await createStage();
    const level = scene.keep(new SceneNode());
    world.addBody(mesh(cube, [0, 0, 0], level));
    run(5);
    expect(messages).toEqual([]);
    world.addBody(mesh(cube, [0, 0, 0], null));
    run(5);
    expect(messages).toEqual([expect.stringContaining('no node of one is in a Scene')]);
  });

  test('it waits until its node is in a scene, and keeps a velocity for then', async () => {
    const messages = captureLog();
    const { world, scene, mesh, cube, run } = await createStage();
    const body = world.addBody(mesh(cube, [0, 0, 0], null)).setVelocity(2, 0, 0);
    run(5);
    expect(messages).toEqual([expect.stringContaining('no node of one is in a Scene')]);
    expect(body.node.getPosition()).toEqual([0, 0, 0]);
    expect(() => body.applyImpulse(1, 0, 0)).toThrow(withCode('BODY_NOT_IN_SCENE'));
    scene.add(body.node);
    run(30);
    expectNear(body.node.x, 1);
  });

  test.each([0, 1, 50])('it comes back from a pool after %d steps, at rest, in its new place', async (steps) => {
    const { world, scene, mesh, cube, run } = await createStage({ gravity: [0, 0, 0] });
    const pool = scene.keep(new NodePool(() => world.addBody(mesh(cube, [0, 0, 0], null)).node));
    const node = pool.acquire(scene);
    const body = world.getBody(node).setVelocity(5, 0, 0).setAngularVelocity(1, 0, 0);
    run(10);
    pool.release(node);
    run(steps, flushPendingDisposals);
    expect(pool.acquire(scene).setPosition(0, 9, 0)).toBe(node);
    run(10);
    expect([body.simulated, node.getPosition(), body.getAngularVelocity()]).toEqual([true, [0, 9, 0], [0, 0, 0]]);
  });

  const REPARENTINGS = {
    add: (group, node) => group.add(node),
    attach: (group, node) => group.attach(node),
    'remove, then add': (group, node) => group.add(node.removeFromParent()),
    'a new parent for its parent': (group, node) => group.add(node.parent),
    'attach for its parent': (group, node) => group.attach(node.parent),
  };
  test.each(Object.keys(REPARENTINGS))('reparenting by %s changes nothing', async (way) => {
    async function tumble(reparent) {
      const { world, scene, mesh, cube, floor, run } = await createStage();
      floor();
      const group = scene.add(new SceneNode()).setPosition(4, 5, 6).setEuler(1, 2, 3);
      const body = world.addBody(mesh(cube, [0, 1, 0], scene.add(new SceneNode())), { angularVelocity: [3, 1, 4] });
      let events = 0;
      for (const signal of [world.onContactBegin, world.onContactEnd]) signal.add(() => events++);
      run(60, (step) => step === 30 && reparent?.(group, body.node));
      return { motion: [body.getVelocity(), body.getAngularVelocity(), events], matrix: body.node.getWorldMatrix() };
    }
    const [plain, reparented] = [await tumble(null), await tumble(REPARENTINGS[way])];
    expect(reparented.motion).toEqual(plain.motion);
    expectNear(reparented.matrix, plain.matrix, 1e-6);
  });

  test.each(['fixed', 'kinematic', 'dynamic'])('a %s body goes where its node or an ancestor is put', async (type) => {
    const { world, scene, mesh, cube, run } = await createStage({ gravity: [0, 0, 0] });
    const outer = scene.add(new SceneNode());
    const body = world.addBody(mesh(cube, [1, 0, 0], outer.add(new SceneNode())), { type });
    run(120);
    body.node.x = 3;
    outer.setPosition(0, 10, 0).setEuler(0, 0, Math.PI / 2);
    run(1);
    expect(world.overlapPoint([0, 13, 0])).toEqual([body]);
    expectNear(body.node.getWorldPosition(), [0, 13, 0]);
  });

  test('a listener on one node may move or remove bodies that are yet to be written', async () => {
    const { box, run } = await createStage();
    const [first, moved, removed] = [0, 3, 6].map((x) => box([x, 0, 0]));
    run(5);
    const height = removed.node.y;
    first.node.onTransform.once(() => moved.teleport(3, 50, 0) && removed.node.removeFromParent());
    run(1);
    expect([moved.node.y, removed.node.y]).toEqual([50, height]);
  });

  test('a node and its parent can change places', async () => {
    const { world, scene, mesh, cube, box, run } = await createStage({ gravity: [0, 0, 0] });
    const outer = box([0, 0, 0], { type: 'fixed' });
    const inner = world.addBody(mesh(cube, [3, 0, 0], outer.node), { type: 'fixed' });
    scene.add(inner.node.removeFromParent().add(outer.node).parent);
    outer.node.y = 5;
    run(1);
    expect(world.overlapPoint([3, 5, 0])).toEqual([outer]);
  });

  test('under a dynamic body, a kinematic one rides along and a dynamic one goes its own way', async () => {
    const { world, mesh, cube, box, run } = await createStage({ gravity: [0, 0, 0] });
    const parent = box([0, 0, 0], { velocity: [1, 0, 0] });
    const free = world.addBody(mesh(cube, [0, 5, 0], parent.node));
    const rider = world.addBody(mesh(cube, [0, -5, 0], parent.node), { type: 'kinematic' });
    run(180);
    expectNear(free.node.getWorldPosition(), [0, 5, 0]);
    expect(world.overlapPoint([3, -5, 0])).toEqual([rider]);
  });
});

describe('disposal', () => {
  test('the flush frees a removed body with its joints, and spares the other body', async () => {
    const { world, box, run } = await createStage();
    const [hook, weight] = [box([0, 0, 0], { type: 'fixed' }), box([0, -2, 0])];
    const joint = world.addJoint(weight, hook, { type: 'fixed' });
    run(5);
    hook.node.removeFromParent();
    flushPendingDisposals();
    expect([hook.disposed, joint.disposed, weight.disposed, weight.joints]).toEqual([true, true, false, []]);
    run(30);
    expect(weight.node.y).toBeLessThan(-3);
  });

  test('joints come back with their bodies', async () => {
    const { world, scene, mesh, cube, run } = await createStage();
    const group = scene.keep(new SceneNode());
    const hook = world.addBody(mesh(cube, [0, 0, 0], group), { type: 'fixed' });
    const weight = world.addBody(mesh(cube, [0, -2, 0], group));
    world.addJoint(weight, hook, { type: 'fixed' });
    for (const x of [10, 20]) {
      scene.add(group).x = x;
      run(60);
      expectNear(weight.node.getWorldPosition(), [x, -2, 0], 0.001);
      group.removeFromParent();
      run(3);
    }
  });

  test('a disposed body leaves its node, which can get another', async () => {
    const { world, box, run } = await createStage();
    const body = box([0, 0, 0]);
    const { node } = body;
    body.dispose();
    body.dispose();
    const next = world.addBody(node, { type: 'fixed' });
    run(10);
    expect([node.y, world.bodyCount, world.overlapPoint([0, 0, 0])]).toEqual([0, 1, [next]]);
    next.dispose();
    expect([node.onTransform.count, node.onEnter.count, node.parent.onTransform.count]).toEqual([0, 0, 0]);
  });

  test('using a removed body throws, and never reaches the body that took its place', async () => {
    const { world, box, run } = await createStage({ gravity: [0, 0, 0] });
    const old = box([0, 0, 0]);
    old.dispose();
    run(1);
    const next = box([0, 0, 0]);
    const uses = [
      () => old.applyImpulse(1, 0, 0),
      () => old.setVelocity(1, 0, 0),
      () => old.teleport(1, 0, 0),
      () => old.configure({ mass: 5 }),
      () => old.setCollider(),
      () => world.addJoint(old, next, { type: 'fixed' }),
    ];
    for (const use of uses) expect(use).toThrow(withCode('DISPOSED'));
    run(1);
    expect([old.getVelocity(), old.sleeping, next.node.x, next.mass]).toEqual([[0, 0, 0], false, 0, 1]);
  });

  test('a removed body can be collected', async () => {
    const { box, floor, run } = await createStage();
    floor();
    const weak = new WeakRef(box([0, 0.5, 0]));
    run(5);
    weak.deref().node.removeFromParent();
    flushPendingDisposals();
    run(1);
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    expect(weak.deref()).toBeUndefined();
  });

  const BALL = { type: 'sphere', radius: 0.1 };
  test.each([
    ['raycastAll', (world) => world.raycastAll([0, 5, 0], [0, -1, 0])],
    ['raycast', (world) => world.raycast([0, 5, 0], [0, -1, 0], { filter: () => false })],
    ['shapeCast', (world) => world.shapeCast(BALL, [0, 5, 0], [0, -1, 0], { filter: () => false })],
    ['overlapShape', (world, exclude) => world.overlapShape(BALL, [0, 0, 0], { exclude })],
  ])('so can one that the last %s saw', async (_, query) => {
    const { world, box, run } = await createStage();
    const weak = new WeakRef(box([0, 0, 0]));
    run(1);
    query(world, weak.deref());
    weak.deref().node.removeFromParent();
    flushPendingDisposals();
    run(1);
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    expect(weak.deref()).toBeUndefined();
  });
});
