import { EventQueue } from '@dimforge/rapier2d-deterministic-compat';
import { flushPendingDisposals } from '@tickwork/lifetime';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { captureLog, createStage, expectNear, GRAVITY, withCode } from './support/stage.js';

const EXTREMES = [0, 1e-9, 1e-5, 1e4, -1e4, 2e9, 1e30, Number.NaN];
const number = fc.integer({ min: -30, max: 38 }).map((roll) => EXTREMES[roll - 31] ?? roll / 10);
const size = number.map(Math.abs);
const point = fc.tuple(number, number);
const cells = fc.array(fc.boolean(), { minLength: 6, maxLength: 6 });
const shape = fc.oneof(
  fc.record({ type: fc.constant('box'), width: size, height: size }),
  fc.record({ type: fc.constant('circle'), radius: size }),
  fc.record({ type: fc.constant('capsule'), radius: size, height: size }),
  fc.record({
    type: fc.constantFrom('hull', 'chain'),
    points: fc.array(point, { maxLength: 6 }).map((list) => list.flat()),
  }),
  fc.record({ type: fc.constant('tiles'), cells, columns: fc.constant(3), tileWidth: size, tileHeight: size }),
);

const ACTIONS = {
  add: ({ box, bodies, shape, point, type, flag }) =>
    bodies.push(box(...point, { collider: shape, type, continuous: flag })),
  addCharacter: ({ world, place, bodies, point, size, flag }) =>
    bodies.push(
      world.addCharacter(place(0, 0), { height: size, topDown: flag, oneWayMask: +!flag }).setVelocity(...point),
    ),
  pin: ({ world, body, other, point, size }) =>
    world.addJoint(body, other, { type: 'revolute', anchor: point, motor: { velocity: size } }),
  slide: ({ world, body, other, point }) => world.addJoint(body, other, { type: 'prismatic', axis: point }),
  move: ({ body, point, size }) => body.node.setPosition(...point, size).setEuler(...point, size),
  scale: ({ body, point, size }) => body.node.setScale(...point, size),
  strike: ({ body, point, size }) => body.applyImpulse(...point, point.toReversed()).setAngularVelocity(size),
  reshape: ({ body, shape }) => body.setCollider(shape),
  configure: ({ body, type, size, flag }) => body.configure({ type, mass: size, sensor: flag }),
  toggle: ({ scene, body: { node } }) => (node.parent ? node.removeFromParent() : scene.add(node)),
  nest: ({ body, other }) => body.node.add(other.node),
  flush: flushPendingDisposals,
  query: ({ world, shape, point }) => [
    world.raycastAll(point, [0, -1]),
    world.overlapShape(shape, point),
    world.shapeCast(shape, [0, 3], point),
  ],
  step: ({ run }) => run(3),
};

test('no sequence of calls gives more than an error of ours, or harms the next world', async () => {
  captureLog();
  const name = fc.constantFrom('add', 'add', 'step', 'step', ...Object.keys(ACTIONS));
  const type = fc.constantFrom('dynamic', 'fixed', 'kinematic');
  const action = fc.record({ name, ends: fc.tuple(fc.nat(), fc.nat()), shape, point, size, type, flag: fc.boolean() });
  const play = async (actions) => {
    const stage = await createStage();
    const bodies = [stage.tiles(-2, 0, ['####']), stage.box(0, 0.5), stage.ball(0, 2)];
    for (const values of actions) {
      const [body, other] = values.ends.map((index) => bodies[index % bodies.length]);
      try {
        ACTIONS[values.name]({ ...stage, ...values, bodies, body, other });
      } catch (error) {
        if (!['TickworkError', 'RangeError'].includes(error.name)) throw error;
      }
    }
    stage.world.dispose();
  };
  const sequence = fc.array(action, { minLength: 60, maxLength: 60 });
  await fc.assert(fc.asyncProperty(sequence, play), { numRuns: 150, seed: 1, endOnFailure: true });
  const after = await createStage();
  const dropped = after.ball(0, 0);
  after.run(60);
  expectNear(dropped.getVelocity(), [0, -GRAVITY], 0.001);
});

test('a world whose solver fails says so and can be disposed, and others go on', async () => {
  const [failing, other] = [await createStage(), await createStage()];
  const flung = failing.box(0, 0.5);
  // No input is known to make Rapier panic, so one of the step's calls traps as a panic does.
  const trap = vi.spyOn(EventQueue.prototype, 'drainCollisionEvents').mockImplementationOnce(() => {
    throw new WebAssembly.RuntimeError('unreachable');
  });
  onTestFinished(() => trap.mockRestore());
  expect(() => failing.run(30)).toThrow(withCode('SOLVER_FAILED'));
  expect(() => failing.ball(0, 0)).toThrow(withCode('SOLVER_FAILED'));
  expect([flung.disposed, failing.world.activeBodies]).toEqual([true, 0]);
  failing.world.dispose();
  const dropped = other.ball(0, 0);
  other.run(60);
  expectNear(dropped.getVelocity(), [0, -GRAVITY], 0.001);
});
