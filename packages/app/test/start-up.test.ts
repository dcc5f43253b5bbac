import { rendererRegistry } from '@tickwork/app';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { coded, collectLog, createApp, createGate, FakeWorld, failWith, fakeRenderer } from './support.js';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

function register(name, loader) {
  onTestFinished(rendererRegistry.register(name, loader));
}

const STAGES = ['loader', 'renderer', 'physics', 'plugin'];

/** An application whose start-up calls `visit` with the name of each thing that it awaits. */
function createStagedApp(visit) {
  const renderer = fakeRenderer({ initialize: vi.fn(async () => visit('renderer')) });
  register('staged', async () => {
    await visit('loader');
    return renderer;
  });
  const world = new FakeWorld({ initialize: async () => visit('physics') });
  const cleanUp = vi.fn();
  const install = async ({ scope }) => {
    await visit('plugin');
    scope.track(cleanUp);
  };
  const app = createApp({ renderer: 'staged', physics: () => world, plugins: [{ name: 'staged', install }] });
  return { app, renderer, world, cleanUp };
}

describe('initialize', () => {
  test('awaits the renderer, then physics, then the plugins', async () => {
    const calls = [];
    const { app } = createStagedApp(async (stage) => {
      calls.push(`${stage} begins`);
      await new Promise((resolve) => setTimeout(resolve));
      calls.push(`${stage} ends`);
      expect([app.initialized, app.renderer, app.pluginContext]).toEqual([false, null, null]);
    });
    await app.initialize();
    expect(calls).toEqual(STAGES.flatMap((stage) => [`${stage} begins`, `${stage} ends`]));
    expect(app.initialized).toBe(true);
  });

  test('returns the same promise from every call', async () => {
    const renderer = fakeRenderer();
    const app = createApp({ renderer });
    const promise = app.initialize();
    expect(app.initialize()).toBe(promise);
    await promise;
    expect(app.initialize()).toBe(promise);
    expect(renderer.initialize).toHaveBeenCalledOnce();
  });

  test('returns that promise also to the renderer that it is initializing', async () => {
    const inner = [];
    const app = createApp({ renderer: fakeRenderer({ initialize: () => inner.push(app.initialize()) }) });
    const outer = app.initialize();
    await outer;
    expect(inner[0]).toBe(outer);
  });

  test('needs no timer with nothing to wait for', async () => {
    vi.useFakeTimers();
    const app = createApp();
    await app.initialize();
    expect([app.initialized, vi.getTimerCount()]).toEqual([true, 0]);
  });

  test.each(STAGES)('a failure of the %s rejects it for good, and frees the unpublished renderer', async (failing) => {
    const visited = [];
    const { app, renderer } = createStagedApp((stage) => {
      visited.push(stage);
      if (stage === failing) throw new Error('broken');
    });
    const promise = app.initialize();
    await expect(promise).rejects.toThrow('broken');
    expect(app.initialize()).toBe(promise);
    expect(visited.at(-1)).toBe(failing);
    expect([app.initialized, app.renderer, app.pluginContext]).toEqual([false, null, null]);
    expect(() => app.start()).toThrow(coded('NOT_INITIALIZED'));
    expect(renderer.dispose).toHaveBeenCalledTimes(failing === 'loader' ? 0 : 1);
    app.disposeAll();
    expect(renderer.dispose).toHaveBeenCalledTimes(failing === 'loader' ? 0 : 1);
  });

  test('a failure leaves a renderer that was passed in alone', async () => {
    const renderer = fakeRenderer();
    const app = createApp({ renderer, physics: new FakeWorld({ initialize: failWith('broken') }) });
    await expect(app.initialize()).rejects.toThrow('broken');
    expect(renderer.dispose).not.toHaveBeenCalled();
  });

  describe.each(['open', 'fail'])('after a dispose() in the meantime (what it awaited goes on to %s)', (outcome) => {
    test.each(STAGES)('at the %s it rejects with DISPOSED and frees what it acquired', async (waiting) => {
      const gate = createGate();
      const visited = [];
      const { app, renderer, world, cleanUp } = createStagedApp((stage) => {
        visited.push(stage);
        return stage === waiting && gate.pass();
      });
      const promise = app.initialize();
      await gate.reached;
      app.dispose();
      gate[outcome](new Error('late'));

      await expect(promise).rejects.toEqual(coded('DISPOSED', 'Application.initialize'));
      expect(visited.at(-1)).toBe(waiting);
      expect([app.initialized, app.renderer, app.pluginContext]).toEqual([false, null, null]);
      expect(renderer.dispose).toHaveBeenCalledTimes(waiting === 'loader' && outcome === 'fail' ? 0 : 1);
      expect(world.dispose).toHaveBeenCalledOnce();
      expect(cleanUp).toHaveBeenCalledTimes(waiting === 'plugin' && outcome === 'open' ? 1 : 0);
    });
  });

  test('a dispose() after any number of microtasks either finds it initialized or makes it reject', async () => {
    let initialized = false;
    for (let microtasks = 0; !initialized; microtasks++) {
      const visited = [];
      const { app, renderer } = createStagedApp((stage) => void visited.push(stage));
      const promise = app.initialize();
      for (let count = 0; count < microtasks; count++) await null;
      initialized = app.initialized;
      const visitedBefore = [...visited];
      app.disposeAll();
      expect(await promise.catch((error) => error.code)).toBe(initialized ? undefined : 'DISPOSED');
      expect(visited).toEqual(visitedBefore);
      expect(renderer.dispose).toHaveBeenCalledTimes(visited.length ? 1 : 0);
    }
  });

  test('a rejection that dispose() caused is not an unhandled one', async () => {
    const unhandled = vi.fn();
    process.on('unhandledRejection', unhandled);
    onTestFinished(() => void process.off('unhandledRejection', unhandled));
    const app = createApp();
    app.initialize();
    app.dispose();
    await new Promise((resolve) => setTimeout(resolve));
    expect(unhandled).not.toHaveBeenCalled();
  });

  test.each([false, true])('on a disposed application it always rejects (initialized: %s)', async (initialized) => {
    const renderer = fakeRenderer();
    const app = createApp({ renderer });
    if (initialized) await app.initialize();
    app.dispose();
    await expect(app.initialize()).rejects.toEqual(coded('DISPOSED'));
    await expect(app.initialize()).rejects.toEqual(coded('DISPOSED'));
    expect(renderer.initialize).toHaveBeenCalledTimes(Number(initialized));
  });
});

