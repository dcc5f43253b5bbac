// These tests share one instance of the solver, whose making the first of them watches.
import { flushPendingDisposals } from '@tickwork/lifetime';
import { PhysicsWorld } from '@tickwork/physics';
import { SceneNode } from '@tickwork/scene';
import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { captureLog, createStage, expectNear, GRAVITY, withCode } from './support/stage.js';

let failedStart;
let instances;

beforeAll(async () => {
  const instantiate = vi.spyOn(WebAssembly, 'instantiate').mockRejectedValueOnce(new Error('blocked'));
  const worlds = [new PhysicsWorld(), new PhysicsWorld()];
  failedStart = await worlds[0].initialize().catch((error) => error);
  await Promise.all(worlds.map((world) => world.initialize()));
  for (const world of worlds) world.dispose();
  const made = await Promise.all(instantiate.mock.results.slice(1).map(({ value }) => value));
  // Node has WebAssembly of its own, for fetch.
  instances = made.filter(({ instance }) => instance?.exports.rawrigidbodyset_new);
  instantiate.mockRestore();
});

test('a failed load is reported and can be retried, and two worlds that start at once load the solver once', () => {
  expect(failedStart).toEqual(withCode('SOLVER_UNAVAILABLE'));
  expect(instances).toHaveLength(1);
});

test('making and disposing 200 worlds leaves WebAssembly memory flat', async () => {
  const { memory } = instances[0].instance.exports;
  const sizes = [];
  for (let round = 0; round < 205; round++) {
    const { world, scene, box, ball, floor, run } = await createStage();
    floor().setCollider({ type: 'heightField', heights: new Float32Array(900), columns: 30, width: 1, depth: 1 });
    const bodies = Array.from({ length: 20 }, (_, index) => (index % 2 ? box : ball)([index * 0.9, 0, 0]));
    bodies[0]
      .setCollider('hull')
      .applyForce(1, 0, 0)
      .onContactBegin.add(() => {});
    world.addJoint(bodies[0], bodies[1], { type: 'revolute', axis: [0, 1, 0], motor: { velocity: 1 } });
    world.addCharacter(scene.add(new SceneNode()).setPosition(0, 1, 3), { height: 2 }).walk(1, 0);
    run(3);
    world.shapeCast({ type: 'sphere', radius: 1 }, [0, 9, 0], [0, -1, 0]);
    world.getDebugLines();
    const capture = world.state.capture();
    capture.restore();
    world.state.load(world.state.migrate(capture.save(), world.state.version));
    bodies[3].dispose();
    run(1);
    world.dispose();
    scene.dispose();
    flushPendingDisposals();
    sizes.push(memory.buffer.byteLength);
  }
  expect(sizes.at(-1)).toBe(sizes[4]);
});

const number = fc.oneof(
  { weight: 6, arbitrary: fc.integer({ min: -30, max: 30 }).map((tenths) => tenths / 10) },
  { weight: 1, arbitrary: fc.constantFrom(0, 1e-9, 1e-5, 1e4, 1e9, -1e9, 1e30, Number.NaN) },
);
const size = number.map(Math.abs);
const vector = fc.tuple(number, number, number);
const points = fc.array(vector, { minLength: 1, maxLength: 9 }).map((list) => list.flat());
const shape = fc.oneof(
  fc.record({ type: fc.constant('box'), width: size, height: size, depth: size }),
  fc.record({ type: fc.constant('sphere'), radius: size }),
  fc.record({ type: fc.constantFrom('capsule', 'cylinder'), radius: size, height: size }),
  fc.record({ type: fc.constantFrom('hull', 'mesh'), points }),
  fc.record({ type: fc.constant('heightField'), heights: points, columns: fc.constant(3), width: size, depth: size }),
);
const type = fc.constantFrom('dynamic', 'dynamic', 'fixed', 'kinematic');

const ACTIONS = {
  add: ({ world, scene, bodies }, _, { shape, vector, type, flag }) =>
    bodies.push(
      world.addBody(scene.add(new SceneNode()).setPosition(...vector), { collider: shape, type, continuous: flag }),
    ),
  addCharacter: ({ world, scene, bodies }, _, { vector, size }) =>
    bodies.push(world.addCharacter(scene.add(new SceneNode()), { height: size }).setVelocity(...vector)),
  join: ({ world }, [one, another], { vector, size, flag }) =>
    world.addJoint(
      one,
      another,
      flag ? { type: 'spring', stiffness: size } : { type: 'revolute', axis: vector, motor: { velocity: size } },
    ),
  unjoin: (_, [one]) => one.joints[0]?.dispose(),
  move: (_, [one], { vector }) => one.node.setPosition(...vector),
  turn: (_, [one], { vector }) => one.node.setEuler(...vector),
  scale: (_, [one], { vector }) => one.node.setScale(...vector),
  strike: (_, [one], { vector }) => one.applyImpulse(...vector, vector.toReversed()),
  throw: (_, [one], { vector }) => one.setVelocity(...vector).setAngularVelocity(...vector),
  reshape: (_, [one], { shape }) => one.setCollider(shape),
  configure: (_, [one], { type, size, flag }) => one.configure({ type, mass: size, sensor: flag }),
  sleep: (_, [one], { flag }) => Object.assign(one, { sleeping: flag }),
  remove: (_, [one]) => one.node.removeFromParent(),
  readd: ({ scene }, [one]) => scene.add(one.node),
  nest: (_, [one, another]) => one.node.add(another.node),
  dispose: (_, [one]) => one.dispose(),
  flush: flushPendingDisposals,
  cast: ({ world }, _, { shape, vector }) => world.shapeCast(shape, [0, 3, 0], vector),
  overlap: ({ world }, _, { shape, vector }) => world.overlapShape(shape, vector),
  ray: ({ world }, _, { vector }) => world.raycastAll(vector, [0, -1, 0]),
  step: ({ run }) => run(3),
  stepOddly: ({ world }, _, { size }) => world.step(size),
};

test('no sequence of calls, sensible or not, gives more than an error of ours or harms the next world', async () => {
  captureLog();
  const values = fc.record({ shape, vector, size, type, flag: fc.boolean() });
  const action = fc.tuple(
    fc.constantFrom('add', 'add', 'step', 'step', ...Object.keys(ACTIONS)),
    fc.nat(),
    fc.nat(),
    values,
  );
  const property = fc.asyncProperty(fc.array(action, { minLength: 60, maxLength: 60 }), async (actions) => {
    const stage = await createStage();
    const bodies = [stage.floor(), stage.box([0, 0.5, 0]), stage.ball([0, 2, 0])];
    for (const [name, one, another, values] of actions) {
      try {
        ACTIONS[name](
          { ...stage, bodies },
          [one, another].map((index) => bodies[index % bodies.length]),
          values,
        );
      } catch (error) {
        if (error.name !== 'TickworkError' && error.name !== 'RangeError') throw error;
      }
    }
    stage.world.dispose();
  });
  await fc.assert(property, { numRuns: 150, seed: 1, endOnFailure: true });
  const { ball, run } = await createStage();
  const body = ball([0, 0, 0]);
  run(60);
  expectNear(body.getVelocity()[1], -GRAVITY, 0.001);
});
