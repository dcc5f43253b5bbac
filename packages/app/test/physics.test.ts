import { PoseStore } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { createApp, FakeWorld, STEP, startApp } from './support.js';

const REGISTRIES = [
  ['app.systems', (app) => app.systems],
  ['scene.systems', (app) => app.scene.systems],
];

test('a factory is called once, in the constructor, with the poses', () => {
  const world = new FakeWorld();
  const physics = vi.fn(() => world);
  const app = createApp({ physics });
  expect(app.physics).toBe(world);
  expect(physics).toHaveBeenCalledOnce();
  expect(physics.mock.calls[0][0].poses).toBe(app.poses);
  expect(world.initialize).not.toHaveBeenCalled();
});

test.each([
  ['a system', () => new FakeWorld()],
  ['only a step method', () => ({ step: vi.fn() })],
])('a world that is %s is stepped once per fixed step, by the fixed time step', async (_, physics) => {
  const app = await startApp({ physics, fixedTimeStep: 0.1 });
  app.step(0.25);
  app.step(0.01);
  expect(app.physics.step.mock.calls).toEqual([[0.1], [0.1]]);
});

test('a world is given poses only if it has none', () => {
  const own = new PoseStore();
  const app = createApp({ physics: new FakeWorld() });
  expect(app.physics.poses).toBe(app.poses);
  expect(createApp({ physics: new FakeWorld({ poses: own }) }).physics.poses).toBe(own);
  expect(createApp({ physics: app.physics }).physics.poses).toBe(app.poses);
});

test("a world that outlives its application takes the next one's poses", () => {
  const world = new FakeWorld();
  const first = createApp({ physics: world });
  first.dispose();
  expect(world.poses).toBe(first.poses);
  const second = createApp({ physics: world });
  expect(world.poses).toBe(second.poses);
});

test('a world that is only in scene.systems is stepped too', async () => {
  const app = await startApp();
  const world = app.scene.systems.add(new FakeWorld());
  app.step(2 * STEP);
  expect(world.step).toHaveBeenCalledTimes(2);
  expect(app.physics).toBeNull();
});

test.each(REGISTRIES)('a world that is also in %s is never stepped twice', async (_, registryOf) => {
  const app = await startApp({ physics: new FakeWorld() });
  registryOf(app).add(app.physics);
  app.step(3 * STEP);
  expect(app.physics.step).toHaveBeenCalledTimes(3);
});

test('before and after can name the world', async () => {
  const calls = [];
  const app = await startApp({ physics: new FakeWorld({ step: () => calls.push('world') }) });
  app.systems.add({ fixedUpdate: () => calls.push('after') }, { after: [app.physics] });
  app.systems.add({ fixedUpdate: () => calls.push('before') }, { before: [app.physics], order: 150 });
  app.step(STEP);
  expect(calls).toEqual(['before', 'world', 'after']);
});

test.each(REGISTRIES)('a lent world survives disposeAll(), even from %s', async (_, registryOf) => {
  const app = await startApp({ physics: new FakeWorld() });
  registryOf(app).add(app.physics);
  app.disposeAll();
  expect(app.physics.dispose).not.toHaveBeenCalled();
});

test.each(REGISTRIES)('a lent world survives a disposeAll() in the frame that adds it to %s', async (_, registryOf) => {
  const app = await startApp({ physics: new FakeWorld() });
  app.on('update', () => {
    registryOf(app).add(app.physics);
    app.disposeAll();
  });
  app.step(STEP);
  expect(app.disposed).toBe(true);
  expect(app.physics.dispose).not.toHaveBeenCalled();
});

test.each(REGISTRIES)("a factory's world is disposed exactly once, even from %s", async (_, registryOf) => {
  const app = await startApp({ physics: () => new FakeWorld() });
  registryOf(app).add(app.physics);
  app.dispose();
  expect(app.physics.dispose).toHaveBeenCalledOnce();
  app.scene.dispose();
  expect(app.physics.dispose).toHaveBeenCalledOnce();
});