describe('renderer', () => {
  test('an instance is there from the constructor, is given the canvas, and can be shared', async () => {
    const [renderer, canvas] = [fakeRenderer(), {}];
    const apps = [createApp({ renderer, canvas }), createApp({ renderer, canvas })];
    expect(apps[0].renderer).toBe(renderer);
    await Promise.all(apps.map((app) => app.initialize()));
    expect(renderer.initialize.mock.calls.map(([options]) => options.canvas === canvas)).toEqual([true, true]);
    apps[0].disposeAll();
    apps[1].start();
    apps[1].step(0);
    expect(renderer.render).toHaveBeenCalledOnce();
  });

  test('a name gives null until initialize() resolves, and its loader gets antialias', async () => {
    const renderer = fakeRenderer();
    const loader = vi.fn(() => renderer);
    register('mine', loader);
    const app = createApp({ renderer: 'mine', antialias: false });
    expect(app.renderer).toBeNull();
    expect(loader).not.toHaveBeenCalled();
    await app.initialize();
    expect(app.renderer).toBe(renderer);
    expect(loader.mock.calls[0][0]).toEqual({ antialias: false });
  });

  test("a loader's signal aborts on a disposal during start-up, and not on a later one", async () => {
    const signals = [];
    const gate = createGate();
    register('mine', (_, signal) => {
      signals.push(signal);
      return fakeRenderer({ initialize: gate.pass });
    });
    const [early, late] = [createApp({ renderer: 'mine' }), createApp({ renderer: 'mine' })];
    const settled = Promise.allSettled([early.initialize(), late.initialize()]);
    await gate.reached;
    early.dispose();
    gate.open();
    await settled;
    late.dispose();
    expect(signals.map((signal) => signal.aborted)).toEqual([true, false]);
  });

  test('an unknown name is refused with the names that exist', async () => {
    const promise = createApp({ renderer: 'webgl' }).initialize();
    await expect(promise).rejects.toEqual(coded('UNKNOWN_RENDERER', '"webgl". Use one of auto, webgpu, webgl2'));
  });

  test('a loader that makes no renderer is named', async () => {
    register('mine', () => undefined);
    await expect(createApp({ renderer: 'mine' }).initialize()).rejects.toEqual(coded('INVALID_ARGUMENT', '"mine"'));
  });

  test('the latest registration of a name counts, until it is undone', async () => {
    const [first, second] = [fakeRenderer(), fakeRenderer()];
    const resolve = async () => {
      const app = createApp({ renderer: 'mine' });
      await app.initialize();
      return app.renderer;
    };
    const undoFirst = rendererRegistry.register('mine', () => first);
    const undoSecond = rendererRegistry.register('mine', () => second);
    expect(await resolve()).toBe(second);
    undoSecond();
    expect(await resolve()).toBe(first);
    expect(rendererRegistry.has('mine')).toBe(true);
    undoFirst();
    expect(rendererRegistry.has('mine')).toBe(false);
  });

  test('register refuses the name auto and a loader that is no function', () => {
    expect(() => rendererRegistry.register('auto', fakeRenderer)).toThrow(coded('INVALID_ARGUMENT', '"auto"'));
    expect(() => rendererRegistry.register('mine', fakeRenderer())).toThrow(coded('INVALID_ARGUMENT', 'loader'));
  });
});

