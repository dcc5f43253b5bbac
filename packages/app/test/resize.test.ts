import { rendererRegistry } from '@tickwork/app';
import {
  createFullscreenViewport,
  createViewport,
  FrameBuffer,
  OrthographicCamera,
  PerspectiveCamera,
  ScreenCamera,
} from '@tickwork/scene';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { coded, createApp, createGate, fakeRenderer, startApp } from './support.js';

const sizeOf = ({ width, height, resolution }) => [width, height, resolution];

/** Adds a view of `camera`, full-surface unless `options` say otherwise, and returns the camera. */
function show(app, camera, options = {}) {
  app.views.push(createViewport(camera, options));
  return camera;
}

describe('resize', () => {
  test('the size is 0, 0 and 1 before, then as last given; resolution defaults to the current one', () => {
    const app = createApp();
    expect(sizeOf(app)).toEqual([0, 0, 1]);
    app.resize(300.5, 200, 2);
    app.resize(100.25, 50);
    expect(sizeOf(app)).toEqual([100.25, 50, 2]);
  });

  test('the options give the first size', () => {
    const [renderer, camera] = [fakeRenderer(), new PerspectiveCamera()];
    const app = createApp({
      renderer,
      width: 40,
      height: 10,
      resolution: 3,
      views: [createFullscreenViewport(camera)],
    });
    expect([sizeOf(app), renderer.resize.mock.calls, camera.aspect]).toEqual([[40, 10, 3], [[40, 10, 3]], 4]);
  });

  test.each([
    [[-1, 1], 'width is -1'],
    [[NaN, 1], 'width is NaN'],
    [[1, Infinity], 'height is Infinity'],
    [[1, 1, 0], 'resolution is 0'],
    [[1, 1, Infinity], 'resolution is Infinity'],
  ])('%o is refused and changes nothing', (size, text) => {
    const app = createApp({ width: 8, height: 4 });
    expect(() => app.resize(...size)).toThrow(RangeError);
    expect(() => app.resize(...size)).toThrow(`Application.resize: ${text}`);
    expect(sizeOf(app)).toEqual([8, 4, 1]);
  });

  test('it is legal before initialization, inside a frame and when stopped, but not after disposal', async () => {
    const app = createApp();
    const widths = [];
    app.onResize.add((width) => widths.push(width));
    app.resize(1, 1);
    await app.initialize();
    app.start();
    app.once('fixedUpdate', () => app.resize(2, 1));
    app.step(0.02);
    app.stop();
    app.resize(3, 1);
    app.dispose();
    expect(() => app.resize(4, 1)).toThrow(coded('DISPOSED', 'Application.resize'));
    expect(widths).toEqual([1, 2, 3]);
  });

  test('it records the size, calls the renderer, updates cameras, and then tells listeners', () => {
    const seen = [];
    const note = (who, size) => seen.push([who, size, app.width, camera.aspect]);
    const app = createApp({ renderer: fakeRenderer({ resize: (...size) => note('renderer', size) }) });
    const camera = show(app, new PerspectiveCamera());
    app.onResize.add((...size) => note('listener', size));
    app.resize(200, 100, 2);
    expect(seen).toEqual([
      ['renderer', [200, 100, 2], 200, 1],
      ['listener', [200, 100, 2], 200, 2],
    ]);
  });

  test('a size given before the renderer exists reaches it later, as does one given while physics starts', async () => {
    const [renderer, gate] = [fakeRenderer(), createGate()];
    onTestFinished(rendererRegistry.register('mine', () => renderer));
    const app = createApp({ renderer: 'mine', physics: { step() {}, initialize: gate.pass } });
    app.resize(1, 1);
    const promise = app.initialize();
    app.resize(20, 10, 2);
    await gate.reached;
    app.resize(40, 10);
    gate.open();
    await promise;
    expect(renderer.resize.mock.calls.map(String)).toEqual(['20,10,2', '40,10,2']);
  });

  test('a renderer is told no size until there is one', async () => {
    const renderer = fakeRenderer();
    onTestFinished(rendererRegistry.register('mine', () => renderer));
    const app = await startApp({ renderer: 'mine', resolution: 2 });
    app.step(0);
    expect(renderer.resize).not.toHaveBeenCalled();
    expect(sizeOf(app)).toEqual([0, 0, 2]);
  });
});

