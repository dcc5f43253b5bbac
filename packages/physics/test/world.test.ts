import { createRequire } from 'node:module';
import { Application } from '@tickwork/app';
import { PHYSICS, PhysicsWorld } from '@tickwork/physics';
import { createBox, Mesh, NodePool, PoseStore, SceneNode, UnlitMaterial } from '@tickwork/scene';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createStage, expectNear, STEP, withCode } from './support/stage.js';

const createCube = () => new Mesh(createBox({ width: 1 }), new UnlitMaterial());

async function startApp(options = {}) {
  const app = new Application({
    physics: ({ poses }) => new PhysicsWorld({ poses }),
    poseInterpolation: true,
    ...options,
  });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  app.start();
  return app;
}

describe('a world', () => {
  test('cannot be used before it is initialized, or after it is disposed', async () => {
    const world = new PhysicsWorld();
    expect(() => world.addBody(createCube())).toThrow(withCode('NOT_INITIALIZED'));
    expect(world.initialize()).toBe(world.initialize());
    await world.initialize();
    const body = world.addBody(createCube());
    world.dispose();
    world.dispose();
    expect([body.disposed, body.node.disposed, world.activeBodies, world.contacts]).toEqual([true, false, 0, 0]);
    expect(() => world.step(STEP)).toThrow(withCode('DISPOSED'));
    await expect(world.initialize()).rejects.toEqual(withCode('DISPOSED'));
  });

  test('that is disposed while it loads rejects', async () => {
    const world = new PhysicsWorld();
    const loading = world.initialize();
    world.dispose();
    await expect(loading).rejects.toEqual(withCode('DISPOSED'));
  });

  test.each(['deterministic', 'simd'])('names the %s build that is installed', (solver) => {
    const { dependencies } = createRequire(import.meta.url)('../package.json');
    const version = dependencies[`@dimforge/rapier3d-${solver}-compat`];
    expect(new PhysicsWorld({ solver }).state.version).toBe(`rapier3d-${solver} ${version}`);
  });

  test('refuses a state that is not its own, and stays as it was', async () => {
    const { world, box, run } = await createStage();
    const body = box([0, 0, 0]);
    const saved = world.state.save();
    const wrongHandle = { ...saved, bodies: [{ ...saved.bodies[0], state: { ...saved.bodies[0].state, handle: 5 } }] };
    for (const bad of [null, { ...saved, solver: saved.solver.slice(0, 99) }, wrongHandle]) {
      expect(() => world.state.load(bad)).toThrow(withCode('INVALID_SNAPSHOT'));
    }
    run(1);
    expect(body.node.y).toBeLessThan(0);
  });

  test('lets no solver handle or object escape', async () => {
    const { world, box } = await createStage();
    const body = box([0, 0, 0]);
    expect([body, world.addJoint(body, null, { type: 'fixed' })].map(Reflect.ownKeys)).toEqual([[], []]);
    expect(Reflect.ownKeys(world)).toEqual(['name', 'order', 'state']);
  });
});

describe('in an application', () => {
  test('it is stepped once per fixed step, even if the scene has it too, and feeds plugins and statistics', async () => {
    const provided = [];
    const plugin = { name: 'probe', install: (context) => void provided.push(context.require(PHYSICS)) };
    const app = await startApp({ stats: true, plugins: [plugin] });
    app.scene.systems.add(app.physics);
    app.physics.addBody(app.scene.add(createCube()), { type: 'fixed' });
    app.physics.addBody(app.scene.add(createCube()).setPosition(0, 1, 0));
    const step = vi.spyOn(app.physics, 'step');
    app.step(3 * STEP);
    expect(step).toHaveBeenCalledTimes(3);
    expect([provided[0] === app.physics, app.stats.activeBodies, app.stats.contacts]).toEqual([true, 1, 1]);
  });

  test('a lent world gets the poses, for bodies that it has already, and outlives the application', async () => {
    const { world, box } = await createStage();
    const [moving, fixed] = [box([0, 0, 0]), box([5, 0, 0], { type: 'fixed' })];
    const app = await startApp({ physics: world });
    expect([moving, fixed].map(({ node }) => app.poses.has(node))).toEqual([true, false]);
    moving.dispose();
    app.dispose();
    expect([app.poses.size, world.disposed]).toEqual([0, false]);
  });

  test.each([30, 59.94, 144])(
    'a body is drawn at an even speed at %d Hz, so a camera on it does not shake',
    async (rate) => {
      const app = await startApp();
      const { node } = app.physics.addBody(app.scene.add(createCube()), { gravity: false, velocity: [6, 0, 0] });
      app.step(2 * STEP);
      let previous = app.poses.getDrawnPosition(node, [])[0];
      for (let frame = 0; frame < 100; frame++) {
        app.step(1 / rate);
        const [drawn] = app.poses.getDrawnPosition(node, []);
        expectNear(drawn - previous, 6 / rate, 1e-4);
        previous = drawn;
      }
    },
  );

  test.each([0, 100])('a node from a pool, %d frames later, has its body and does not streak', async (frames) => {
    const app = await startApp();
    const pool = app.scene.keep(new NodePool(() => app.physics.addBody(createCube()).node));
    const node = pool.acquire(app.scene);
    app.step(3 * STEP);
    pool.release(node);
    for (let frame = 0; frame < frames; frame++) app.step(STEP);
    app.once('fixedUpdate', () => pool.acquire(app.scene).setPosition(50, 0, 0));
    for (let frame = 0; frame < 20; frame++) {
      app.step(frame === 0 ? STEP : STEP / 3);
      expect(app.poses.getDrawnPosition(node, [])[0]).toBe(50);
    }
    expect(node.y).toBeLessThan(-0.01);
  });
});

test('sleeping bodies cost nothing in a step: no call into the solver, and no look at a node or a pose', async () => {
  const { World } = await import('@dimforge/rapier3d-deterministic-compat');

  async function countWork(sleepers) {
    const poses = new PoseStore();
    const { world, box, floor, run } = await createStage({ poses });
    floor();
    const bodies = Array.from({ length: sleepers }, (_, index) =>
      box([(index % 20) * 2 - 20, 0.5, Math.floor(index / 20) * 2]),
    );
    box([0, 1000, -9]);
    run(90);
    expect(bodies.every((body) => body.sleeping)).toBe(true);

    const bare = new World({ x: 0, y: 0, z: 0 });
    const targets = [bare.bodies.raw, bare.colliders.raw, bare.narrowPhase.raw, bare.islands.raw, poses];
    const prototypes = [
      ...targets.map(Object.getPrototypeOf),
      SceneNode.prototype,
      Object.getPrototypeOf(SceneNode.prototype),
    ];
    bare.free();
    const spies = prototypes.flatMap((prototype) =>
      Object.entries(Object.getOwnPropertyDescriptors(prototype))
        .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor')
        .map(([name]) => vi.spyOn(prototype, name)),
    );
    for (let step = 0; step < 10; step++) world.step(STEP);
    const calls = spies.reduce((total, spy) => total + spy.mock.calls.length, 0);
    vi.restoreAllMocks();
    return calls;
  }
  const alone = await countWork(0);
  expect(alone).toBeGreaterThanOrEqual(40);
  expect(await countWork(300)).toBe(alone);
});
