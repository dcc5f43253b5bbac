// A body and its node stay together, whatever the node's listeners write or throw.
import { SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { captureLog, createStage, expectNear } from './support/stage.js';

const fail = () => {
  throw new Error('a bug in the game');
};

describe.each(['before', 'after'])('a listener that was added %s the body', (when) => {
  async function createListened(signal, listener, options = {}) {
    const stage = await createStage({ gravity: [0, 0, 0] });
    const { world, scene, mesh, cube } = stage;
    const node = scene.keep(mesh(cube));
    let isOn = false;
    const listen = () => node[signal].add(() => isOn && listener(node, stage));
    if (when === 'before') listen();
    const body = options.height ? world.addCharacter(node, options) : world.addBody(node, options);
    if (when === 'after') listen();
    isOn = true;
    const isTogether = (one = body) => world.overlapPoint(one.node.getWorldPosition()).includes(one);
    return { ...stage, node, body, isTogether };
  }

  test.each([{}, { type: 'kinematic' }, { height: 1 }])('wraps %o round the screen', async (options) => {
    const wrap = (node) => node.x > 2 && node.setPosition(-2, 0, 0);
    const { node, body, isTogether, run } = await createListened('onTransform', wrap, options);
    if (options.height) body.walk(6.1, 0);
    else body.setVelocity(6.1, 0, 0);
    run(110, () => expect(isTogether()).toBe(true));
    expectNear(node.x, -2 + (10 * 6.1) / 60);
  });

  test('that only reads hears of one write a step, and changes nothing', async () => {
    let calls = 0;
    const motion = { velocity: [1, 2, 3], angularVelocity: [3, 1, 2], group: 2, mask: 1 };
    const { node, box, run } = await createListened('onTransform', () => calls++, motion);
    const twin = box([0, 0, 0], motion);
    run(30);
    expect([calls, node.getMatrix()]).toEqual([30, twin.node.getMatrix()]);
  });

  test('resizes the body, and gives it another parent', async () => {
    let parent = null;
    const change = (node, { scene }) => {
      if (parent) return;
      parent = scene.add(new SceneNode()).setPosition(0, 50, 0);
      parent.attach(node.setScale(4));
    };
    const { world, node, isTogether, run } = await createListened('onTransform', change, { velocity: [6, 0, 0] });
    run(10);
    expectNear(node.getWorldPosition(), [1, 0, 0]);
    expectNear(world.raycast([1, 9, 0], [0, -1, 0]).point[1], 2);
    parent.z = 20;
    expect(isTogether()).toBe(true);
  });

  test('throws in a step: the node still turns, and the bodies under it follow', async () => {
    const motion = { velocity: [300, 0, 0], angularVelocity: [0, 6, 0] };
    const { world, node, mesh, cube, isTogether, run } = await createListened('onTransform', fail, motion);
    const lamp = world.addBody(mesh(cube, [0, 3, 0], node), { type: 'fixed' });
    captureLog();
    expect(() => run(1)).toThrow('a bug');
    expectNear(node.getRotation()[1], Math.sin(0.05), 1e-3);
    expect([isTogether(), isTogether(lamp)]).toEqual([true, true]);
  });

  test('throws when the node is moved', async () => {
    const { node, isTogether } = await createListened('onTransform', fail, { type: 'fixed' });
    expect(() => node.setPosition(9, 0, 0)).toThrow('a bug');
    expect(isTogether()).toBe(true);
  });

  test('throws when the node leaves', async () => {
    const { world, node, run } = await createListened('onExit', fail, { type: 'fixed' });
    expect(() => node.removeFromParent()).toThrow('a bug');
    run(1);
    expect(world.overlapPoint([0, 0, 0])).toEqual([]);
  });

  test('throws when the node comes back under another parent', async () => {
    const { scene, node, isTogether, run } = await createListened('onEnter', fail, { type: 'fixed' });
    const parent = scene.add(new SceneNode()).setPosition(7, 0, 0);
    node.removeFromParent();
    expect(() => parent.add(node)).toThrow('a bug');
    run(1);
    expect(isTogether()).toBe(true);
  });
});
