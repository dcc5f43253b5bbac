import { flushPendingDisposals } from '@tickwork/lifetime';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { captureLog, createStage, expectNear, withCode } from './support/stage.js';

const SIGNALS = ['onContactBegin', 'onContactEnd', 'onTriggerEnter', 'onTriggerExit'];

/** Names the bodies, and logs what they and the world hear. */
function listen(world, bodies) {
  const heard = [];
  for (const [name, body] of Object.entries(bodies)) {
    body.node.name = name;
    for (const signal of SIGNALS) body[signal].add((other) => heard.push(`${name} ${signal} ${other.node.name}`));
  }
  for (const signal of world ? SIGNALS : []) {
    world[signal].add((first, second) => heard.push(`world ${signal} ${first.node.name} ${second.node.name}`));
  }
  return heard;
}

test('a contact is sent to both bodies and then to the world, with its point, normal and impulse', async () => {
  const { world, ball, floor, run } = await createStage({ gravity: [0, 0, 0] });
  const bodies = { ground: floor(), ball: ball([2, 1, 3], { mass: 2, velocity: [0, -4, 0], restitution: 1 }) };
  const heard = listen(world, bodies);
  const contacts = [];
  for (const body of Object.values(bodies)) {
    body.onContactBegin.add((_, { point, normal, impulse }) => contacts.push([...point, ...normal, impulse]));
  }
  run(30);
  expect(heard).toEqual(
    ['onContactBegin', 'onContactEnd'].flatMap((signal) => [
      `ground ${signal} ball`,
      `ball ${signal} ground`,
      `world ${signal} ground ball`,
    ]),
  );
  expectNear(contacts[0], [2, 0, 3, 0, -1, 0, 16], 0.1);
  expectNear(contacts[1], [2, 0, 3, 0, 1, 0, 16], 0.1);
});

test('events of one step come in the order in which the bodies entered, after the nodes have moved', async () => {
  const { world, box, floor, run } = await createStage();
  const boxes = [5, -9, 2, 30, -20].map((x) => box([x, 1, 0]));
  floor();
  const order = [];
  world.onContactBegin.add((first) => order.push(boxes.indexOf(first)) && expect(boxes[4].node.y).toBe(first.node.y));
  run(60);
  expect(order).toEqual([0, 1, 2, 3, 4]);
});

test('a compound begins and ends one contact with a body, and counts a manifold for each shape', async () => {
  const { world, scene, mesh, cube, floor, run } = await createStage();
  const table = scene.add(new SceneNode()).setPosition(0, 0.6, 0);
  for (const x of [-1, 1]) mesh(cube, [x, 0, 0], table);
  const ground = floor();
  const body = world.addBody(table);
  const heard = listen(null, { table: body });
  run(60);
  expect([heard.length, world.contacts, body.touching]).toEqual([1, 2, [ground]]);
  table.y = 9;
  run(2);
  expect([heard.length, world.contacts, body.touching]).toEqual([2, 0, []]);
});

test.each(['dynamic', 'kinematic'])('a sensor reports a %s body, and does not stop it', async (type) => {
  const { box, run } = await createStage({ gravity: [0, 0, 0] });
  const bodies = {
    gate: box([0, 0, 0], { type: 'fixed', sensor: true }),
    cart: box([-2, 0, 0], { type, velocity: [4, 0, 0] }),
  };
  const heard = listen(null, bodies);
  run(60);
  expect(heard).toEqual([
    'gate onTriggerEnter cart',
    'cart onTriggerEnter gate',
    'gate onTriggerExit cart',
    'cart onTriggerExit gate',
  ]);
  expectNear(bodies.cart.node.x, 2);
});

test('a sensor notices a continuous body that passes it within one step', async () => {
  const { box, ball, run } = await createStage({ gravity: [0, 0, 0] });
  const heard = listen(null, { gate: box([0, 0, 0], { type: 'fixed', sensor: true }, [0.1, 5, 5]) });
  ball([-7.5, 0, 0], { continuous: true, velocity: [300, 0, 0] }).node.name = 'shot';
  run(10);
  expect(heard).toEqual(['gate onTriggerEnter shot', 'gate onTriggerExit shot']);
});

test.each([true, false])('the end of a removed body goes only to the other, flushed or not (%s)', async (flushes) => {
  const { world, box, floor, run } = await createStage();
  const bodies = { ground: floor(), crate: box([0, 0.5, 0]) };
  run(120);
  const heard = listen(world, bodies);
  bodies.crate.node.removeFromParent();
  if (flushes) flushPendingDisposals();
  run(2);
  expect(heard).toEqual(['ground onContactEnd crate', 'world onContactEnd ground crate']);
});

test('a body that a listener has removed begins no more contacts', async () => {
  const { ball, box, run } = await createStage({ gravity: [0, 0, 0] });
  const shot = ball([0, 0, 0]);
  const heard = listen(null, {
    shot,
    left: box([-0.9, 0, 0], { type: 'fixed' }),
    right: box([0.9, 0, 0], { type: 'fixed' }),
  });
  shot.onContactBegin.add(() => shot.node.removeFromParent());
  run(3);
  expect(heard).toEqual(['shot onContactBegin left', 'left onContactBegin shot', 'left onContactEnd shot']);
});

test('listeners may change, add, remove and throw: all are called, the first error is thrown, and the world steps on', async () => {
  const messages = captureLog();
  const { world, box, floor, run } = await createStage();
  floor();
  const boxes = [0, 2, 4, 6, 8].map((x) => box([x, 0.5, 0]));
  const actions = [
    () => world.step(1 / 60),
    (body) => body.setCollider('sphere').teleport(2, 9, 0).configure({ sensor: true }),
    (body) => body.dispose(),
    () => boxes[2].applyImpulse(1, 0, 0),
    (body) => world.addJoint(box([8, 3, 0]), body, { type: 'fixed' }),
  ];
  for (const [index, body] of boxes.entries()) body.onContactBegin.once(() => actions[index](body));
  expect(() => run(1)).toThrow(withCode('REENTRANT_STEP'));
  expect(messages).toHaveLength(1);
  run(120);
  expect([boxes[1].node.y < -1, boxes[4].joints.length, world.bodyCount]).toEqual([true, 1, 6]);
});

test.each(['onContactBegin', 'onTransform'])('a listener of %s may dispose the world', async (signal) => {
  const { world, box, floor, run } = await createStage();
  floor();
  const boxes = [0, 2].map((x) => box([x, 0.5, 0], { velocity: [1, 0, 0] }));
  let calls = 0;
  for (const body of boxes) (body[signal] ?? body.node[signal]).add(() => ++calls && world.dispose());
  run(1);
  expect([calls, boxes[1].disposed]).toEqual([1, true]);
  const next = await createStage();
  const falling = next.box([0, 0, 0]);
  next.run(1);
  expect(falling.node.y).toBeLessThan(0);
});

test.each([false, true])('new colliders end a contact and begin one that lasts (sensor: %s)', async (sensor) => {
  const { box, floor, run } = await createStage();
  const ground = floor();
  const crate = box([0, 0.49, 0], { sensor, gravity: !sensor });
  run(10);
  const heard = listen(null, { crate });
  ground.node.name = 'ground';
  crate.setCollider('sphere');
  run(10);
  const [end, begin] = sensor ? ['onTriggerExit', 'onTriggerEnter'] : ['onContactEnd', 'onContactBegin'];
  expect(heard).toEqual([`crate ${end} ground`, `crate ${begin} ground`]);
  expect(crate.touching).toEqual([ground]);
});