describe('cameras', () => {
  test.each([
    [undefined, 'zero-to-one'],
    ['negative-one-to-one', 'negative-one-to-one'],
  ])('a perspective camera gets aspect and a projection for depthRange %s, and remembers it', (depthRange, range) => {
    const app = createApp({ depthRange });
    const camera = show(app, new PerspectiveCamera());
    const update = vi.spyOn(camera, 'updateProjectionMatrix');
    app.resize(200, 100);
    expect(update.mock.calls).toEqual([[range]]);
    expect(camera.projectionMatrix[5] / camera.projectionMatrix[0]).toBeCloseTo(2, 12);
    camera.updateProjectionMatrix();
    expect(camera.depthRange).toBe(range);
  });

  test('a ScreenCamera, or any SurfaceSizedCamera, gets setSurfaceSize and is rebuilt', () => {
    const app = createApp({ depthRange: 'negative-one-to-one' });
    const screen = show(app, new ScreenCamera());
    const custom = show(app, Object.assign(new OrthographicCamera(), { setSurfaceSize: vi.fn() }));
    app.resize(200, 100, 2);
    expect([sizeOf(screen), screen.projectionMatrix[0]]).toEqual([[200, 100, 2], 0.01]);
    expect(custom.setSurfaceSize.mock.calls).toEqual([[200, 100, 2]]);
    expect([screen.depthRange, custom.depthRange]).toEqual(['negative-one-to-one', 'negative-one-to-one']);
  });

  test('orthographic cameras and partial viewports are left alone', async () => {
    const app = await startApp({ depthRange: 'negative-one-to-one' });
    const partial = [{ x: 0.1 }, { y: 0.1 }, { width: 0.5 }, { height: 0.5 }, { normalized: false }];
    const cameras = [
      show(app, new OrthographicCamera()),
      show(app, new ScreenCamera(), { width: 0.5 }),
      ...partial.map((options) => show(app, new PerspectiveCamera(), options)),
    ];
    const projections = () => cameras.map((camera) => [...camera.projectionMatrix]);
    const before = projections();
    app.resize(300, 100);
    app.step(0);
    expect(projections()).toEqual(before);
  });

  test('fitCamera gives any camera the shape of its own rectangle', () => {
    const app = createApp();
    const half = { width: 0.5, fitCamera: true };
    const perspective = show(app, new PerspectiveCamera(), half);
    const orthographic = show(app, new OrthographicCamera(), half);
    const screen = show(app, new ScreenCamera(), half);
    const inPixels = show(app, new PerspectiveCamera(), { normalized: false, width: 90, height: 30, fitCamera: true });
    app.resize(400, 100, 2);
    expect([perspective.aspect, orthographic.left, orthographic.top, inPixels.aspect]).toEqual([2, -2, 1, 3]);
    expect(sizeOf(screen)).toEqual([200, 100, 2]);
  });

  test.each([
    [0, 0],
    [100, 0],
    [0, 100],
    [1e308, 1e-308],
  ])('a size of %d by %d never yields NaN, and the last aspect stays', (width, height) => {
    const app = createApp();
    const cameras = [
      show(app, new PerspectiveCamera()),
      show(app, new OrthographicCamera(), { fitCamera: true }),
      show(app, new ScreenCamera()),
    ];
    app.resize(200, 100);
    app.resize(width, height);
    expect(cameras.flatMap((camera) => [...camera.projectionMatrix]).filter(Number.isNaN)).toEqual([]);
    expect([cameras[0].aspect, cameras[1].aspect, cameras[2].width]).toEqual([2, 2, width]);
  });

  test('a view added later gets the current size before it is first drawn, even from the render event', async () => {
    const drawn = [];
    const renderer = fakeRenderer({ render: (_, views) => drawn.push(views.map((view) => view.camera.aspect)) });
    const app = await startApp({ renderer, width: 300, height: 100 });
    const camera = show(app, new PerspectiveCamera());
    const inPreFrame = [];
    app.systems.add({ preFrame: () => inPreFrame.push(camera.aspect) });
    app.once('render', () => show(app, new PerspectiveCamera()));
    app.step(0);
    expect([inPreFrame, drawn]).toEqual([[3], [[3, 3]]]);
  });

  test("a view's new camera or rectangle is followed, also back to an earlier view", async () => {
    const app = await startApp({ width: 400, height: 100 });
    const aspects = [];
    const step = () => {
      app.step(0);
      aspects.push(app.views[0].camera.aspect);
    };
    show(app, new PerspectiveCamera());
    const [full] = app.views;
    step();
    full.camera = new PerspectiveCamera();
    step();
    app.views[0] = { ...full, width: 0.5, fitCamera: true };
    step();
    app.views[0].width = 0.25;
    step();
    app.views[0] = full;
    step();
    expect(aspects).toEqual([4, 4, 2, 1, 4]);
  });

  test('an aspect set by hand stays until the next resize', async () => {
    const app = await startApp({ width: 400, height: 100 });
    const camera = show(app, new PerspectiveCamera());
    app.step(0);
    camera.aspect = 7;
    app.step(0);
    expect(camera.aspect).toBe(7);
    app.resize(400, 100);
    expect(camera.aspect).toBe(4);
  });

  test("a view with a target follows the target's size, unless its camera also draws on the canvas", async () => {
    const app = await startApp({ width: 400, height: 100, resolution: 2 });
    const target = app.scene.keep(new FrameBuffer({ width: 20, height: 10 }));
    const screen = show(app, new ScreenCamera(), { target });
    const shared = show(app, new PerspectiveCamera(), { target });
    show(app, shared);
    app.step(0);
    expect([sizeOf(screen), shared.aspect]).toEqual([[20, 10, 1], 4]);
    target.resize(30, 10);
    app.step(0);
    expect([sizeOf(screen), shared.aspect]).toEqual([[30, 10, 1], 4]);
  });

  test("before any resize a camera keeps its own size, or takes the canvas's", async () => {
    const [headless, offscreen] = [await startApp(), await startApp({ canvas: { width: 64, height: 16 } })];
    const screen = show(headless, new ScreenCamera({ width: 32, height: 8 }));
    const camera = show(offscreen, new PerspectiveCamera());
    headless.step(0);
    offscreen.step(0);
    expect([screen.width, camera.aspect, offscreen.width]).toEqual([32, 4, 0]);
  });

  test('a disposed camera is not touched, and later views still are', () => {
    const app = createApp();
    const [disposed, alive] = [show(app, new PerspectiveCamera()), show(app, new PerspectiveCamera())];
    disposed.dispose();
    app.resize(200, 100);
    expect([disposed.aspect, alive.aspect]).toEqual([1, 2]);
  });
});
