import { Application, rendererRegistry } from '@tickwork/app';
import { DRef, liveMemory } from '@tickwork/lifetime';
import { createFullscreenViewport, FrameBuffer, PerspectiveCamera, SceneNode } from '@tickwork/scene';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  collectLog,
  createApp,
  FakeWorld,
  failWith,
  fakeRenderer,
  STEP,
  startApp,
  Thing,
  tracingSystem,
} from './support.js';

function named(renderer) {
  onTestFinished(rendererRegistry.register('named', () => renderer));
  return 'named';
}

/** An application with one of everything that it owns; each calls `visit` with its name when it is destroyed. */
async function startFullApp(visit) {
  const app = await startApp({
    renderer: named(fakeRenderer({ dispose: () => visit('renderer') })),
    driver: { attach: () => () => visit('driver') },
    physics: () => new FakeWorld({ dispose: () => visit('world') }),
    plugins: ['first plugin', 'second plugin'].map((name) => ({
      name,
      install: ({ scope }) => void scope.track(() => visit(name)),
    })),
  });
  for (const name of ['first system', 'second system']) app.systems.add({ update() {}, destroy: () => visit(name) });
  app.scene.scope.track(() => visit('scene'));
  return app;
}

const DISPOSE_ORDER = ['driver', 'second plugin', 'first plugin', 'second system', 'first system', 'world'];
const DISPOSE_ALL_ORDER = [...DISPOSE_ORDER, 'scene', 'renderer'];

describe('dispose', () => {
  test("stops, then destroys the plugins' scopes, app.systems and a factory's world, once", async () => {
    const calls = [];
    const app = await startFullApp((name) => calls.push(name));
    app.dispose();
    app.dispose();
    expect(calls).toEqual(DISPOSE_ORDER);
    expect([app.disposed, app.running, app.systems.size]).toEqual([true, false, 0]);
  });

  test("clears the scheduler's callbacks before any scope is destroyed, and removes every listener", async () => {
    const callbacks = [];
    const app = await startFullApp((name) => {
      const { onPreFrame, onFixedStep, onUpdate, onRender } = app.scheduler;
      if (name === 'second plugin') callbacks.push(onPreFrame, onFixedStep, onUpdate, onRender);
    });
    app.on('update', () => {});
    app.onResize.add(() => {});
    app.dispose();
    expect(callbacks).toEqual([null, null, null, null]);
    expect([app.totalListenerCount(), app.onResize.count]).toEqual([0, 0]);
  });

  test('runs every part whatever throws, then throws the first failure and logs the rest', async () => {
    const logged = collectLog();
    const calls = [];
    const app = await startFullApp((name) => {
      calls.push(name);
      if (name.includes('system') || name === 'world') throw new Error(name);
    });
    app.on('update', () => {});
    expect(() => app.dispose()).toThrow('second system');
    expect(calls).toEqual(DISPOSE_ORDER);
    expect(logged.map(({ details }) => details[0].message)).toEqual(['first system', 'world']);
    expect(app.totalListenerCount()).toBe(0);
    expect(() => app.dispose()).not.toThrow();
  });

  test('may be called again by what it is destroying', async () => {
    const calls = [];
    const app = await startFullApp((name) => {
      calls.push(name);
      app.dispose();
    });
    app.dispose();
    expect(calls).toEqual(DISPOSE_ORDER);
  });

  test.each(['an instance', 'a name'])('leaves alone all that may outlive it; the renderer is %s', async (form) => {
    const [renderer, world, assets] = [fakeRenderer(), new FakeWorld(), { dispose: vi.fn() }];
    const app = await startApp({ renderer: form === 'a name' ? named(renderer) : renderer, physics: world, assets });
    const camera = app.poses.track(app.scene.add(new PerspectiveCamera()));
    const system = app.scene.systems.add({ update() {}, destroy: vi.fn() });
    app.scene.systems.add(world);
    app.views.push(createFullscreenViewport(camera));

    app.dispose();
    (await startApp()).step(0);

    for (const spy of [renderer.dispose, world.dispose, assets.dispose, system.destroy]) {
      expect(spy).not.toHaveBeenCalled();
    }
    expect([app.scene.disposed, camera.inScene, app.poses.has(camera)]).toEqual([false, true, true]);
    expect([app.views.length, app.scene.systems.size]).toEqual([1, 2]);
    expect(app.renderer).toBe(renderer);
  });

  test('lets go of the application, though its scene, world and renderer live on', async () => {
    const survivors = { renderer: fakeRenderer({ render() {} }), physics: new FakeWorld(), stats: true };
    const reference = await (async () => {
      const app = new Application(survivors);
      await app.initialize();
      app.start();
      app.step(STEP);
      app.dispose();
      survivors.scene = app.scene;
      return new WeakRef(app);
    })();
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    expect(reference.deref()).toBeUndefined();
    expect(survivors.scene.disposed).toBe(false);
  });
});