describe('renderer: "auto"', () => {
  function createAutoApp(webgpu, options = {}, webgl2 = fakeRenderer()) {
    const loadWebGL2 = vi.fn(() => webgl2);
    const onRendererFallback = vi.fn();
    if (webgpu) register('webgpu', () => webgpu);
    register('webgl2', loadWebGL2);
    return { app: createApp({ renderer: 'auto', onRendererFallback, ...options }), loadWebGL2, onRendererFallback };
  }

  test('uses WebGPU when it works, and then never loads WebGL2', async () => {
    const webgpu = fakeRenderer();
    const { app, loadWebGL2, onRendererFallback } = createAutoApp(webgpu);
    await app.initialize();
    expect(app.renderer).toBe(webgpu);
    expect(loadWebGL2).not.toHaveBeenCalled();
    expect(onRendererFallback).not.toHaveBeenCalled();
  });

  test('frees a WebGPU renderer that failed, reports why, and uses WebGL2', async () => {
    const [webgpu, webgl2] = [fakeRenderer({ initialize: failWith('no device') }), fakeRenderer()];
    const { app, onRendererFallback } = createAutoApp(webgpu, {}, webgl2);
    await app.initialize();
    expect(app.renderer).toBe(webgl2);
    expect(webgpu.dispose).toHaveBeenCalledOnce();
    expect(onRendererFallback.mock.calls).toEqual([[{ from: 'webgpu', to: 'webgl2', error: new Error('no device') }]]);
  });

  test('still falls back when freeing the failed renderer throws', async () => {
    const logged = collectLog();
    const { app } = createAutoApp(fakeRenderer({ initialize: failWith('no device'), dispose: failWith('half made') }));
    await app.initialize();
    expect(app.renderer.backend).toBe('fake');
    expect(logged[0].details).toEqual([new Error('half made')]);
  });

  test.each([
    ['navigator.gpu is missing', {}],
    ['no adapter', { gpu: { requestAdapter: async () => null } }],
  ])('falls back when it finds that %s', async (reason, navigator) => {
    vi.stubGlobal('navigator', navigator);
    const { app, onRendererFallback } = createAutoApp(null);
    await app.initialize();
    expect(onRendererFallback.mock.calls[0][0].error).toEqual(coded('BACKEND_UNAVAILABLE', reason));
  });

  test('gives both reasons when neither works', async () => {
    const webgl2 = fakeRenderer({ initialize: failWith('No context.') });
    const { app } = createAutoApp(fakeRenderer({ initialize: failWith('No device.') }), {}, webgl2);
    await expect(app.initialize()).rejects.toEqual(coded('BACKEND_UNAVAILABLE', 'No device. No context.'));
    expect(webgl2.dispose).toHaveBeenCalledOnce();
  });

  test('does not fall back after a disposal', async () => {
    const gate = createGate();
    const { app, loadWebGL2, onRendererFallback } = createAutoApp(fakeRenderer({ initialize: gate.pass }));
    const promise = app.initialize();
    await gate.reached;
    app.dispose();
    gate.fail(new Error('aborted'));
    await expect(promise).rejects.toEqual(coded('DISPOSED'));
    expect(loadWebGL2).not.toHaveBeenCalled();
    expect(onRendererFallback).not.toHaveBeenCalled();
  });

  test('is the only name that falls back', async () => {
    const { app, loadWebGL2 } = createAutoApp(null, { renderer: 'webgpu' });
    await expect(app.initialize()).rejects.toEqual(coded('BACKEND_UNAVAILABLE'));
    expect(loadWebGL2).not.toHaveBeenCalled();
  });
});
