import { copyTimeState, PRIORITY_EVENTS, PRIORITY_PHYSICS, PRIORITY_SCENE } from '@tickwork/core';
import { DRef, flushPendingDisposals } from '@tickwork/lifetime';
import { createFullscreenViewport, PerspectiveCamera, SceneNode } from '@tickwork/scene';
import { describe, expect, test, vi } from 'vitest';
import {
  coded,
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

const PHASES = ['preFrame', 'fixedUpdate', 'update', 'draw'];

describe('one frame', () => {
  test('is flush, preFrame, fixed steps, update, draw, render, and then the registries close', async () => {
    const calls = [];
    const app = await startApp({
      renderer: fakeRenderer({ render: () => calls.push('renderer') }),
      physics: new FakeWorld({ step: () => calls.push('world') }),
    });
    app.systems.add(tracingSystem('late', calls, 2000));
    app.systems.add(tracingSystem('early', calls));
    app.scene.systems.add(tracingSystem('scene', calls));
    for (const type of ['fixedUpdate', 'update', 'render']) app.on(type, () => calls.push(`${type} event`));
    new DRef(new Thing(() => calls.push('flush'))).dispose();
    app.once('update', () => app.systems.add({ update() {} }));
    app.systems.onAdd.add(() => calls.push('closed'));

    app.step(2 * STEP);

    const fixedStep = ['early fixedUpdate', 'scene fixedUpdate', 'world', 'fixedUpdate event', 'late fixedUpdate'];
    expect(calls).toEqual([
      'flush',
      ...['early preFrame', 'scene preFrame', 'late preFrame'],
      ...fixedStep,
      ...fixedStep,
      ...['early update', 'scene update', 'late update', 'update event'],
      ...['early draw', 'scene draw', 'late draw', 'render event', 'renderer'],
      'closed',
    ]);
  });

  test.each(PHASES)('scene.systems runs at PRIORITY_SCENE among app.systems in %s', async (phase) => {
    const calls = [];
    const app = await startApp();
    app.systems.add({ [phase]: () => calls.push('after') }, { order: PRIORITY_SCENE + 0.5 });
    app.systems.add({ [phase]: () => calls.push('before') }, { order: PRIORITY_SCENE - 0.5 });
    app.scene.systems.add({ [phase]: () => calls.push('scene last') }, { order: 5000 });
    app.scene.systems.add({ [phase]: () => calls.push('scene first') }, { order: -5000 });
    app.step(STEP);
    expect(calls).toEqual(['before', 'scene first', 'scene last', 'after']);
  });

  test('the world steps at PRIORITY_PHYSICS and the fixedUpdate event is sent at PRIORITY_EVENTS', async () => {
    const calls = [];
    const app = await startApp({ physics: new FakeWorld({ step: () => calls.push('world') }) });
    app.on('fixedUpdate', () => calls.push('event'));
    for (const priority of [PRIORITY_PHYSICS, PRIORITY_EVENTS]) {
      for (const order of [priority - 1, priority + 1])
        app.systems.add({ order, fixedUpdate: () => calls.push(order) });
    }
    app.step(STEP);
    expect(calls).toEqual([99, 'world', 101, 199, 'event', 201]);
  });

  test.each(['fixedUpdate', 'update', 'render'])('the %s event carries the live TimeState', async (type) => {
    const app = await startApp();
    const listener = vi.fn();
    app.on(type, listener);
    app.step(STEP);
    expect(listener.mock.calls[0][0]).toBe(app.time);
  });

  test('preFrame systems see the clocks of their own frame', async () => {
    const app = await startApp();
    let seen = null;
    app.systems.add({ preFrame: (time) => (seen = copyTimeState(time)) });
    app.step(0.05);
    expect(seen).toMatchObject({ frame: 1, deltaTime: 0.05, fixedSteps: 0 });
  });

  test('the renderer is called once, with the scene, the views uncopied and one reused options object', async () => {
    const renderer = fakeRenderer();
    const views = [];
    const app = await startApp({ renderer, views });
    app.step(3 * STEP);
    app.views.push(createFullscreenViewport(new PerspectiveCamera()));
    app.step(0);
    const [first, second, ...more] = renderer.render.mock.calls;
    expect(more).toEqual([]);
    expect(first[0]).toBe(app.scene);
    expect(first[1]).toBe(views);
    expect(app.views).toBe(views);
    expect(second[2]).toBe(first[2]);
    expect(first[2].poses).toBe(app.poses);
  });

  test('the renderer sees world transforms that were written as late as the render event', async () => {
    let drawnX = null;
    const renderer = fakeRenderer({ render: () => (drawnX = child.getWorldMatrix()[12]) });
    const app = await startApp({ renderer });
    const parent = app.scene.add(new SceneNode());
    const child = parent.add(new SceneNode());
    app.on('render', () => parent.setPosition(4, 0, 0));
    app.step(0);
    expect(drawnX).toBe(4);
  });

  test.each([
    ['app.systems', (app) => app.systems],
    ['scene.systems', (app) => app.scene.systems],
  ])('%s is open: an added system waits for the next frame, a removed one stops at once', async (_, registryOf) => {
    const app = await startApp();
    const added = { fixedUpdate: vi.fn(), draw: vi.fn() };
    const removed = registryOf(app).add({ fixedUpdate: vi.fn() });
    app.once('fixedUpdate', () => {
      registryOf(app).add(added);
      registryOf(app).remove(removed);
    });
    app.step(3 * STEP);
    expect([added.fixedUpdate, added.draw, removed.fixedUpdate].map((spy) => spy.mock.calls.length)).toEqual([0, 0, 1]);
    app.step(STEP);
    expect(added.draw).toHaveBeenCalledOnce();
  });
});

describe('step', () => {
  test('throws unless running', async () => {
    const app = createApp();
    expect(() => app.step(STEP)).toThrow(coded('NOT_RUNNING', 'start()'));
    await app.initialize();
    expect(() => app.step(STEP)).toThrow(coded('NOT_RUNNING'));
    app.dispose();
    expect(() => app.step(STEP)).toThrow(coded('DISPOSED', 'Application.step'));
  });

  test('throws when re-entered, from a listener, a disposer or a closing registry, and the frame goes on', async () => {
    const renderer = fakeRenderer();
    const app = await startApp({ renderer });
    const codes = [];
    const reenter = () => {
      try {
        app.step(STEP);
      } catch (error) {
        codes.push(error.code);
      }
    };
    new DRef(new Thing(reenter)).dispose();
    app.on('update', reenter);
    app.on('update', () => app.systems.add({ update() {} }));
    app.systems.onAdd.add(reenter);
    app.step(STEP);
    expect(codes).toEqual(['REENTRANT_FRAME', 'REENTRANT_FRAME', 'REENTRANT_FRAME']);
    expect(app.time.frame).toBe(1);
    expect(renderer.render).toHaveBeenCalledOnce();
  });

  test.each([-1, NaN, Infinity, undefined])('refuses an elapsed of %s before it has any effect', async (elapsed) => {
    const app = await startApp();
    const thing = new Thing();
    new DRef(thing).dispose();
    expect(() => app.step(elapsed)).toThrow(RangeError);
    expect(() => app.step(elapsed)).toThrow(`Application.step: elapsed is ${elapsed}`);
    expect([app.time.frame, thing.disposed]).toEqual([0, false]);
  });

  test.each([...PHASES, 'renderer'])('a throw in %s propagates, all closes, and the next step works', async (where) => {
    const failOnce = vi.fn().mockImplementationOnce(failWith('boom'));
    const app = await startApp({ renderer: fakeRenderer(where === 'renderer' ? { render: failOnce } : {}) });
    const added = { update: vi.fn() };
    app.systems.add({ preFrame: () => [app.systems, app.scene.systems].map((registry) => registry.add(added)) });
    if (where !== 'renderer') app.scene.systems.add({ [where]: failOnce });

    expect(() => app.step(STEP)).toThrow('boom');
    expect([app.systems.has(added), app.scene.systems.has(added), app.running]).toEqual([true, true, true]);
    const thing = new Thing();
    new DRef(thing).dispose();
    app.step(STEP);
    expect(added.update).toHaveBeenCalledTimes(2);
    expect(thing.disposed).toBe(true);
  });

  test("a listener that throws while the registries close hides neither the frame's error nor the other registry", async () => {
    const logged = collectLog();
    const app = await startApp();
    const added = { update() {} };
    app.scene.systems.onAdd.add(failWith('closing'));
    app.once('update', () => {
      app.scene.systems.add(added);
      app.systems.add(added);
      throw new Error('frame');
    });
    expect(() => app.step(STEP)).toThrow('frame');
    expect(app.systems.has(added)).toBe(true);
    expect(logged[0].details[0].message).toBe('closing');
  });

  test('stop() from inside a frame lets that frame finish', async () => {
    const renderer = fakeRenderer();
    const app = await startApp({ renderer });
    app.on('fixedUpdate', () => app.stop());
    app.step(3 * STEP);
    expect([app.time.fixedSteps, app.running]).toEqual([3, false]);
    expect(renderer.render).toHaveBeenCalledOnce();
  });
});

describe('time', () => {
  test('the scheduler is usable directly', async () => {
    const app = await startApp();
    app.scheduler.timeScale = 0.5;
    app.step(4 * STEP);
    expect(app.time).toMatchObject({ fixedSteps: 2, deltaTime: 2 * STEP });
  });

  test('pause() and resume() only set scheduler.paused, and are legal before initialization', () => {
    const app = createApp();
    app.pause();
    expect([app.paused, app.scheduler.paused, app.scheduler.timeScale, app.running]).toEqual([true, true, 1, false]);
    app.resume();
    expect([app.paused, app.scheduler.paused]).toEqual([false, false]);
    app.scheduler.paused = true;
    expect(app.paused).toBe(true);
  });

  test('a paused frame runs no fixed step, and still updates and draws', async () => {
    const calls = [];
    const renderer = fakeRenderer();
    const app = await startApp({ renderer });
    app.systems.add(tracingSystem('system', calls));
    app.pause();
    app.step(0.1);
    expect(calls).toEqual(['system preFrame', 'system update', 'system draw']);
    expect(app.time).toMatchObject({ deltaTime: 0, unscaledDeltaTime: 0.1 });
    expect(renderer.render).toHaveBeenCalledOnce();
  });

  test('a 600 s gap gives capped steps and no fast-forward', async () => {
    const app = await startApp();
    app.step(600);
    expect(app.time.fixedSteps).toBe(5);
    app.step(STEP);
    expect(app.time.fixedSteps).toBe(1);
  });

  test('the same inputs at 30, 59.94, 60 and 144 Hz give the same state at step 600', async () => {
    const states = [];
    for (const hz of [30, 59.94, 60, 144]) {
      const app = await startApp({ poseInterpolation: true });
      const node = app.poses.track(app.scene.add(new SceneNode()));
      let speed = 0;
      app.on('fixedUpdate', ({ simulationStep, fixedDeltaTime }) => {
        speed += ((simulationStep % 7) - node.x) * fixedDeltaTime;
        node.x += speed * fixedDeltaTime;
        if (simulationStep === 600) states.push([node.x, speed]);
      });
      while (app.time.simulationStep < 600) app.step(1 / hz);
    }
    expect(states[0][0]).not.toBe(0);
    expect(states).toEqual([states[0], states[0], states[0], states[0]]);
  });
});

describe('flushing', () => {
  test('a removed node leaves at once and is disposed at the start of the next frame', async () => {
    const app = await startApp();
    const node = app.scene.add(new SceneNode());
    app.once('fixedUpdate', () => app.scene.remove(node));
    app.step(3 * STEP);
    expect([node.inScene, node.disposed]).toEqual([false, false]);
    app.step(0);
    expect(node.disposed).toBe(true);
  });

  test("any application's step flushes the one queue", async () => {
    const [first, second] = [await startApp(), await startApp()];
    const node = first.scene.add(new SceneNode()).removeFromParent();
    second.step(0);
    expect(node.disposed).toBe(true);
  });

  test('nothing is flushed while any application is inside a frame', async () => {
    const [outer, inner] = [await startApp(), await startApp()];
    const thing = new Thing();
    outer.once('update', () => {
      new DRef(thing).dispose();
      inner.step(STEP);
      flushPendingDisposals();
    });
    outer.step(STEP);
    expect([inner.time.frame, thing.disposed]).toEqual([1, false]);
    inner.step(STEP);
    expect(thing.disposed).toBe(true);
  });
});