describe.each(['dispose', 'disposeAll'])('%s() from inside a frame', (method) => {
  test.each(['preFrame', 'fixedUpdate', 'update', 'draw'])('in %s calls nothing disposed again', async (phase) => {
    const calls = [];
    const app = await startApp({
      renderer: named(fakeRenderer({ render: () => calls.push('renderer') })),
      physics: () => new FakeWorld({ step: () => calls.push('world') }),
      stats: true,
    });
    app.systems.add({
      [phase]() {
        app[method]();
        calls.length = 0;
      },
    });
    app.systems.add(tracingSystem('system', calls));
    app.scene.systems.add(tracingSystem('scene', calls));
    for (const type of ['fixedUpdate', 'update', 'render']) app.on(type, () => calls.push(type));
    app.step(3 * STEP);
    expect([app.disposed, calls]).toEqual([true, []]);
  });

  test('in the render event, or in a disposer, draws nothing', async () => {
    const renderer = fakeRenderer();
    const [first, second] = [await startApp({ renderer }), await startApp({ renderer })];
    first.on('render', () => first[method]());
    first.step(STEP);
    new DRef(new Thing(() => second[method]())).dispose();
    second.step(STEP);
    expect(renderer.render).not.toHaveBeenCalled();
  });

  test('does not keep other applications from flushing', async () => {
    const [doomed, survivor] = [await startApp(), await startApp()];
    const thing = new Thing();
    doomed.on('update', () => doomed[method]());
    doomed.step(STEP);
    new DRef(thing).dispose();
    survivor.step(0);
    expect(thing.disposed).toBe(true);
  });
});

describe('disposeAll', () => {
  test.each([false, true])('also disposes the scene and a named renderer, once (after dispose: %s)', async (after) => {
    const calls = [];
    const app = await startFullApp((name) => calls.push(name));
    if (after) app.dispose();
    app.disposeAll();
    app.disposeAll();
    expect(calls).toEqual(DISPOSE_ALL_ORDER);
  });

  test('never disposes an object that was passed in', async () => {
    const options = { renderer: fakeRenderer(), physics: new FakeWorld(), assets: { dispose: vi.fn() } };
    (await startApp(options)).disposeAll();
    for (const lent of Object.values(options)) expect(lent.dispose).not.toHaveBeenCalled();
  });

  test('runs every part and flushes whatever throws, then throws the first failure', async () => {
    collectLog();
    const calls = [];
    const app = await startFullApp((name) => {
      calls.push(name);
      failWith(name)();
    });
    const node = app.scene.add(new SceneNode());
    expect(() => app.disposeAll()).toThrow('driver');
    expect([calls, node.disposed]).toEqual([DISPOSE_ALL_ORDER, true]);
  });

  test('flushes, so the memory of the scene is free at once', () => {
    const before = liveMemory('texture');
    const app = createApp();
    app.scene.add(new SceneNode()).keep(new FrameBuffer({ width: 4, height: 4 }));
    expect(liveMemory('texture')).toBeGreaterThan(before);
    app.disposeAll();
    expect(liveMemory('texture')).toBe(before);
  });

  test('leaves the flush to another application that is alive', async () => {
    const [app, other] = [createApp(), await startApp()];
    const node = app.scene.add(new SceneNode());
    app.disposeAll();
    app.disposeAll();
    expect(node.disposed).toBe(false);
    other.step(0);
    expect(node.disposed).toBe(true);
  });

  test('frees what later clean-ups release, although no frame follows', async () => {
    const app = await startApp();
    const model = new Thing();
    const held = new DRef(model);
    app.disposeAll();
    held.dispose();
    await Promise.resolve();
    expect(model.disposed).toBe(true);
  });

  test('leaves what later clean-ups release to an application that has taken its place', async () => {
    const model = new Thing();
    createApp().disposeAll();
    new DRef(model).dispose();
    createApp();
    await Promise.resolve();
    expect(model.disposed).toBe(false);
  });

  test('from inside a frame, flushes when that frame has ended', async () => {
    const app = await startApp();
    const node = app.scene.add(new SceneNode());
    let disposedInside = null;
    app.on('update', () => {
      app.disposeAll();
      disposedInside = node.disposed;
    });
    app.step(STEP);
    expect([disposedInside, node.disposed]).toEqual([false, true]);
  });

  test('is what `using` calls', () => {
    const app = createApp();
    app[Symbol.dispose]();
    expect([app.disposed, app.scene.disposed]).toEqual([true, true]);
  });
});
