import { createFullscreenViewport, PerspectiveCamera } from '@tickwork/scene';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BACKENDS, expectSquareBox, frames, lookAt, mountCanvas, showBox, watchGpu } from './page-support.js';
import { coded, collectLog, createApp, createGate, startApp } from './support.js';

const probe = watchGpu();
afterEach(() => vi.restoreAllMocks());

const smallCanvas = () => mountCanvas('width: 96px; height: 48px').canvas;
const nonZero = (counts) => Object.entries(counts).filter(([, count]) => count > 0);

test('"auto" uses WebGPU where there is an adapter', async () => {
  const onRendererFallback = vi.fn();
  const app = await startApp({ canvas: smallCanvas(), renderer: 'auto', onRendererFallback });
  expect(app.renderer.backend).toBe('webgpu');
  expect(onRendererFallback).not.toHaveBeenCalled();
});

test('"auto" draws with WebGL2 on the same canvas when the adapter gives no device', async () => {
  vi.spyOn(GPUAdapter.prototype, 'requestDevice').mockRejectedValue(new Error('out of memory'));
  const onRendererFallback = vi.fn();
  const app = await startApp({ canvas: smallCanvas(), renderer: 'auto', onRendererFallback });
  showBox(app);
  app.step(0);
  expect(app.renderer.backend).toBe('webgl2');
  expect(onRendererFallback.mock.calls[0][0].error).toEqual(coded('BACKEND_UNAVAILABLE', 'out of memory'));
  expectSquareBox(lookAt(app.canvas));
});

describe.each(BACKENDS)('on %s', (renderer) => {
  const start = (options = {}) => startApp({ canvas: smallCanvas(), renderer, ...options });

  test('the frame driver steps once per animation frame, until the host takes over', async () => {
    const app = await start();
    await frames(5);
    expect([app.renderer.backend, app.time.frame]).toEqual([renderer, 5]);
    expect(app.time.realTime).toBeGreaterThan(0);
    app.step(0);
    await frames(2);
    expect([app.time.frame, app.running]).toEqual([6, true]);
  });

  test('the picture is the same with either depthRange', async () => {
    const pictures = [];
    for (const depthRange of ['zero-to-one', 'negative-one-to-one']) {
      const app = await start({ depthRange });
      const camera = showBox(app);
      camera.near = 3.4;
      app.step(0);
      expect(camera.depthRange).toBe(depthRange);
      expectSquareBox(lookAt(app.canvas));
      pictures.push(await app.renderer.readPixels());
    }
    expect(pictures[1]).toEqual(pictures[0]);
  });

  test('empty views draw and clear nothing', async () => {
    const app = await start({ stats: true });
    showBox(app);
    app.step(0);
    const drawCalls = probe.drawCalls();
    app.views.length = 0;
    app.step(0);
    expect([probe.drawCalls(), app.stats.drawCalls]).toEqual([drawCalls, 0]);
    expectSquareBox(lookAt(app.canvas));
  });

  test('without a clear colour a later view draws over the earlier ones', async () => {
    const app = await start();
    showBox(app);
    app.views.push(createFullscreenViewport(app.scene.add(new PerspectiveCamera()), { layers: 2 }));
    app.step(0);
    expectSquareBox(lookAt(app.canvas));
  });

  test('a view whose camera is disposed is skipped with one warning', async () => {
    const logged = collectLog();
    const app = await start();
    showBox(app);
    const camera = app.scene.add(new PerspectiveCamera());
    app.views.push(createFullscreenViewport(camera, { clearColor: '#0f0' }));
    camera.removeFromParent();
    for (let frame = 0; frame < 3; frame++) app.step(0);
    expectSquareBox(lookAt(app.canvas));
    expect(logged.map(({ level }) => level)).toEqual(['warn']);
  });

  test('stats has what the backend submitted', async () => {
    const app = await start({ stats: true });
    showBox(app);
    app.step(0);
    expect(app.stats).toMatchObject({ drawCalls: 1, triangles: 12, instances: 1 });
  });

  test('a renderer outlives dispose() and serves the next application on its canvas', async () => {
    const first = await start();
    first.dispose();
    const second = await startApp({ canvas: first.canvas, renderer: first.renderer });
    showBox(second);
    second.step(0);
    expectSquareBox(lookAt(second.canvas));
  });

  test('disposeAll() leaves no GPU object', async () => {
    const app = await start();
    showBox(app);
    app.step(0);
    expect(nonZero(probe.liveObjects())).not.toEqual([]);
    app.disposeAll();
    // All memory goes at once. A WebGPU device itself waits for its frames, or the browser may hang.
    expect(nonZero(probe.liveObjects())).toEqual(renderer === 'webgpu' ? [['GPUDevice', 1]] : []);
    await probe.settle();
    expect(nonZero(probe.liveObjects())).toEqual([]);
  });
});

describe('a disposal at any await of start-up, then a start on the same canvas', () => {
  /** Holds back the result of a browser method's `nth` call until the gate opens. */
  function holdCall(prototype, method, nth, gate) {
    const original = prototype[method];
    let calls = 0;
    vi.spyOn(prototype, method).mockImplementation(function (...parameters) {
      const result = original.apply(this, parameters);
      return ++calls === nth ? gate.pass().then(() => result) : result;
    });
  }

  // Each makes the first application wait at the gate, and returns the options for that.
  const AWAITS = {
    'the import': (gate) => void gate.pass(),
    'the probe for an adapter': (gate) => holdCall(GPU.prototype, 'requestAdapter', 1, gate),
    'the adapter': (gate) => holdCall(GPU.prototype, 'requestAdapter', 2, gate),
    'the device': (gate) => holdCall(GPUAdapter.prototype, 'requestDevice', 1, gate),
    physics: (gate) => ({ physics: () => ({ step() {}, initialize: gate.pass }) }),
    'a plugin': (gate) => ({ plugins: [{ name: 'slow', install: gate.pass }] }),
  };

  test.each([
    ...Object.keys(AWAITS).map((name) => ['webgpu', name]),
    ...['the import', 'physics', 'a plugin'].map((name) => ['webgl2', name]),
  ])('on %s at %s runs one loop, with no unhandled rejection and no leak', async (renderer, name) => {
    const logged = collectLog();
    const onUnhandled = vi.fn();
    window.addEventListener('unhandledrejection', onUnhandled);
    onTestFinished(() => window.removeEventListener('unhandledrejection', onUnhandled));
    const [canvas, gate] = [smallCanvas(), createGate()];

    const first = createApp({ canvas, renderer, ...AWAITS[name](gate) });
    first.initialize();
    await gate.reached;
    first.disposeAll();
    const second = await startApp({ canvas, renderer });
    showBox(second);
    // The worst order: what the first was waiting for arrives when the second already has the canvas.
    gate.open();
    await frames(4);

    expect([first.time.frame, second.time.frame]).toEqual([0, 4]);
    expectSquareBox(lookAt(canvas));
    expect([onUnhandled.mock.calls, logged]).toEqual([[], []]);
    await expect(first.initialize()).rejects.toEqual(coded('DISPOSED'));
    second.disposeAll();
    await probe.settle();
    expect(nonZero(probe.liveObjects())).toEqual([]);
  });
});
