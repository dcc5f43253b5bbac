import { copyFrameStats } from '@tickwork/diagnostics';
import { DRef, liveMemory } from '@tickwork/lifetime';
import { DataBuffer, FrameBuffer, SceneNode } from '@tickwork/scene';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createApp, FakeWorld, failWith, fakeRenderer, STEP, startApp, Thing } from './support.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Stops the clock, and returns a maker of functions that each take a number of milliseconds. */
function useClock() {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  return (milliseconds) => () => {
    now += milliseconds;
  };
}

const unmeasured = (stats) => Object.keys(stats).filter((field) => Number.isNaN(stats[field]));

test('stats is null unless stats: true, and always null in a production build', () => {
  expect(createApp().stats).toBeNull();
  expect(createApp({ stats: true }).stats).not.toBeNull();
  vi.stubEnv('NODE_ENV', 'production');
  expect(createApp({ stats: true }).stats).toBeNull();
});

test('every field is NaN before the first frame, and none repeats app.time', () => {
  const { stats, time } = createApp({ stats: true });
  expect(unmeasured(stats)).toHaveLength(10);
  expect(Object.keys(stats).filter((field) => field in time || !Number.isNaN(stats[field]))).toEqual([]);
});

test('with no renderer and no world, only CPU time and memory are measured', async () => {
  const app = await startApp({ stats: true });
  app.step(STEP);
  const measured = Object.keys(app.stats).filter((field) => !unmeasured(app.stats).includes(field));
  expect(measured).toEqual(['cpuFrameTime', 'textureMemory', 'bufferMemory']);
});

test('it is one record, rewritten in place, that describes the last completed step', async () => {
  const app = await startApp({ stats: true, physics: new FakeWorld() });
  const { stats } = app;
  const seenInside = [];
  app.on('fixedUpdate', () => app.physics.contacts++);
  app.on('render', () => seenInside.push(stats.contacts));
  app.step(STEP);
  const kept = copyFrameStats(stats);
  app.step(STEP);
  expect(app.stats).toBe(stats);
  expect([seenInside, kept.contacts, stats.contacts, stats.activeBodies]).toEqual([[NaN, 8], 8, 9, 3]);
});

test.each([
  ['a listener', (app) => app.once('render', failWith('boom'))],
  ['the world', (app) => app.physics.step.mockImplementationOnce(failWith('boom'))],
  [
    'a closing registry',
    (app) => {
      app.systems.onAdd.once(failWith('boom'));
      app.once('update', () => app.systems.add({ update() {} }));
    },
  ],
])('a frame in which %s throws changes nothing in it, nor in the next', async (_, sabotage) => {
  const take = useClock();
  const app = await startApp({ stats: true, physics: new FakeWorld({ step: vi.fn(take(2)) }) });
  app.step(STEP);
  const before = copyFrameStats(app.stats);
  app.physics.contacts++;
  sabotage(app);
  expect(() => app.step(3 * STEP)).toThrow('boom');
  expect(app.stats).toEqual(before);
  app.step(STEP);
  expect(app.stats.physicsStepTime).toBe(0.002);
});

test('cpuFrameTime is the time inside step, from the flush to the renderer', async () => {
  const take = useClock();
  const app = await startApp({ stats: true, renderer: fakeRenderer({ render: take(4) }) });
  new DRef(new Thing(take(1))).dispose();
  app.on('update', take(2));
  take(100)();
  app.step(STEP);
  expect(app.stats.cpuFrameTime).toBe(0.007);
});

