import { Application, prefersReducedMotion } from '@tickwork/app';
import { EventEmitter } from '@tickwork/core';
import { DRef } from '@tickwork/lifetime';
import { PoseStore, Scene } from '@tickwork/scene';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { coded, collectLog, createApp, FakeWorld, failWith, STEP, startApp, Thing } from './support.js';

afterEach(() => vi.unstubAllGlobals());

test('an application is an EventEmitter that runs with no DOM and no renderer', async () => {
  const app = await startApp();
  app.step(STEP);
  expect(globalThis.document).toBeUndefined();
  expect(app).toBeInstanceOf(EventEmitter);
  expect(app.time.simulationStep).toBe(1);
});

test('by default it has a scene and poses, no views, and nothing else', () => {
  const app = createApp();
  expect(app.scene).toBeInstanceOf(Scene);
  expect(app.poses).toBeInstanceOf(PoseStore);
  expect(app.poses.size).toBe(0);
  expect(app.views).toEqual([]);
  for (const member of ['renderer', 'physics', 'assets', 'pluginContext', 'stats', 'canvas']) {
    expect(app[member], member).toBeNull();
  }
  expect([app.initialized, app.running, app.paused, app.disposed]).toEqual([false, false, false, false]);
});

test('fixedTimeStep and maximumSubSteps reach the scheduler, whose time is app.time', () => {
  const app = createApp({ fixedTimeStep: 0.1, maximumSubSteps: 2 });
  expect(app.scheduler).toMatchObject({ fixedTimeStep: 0.1, maximumSubSteps: 2 });
  expect(app.time).toBe(app.scheduler.time);
});

test('assets is what was passed, and neither the loop nor the teardown reads it', async () => {
  const get = vi.fn();
  const assets = new Proxy({}, { get });
  const app = await startApp({ assets });
  app.step(STEP);
  app.disposeAll();
  expect(app.assets === assets).toBe(true);
  expect(get).not.toHaveBeenCalled();
});

describe('bad options', () => {
  test.each([
    [{ fixedTimeStep: 0 }, 'fixedTimeStep is 0'],
    [{ maximumSubSteps: 1.5 }, 'maximumSubSteps is 1.5'],
    [{ width: -1, height: 1 }, 'width is -1'],
    [{ width: 100 }, 'height is undefined'],
    [{ resolution: 0 }, 'resolution is 0'],
  ])('a number out of range is a RangeError, thrown before a world is made: %o', (options, text) => {
    const physics = vi.fn(() => new FakeWorld());
    expect(() => new Application({ ...options, physics })).toThrow(RangeError);
    expect(() => new Application({ ...options, physics })).toThrow(text);
    expect(physics).not.toHaveBeenCalled();
  });

  test.each([
    [{ depthRange: 'reversed' }, 'depthRange is "reversed"'],
    [{ driver: 'timer' }, 'driver is "timer"'],
    [{ renderer: Promise.resolve() }, 'renderer is a Promise'],
    [{ canvas: '#game' }, 'canvas is "#game"'],
    [{ canvas: { current: null } }, 'of a ref, its current value'],
    [{ canvas: { nodeType: 1 } }, 'Pass a canvas element'],
    [{ physics: FakeWorld }, 'new PhysicsWorld({ poses })'],
    [{ reducedMotion: 'yes' }, 'reducedMotion is "yes"'],
    [{ plugins: {} }, 'plugins is an instance of Object'],
    [{ physics: async () => new FakeWorld() }, 'physics is a Promise'],
    [{ physics: () => {} }, 'physics is undefined'],
    [{ autoResize: true }, 'no canvas in a page'],
    [{ getContext() {} }, 'Pass { canvas }'],
    [null, 'options is null'],
  ])('a value of the wrong kind is refused by name: %o', (options, text) => {
    expect(() => new Application(options)).toThrow(coded('INVALID_ARGUMENT', text));
  });

  test('a misspelt option gets a warning', () => {
    const logged = collectLog();
    createApp({ antiAlias: false, antialias: undefined });
    expect(logged).toMatchObject([{ level: 'warn', message: expect.stringContaining('"antiAlias" is no option') }]);
  });

  test('an application whose constructor threw does not count as alive', () => {
    expect(() => new Application({ physics: failWith('no world') })).toThrow('no world');
    const thing = new Thing();
    new DRef(thing).dispose();
    new Application().disposeAll();
    expect(thing.disposed).toBe(true);
  });
});

describe('reducedMotion', () => {
  test.each([true, false])('%s is the answer whatever the source says', (reducedMotion) => {
    expect(createApp({ reducedMotion, reducedMotionSource: () => !reducedMotion }).reducedMotion).toBe(reducedMotion);
  });

  test.each(['auto', undefined])('%s asks the source on each read', (reducedMotion) => {
    const reducedMotionSource = vi.fn().mockReturnValueOnce(true).mockReturnValueOnce(false);
    const app = createApp({ reducedMotion, reducedMotionSource });
    expect([app.reducedMotion, app.reducedMotion]).toEqual([true, false]);
  });

  test('auto is false with no source', () => {
    vi.stubGlobal('matchMedia', () => ({ matches: true }));
    expect(createApp().reducedMotion).toBe(false);
  });

  test('prefersReducedMotion is false where there is no browser', () => {
    expect(prefersReducedMotion()).toBe(false);
  });
});