describe('the renderer', () => {
  test.each([
    [true, 1],
    [false, 0],
  ])('has its GPU timer read, and so armed, only with stats (%s)', async (stats, reads) => {
    const get = vi.fn(() => 0.004);
    const app = await startApp({
      stats,
      renderer: Object.defineProperty(fakeRenderer(), 'lastGpuFrameTimeSeconds', { get }),
    });
    app.step(STEP);
    expect(get).toHaveBeenCalledTimes(reads);
    expect(app.stats?.gpuFrameTime).toBe(stats ? 0.004 : undefined);
  });

  test('is not read after a disposeAll() from inside the frame', async () => {
    const get = vi.fn();
    const renderer = Object.defineProperty(fakeRenderer(), 'lastGpuFrameTimeSeconds', { get });
    const app = await startApp({ stats: true, renderer });
    app.on('update', () => app.disposeAll());
    app.step(STEP);
    expect(get).not.toHaveBeenCalled();
  });

  test("gives this frame's counts, where 0 is a measurement; without counts they are NaN", async () => {
    const renderer = fakeRenderer();
    const app = await startApp({ stats: true, renderer });
    app.step(STEP);
    expect(unmeasured(app.stats)).toEqual(expect.arrayContaining(['drawCalls', 'triangles', 'instances']));
    renderer.render = () => Object.assign(renderer, { frameCounts: { drawCalls: 2, triangles: 0, instances: 5 } });
    app.step(STEP);
    expect(app.stats).toMatchObject({ drawCalls: 2, triangles: 0, instances: 5, gpuFrameTime: NaN });
  });
});

describe('physicsStepTime', () => {
  test.each([
    ['is a system', (step) => new FakeWorld({ step }), () => {}],
    ['has only a step method', (step) => ({ step }), () => {}],
    ['is also in app.systems', (step) => new FakeWorld({ step }), (app) => app.systems.add(app.physics)],
    ['is also in scene.systems', (step) => new FakeWorld({ step }), (app) => app.scene.systems.add(app.physics)],
  ])("is the time inside world.step, summed over the frame's steps, for a world that %s", async (_, make, place) => {
    const take = useClock();
    const app = await startApp({ stats: true, physics: make(take(2)) });
    place(app);
    for (const registry of [app.systems, app.scene.systems]) {
      for (const order of [99, 100, 101]) registry.add({ order, fixedUpdate: take(50) });
    }
    app.step(3 * STEP);
    expect(app.stats.physicsStepTime).toBeCloseTo(0.006, 12);
    app.step(0);
    expect(app.stats.physicsStepTime).toBe(0);
  });

  test.each([
    [0, 1],
    [1, 0],
  ])('leaves no trace on a world that two applications shared, disposed in the order %d, %d', async (first, last) => {
    const take = useClock();
    const world = new FakeWorld({ step: take(2) });
    const apps = [await startApp({ stats: true, physics: world }), await startApp({ stats: true, physics: world })];
    apps[first].dispose();
    apps[last].step(STEP);
    expect(apps[last].stats.physicsStepTime).toBe(0.002);
    apps[last].dispose();
    expect(Object.hasOwn(world, 'fixedUpdate')).toBe(false);
  });

  test('is NaN, with the counts, once the world is disposed', async () => {
    const app = await startApp({ stats: true, physics: new FakeWorld({ disposed: true }) });
    app.step(0);
    expect(app.stats).toMatchObject({ physicsStepTime: NaN, activeBodies: NaN, contacts: NaN });
  });
});

test("memory is that of every live resource in the process at the frame's end, with no renderer", async () => {
  const app = await startApp({ stats: true });
  const [textures, buffers] = [liveMemory('texture'), liveMemory('buffer')];
  const grown = () => [app.stats.textureMemory - textures, app.stats.bufferMemory - buffers];
  const holder = createApp().scene.add(new SceneNode());
  app.once('render', () => {
    holder.keep(new FrameBuffer({ width: 4, height: 4 }));
    holder.keep(new DataBuffer(new Float32Array(10)));
  });
  app.step(0);
  expect(grown()).toEqual([4 * 4 * (4 + 4), 40]);
  holder.removeFromParent();
  app.step(0);
  expect(grown()).toEqual([0, 0]);
});
