import { pick } from '@tickwork/scene';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { BACKENDS, expectSquareBox, frames, lookAt, mountCanvas, showBox, watchGpu } from './page-support.js';
import { collectLog, createApp, failWith, fakeRenderer, startApp } from './support.js';

watchGpu();

// A size that feeds back into the layout is reported as an error event on the window.
const onPageError = vi.fn();
beforeEach(() => window.addEventListener('error', onPageError));
afterEach(() => expect(onPageError.mock.calls.splice(0)).toEqual([]));

const FILL = 'display: block; width: 100%; height: 100%';
const sizeOf = ({ width, height }) => [width, height];

/** An application whose renderer sizes the canvas's buffer and does nothing else. */
function follow(canvas, options = {}) {
  const resize = vi.fn((width, height, resolution) => {
    canvas.width = Math.max(1, Math.round(width * resolution));
    canvas.height = Math.max(1, Math.round(height * resolution));
  });
  return createApp({ canvas, renderer: fakeRenderer({ resize }), resolution: 2, ...options });
}

describe('autoResize', () => {
  test('is on for a canvas in a page, and has the size and the pixel ratio at once', () => {
    const app = createApp({ canvas: mountCanvas(FILL, 'width: 120px; height: 80px').canvas });
    expect([...sizeOf(app), app.resolution]).toEqual([120, 80, devicePixelRatio]);
  });

  test('is off when told so and for an OffscreenCanvas, and then leaves the style alone', async () => {
    const { canvas } = mountCanvas();
    const apps = [createApp({ canvas, autoResize: false }), createApp({ canvas: new OffscreenCanvas(8, 8) })];
    await frames(2);
    expect([apps[0].width, apps[1].width, canvas.style.cssText]).toEqual([0, 0, '']);
  });

  test('follows when only the parent is resized, within two frames and with one resize', async () => {
    const { canvas, parent } = mountCanvas(FILL, 'width: 120px; height: 80px');
    const app = follow(canvas);
    await frames(2);
    parent.style.cssText = 'width: 90.5px; height: 40px';
    await frames(2);
    expect(sizeOf(canvas)).toEqual([181, 80]);
    await frames(3);
    expect(app.renderer.resize.mock.calls.map(String)).toEqual(['120,80,2', '90.5,40,2']);
  });

  test.each([
    ['no style', '', '', [300, 150]],
    ['only a width', 'width: 100%', 'width: 201px', [201, 100.5]],
    ['only a height', 'height: 51px', '', [102, 51]],
    ['a maximum width', 'max-width: 100%', 'width: 101px', [101, 50.5]],
    ['its own aspect ratio', 'width: 90px; aspect-ratio: 3 / 1', '', [90, 30]],
    ['100% of a parent with no height', FILL, 'width: 200px', [200, 100]],
    ['a flex parent', 'flex: 1', 'display: flex; width: 400px; height: 90px', [400, 90]],
    ['a grid parent', FILL, 'display: grid; width: 400px; height: 200px', [400, 200]],
    ['a border', 'border: 3px solid; box-sizing: border-box', '', [300, 150]],
    ['padding', 'width: 100px; height: 60px; padding: 5px; border: 2px solid; box-sizing: border-box', '', [86, 46]],
    ['a transform', 'width: 100px; height: 60px; transform: scale(0.5)', '', [100, 60]],
  ])('a canvas with %s settles at once and never grows by itself', async (_, canvasStyle, parentStyle, size) => {
    const { canvas } = mountCanvas(canvasStyle, parentStyle);
    const app = follow(canvas, { resolution: 2.25 });
    await frames(5);
    expect(app.renderer.resize.mock.calls).toEqual([[...size, 2.25]]);
  });

  test('an unstyled canvas does not grow from one application to the next', async () => {
    const { canvas } = mountCanvas();
    follow(canvas).disposeAll();
    expect([canvas.clientWidth, canvas.width]).toEqual([300, 600]);
    const app = follow(canvas);
    await frames(3);
    expect(sizeOf(app)).toEqual([300, 150]);
  });

  test("a size given by hand becomes an unstyled canvas's size, and later CSS overrides it", async () => {
    const { canvas } = mountCanvas();
    const app = follow(canvas, { width: 64, height: 48 });
    await frames(3);
    expect([sizeOf(app), canvas.clientWidth]).toEqual([[64, 48], 64]);
    app.resize(100, 20);
    await frames(3);
    expect([sizeOf(app), canvas.clientHeight]).toEqual([[100, 20], 20]);
    canvas.style.cssText = 'width: 50px';
    await frames(3);
    expect(sizeOf(app)).toEqual([50, 10]);
  });

  test('a resolution given by hand survives a change of layout', async () => {
    const { canvas, parent } = mountCanvas(FILL, 'width: 120px; height: 80px');
    const app = follow(canvas, { resolution: undefined });
    app.resize(app.width, app.height, 0.5);
    parent.style.width = '60px';
    await frames(2);
    expect(sizeOf(canvas)).toEqual([30, 40]);
  });

  test('the buffer has a pixel for each of the screen under CSS zoom, also when that changes', async () => {
    const { canvas, parent } = mountCanvas('width: 100px; height: 60px; padding: 7px; zoom: 1.5');
    const app = follow(canvas, { resolution: undefined });
    await frames(2);
    expect([sizeOf(app), canvas.width / devicePixelRatio]).toEqual([[100, 60], 150]);
    parent.style.zoom = '2';
    await frames(2);
    expect([sizeOf(app), canvas.width / devicePixelRatio]).toEqual([[100, 60], 300]);
  });

  test('a canvas that joins the page later is followed from then on', async () => {
    const { canvas, parent } = mountCanvas();
    canvas.remove();
    const app = follow(canvas);
    await frames(2);
    expect(app.renderer.resize).not.toHaveBeenCalled();
    parent.append(canvas);
    await frames(4);
    expect(app.renderer.resize.mock.calls).toEqual([[300, 150, 2]]);
  });

  test('a canvas that is hidden for a while keeps its size', async () => {
    const { canvas, parent } = mountCanvas('width: 100%', 'width: 200px');
    const app = follow(canvas);
    for (const display of ['none', 'block']) {
      parent.style.display = display;
      await frames(2);
    }
    expect(app.renderer.resize.mock.calls).toEqual([[200, 100, 2]]);
  });

  test('ends with dispose()', async () => {
    const { canvas, parent } = mountCanvas(FILL, 'width: 120px; height: 80px');
    const app = follow(canvas);
    app.dispose();
    parent.style.width = '60px';
    await frames(2);
    expect(app.renderer.resize).toHaveBeenCalledOnce();
  });

  test("hands a listener's throw to onError, and goes on", async () => {
    const { canvas, parent } = mountCanvas(FILL, 'width: 120px; height: 80px');
    const onError = vi.fn();
    const app = follow(canvas, { onError });
    app.onResize.once(failWith('boom'));
    for (const width of ['60px', '30px']) {
      parent.style.width = width;
      await frames(2);
    }
    expect([onError.mock.calls, app.width]).toEqual([[[new Error('boom')]], 30]);
  });
});

describe.each(BACKENDS)('on %s', (renderer) => {
  /** What the canvas holds when the page is about to paint it after `change`. */
  function lookBeforePaint(canvas, change) {
    return new Promise((resolve) => {
      change();
      const observer = new ResizeObserver(() => {
        observer.disconnect();
        resolve(lookAt(canvas));
      });
      observer.observe(canvas);
    });
  }

  test('a start under display: none gives no NaN, no error and a right first frame', async () => {
    const logged = collectLog();
    const { canvas, parent } = mountCanvas(FILL, 'display: none; width: 120px; height: 40px');
    const app = await startApp({ canvas, renderer });
    const camera = showBox(app);
    await frames(3);
    expect([app.width, app.time.frame > 0]).toEqual([0, true]);
    expect([...camera.projectionMatrix].every(Number.isFinite)).toBe(true);

    expectSquareBox(await lookBeforePaint(canvas, () => parent.style.removeProperty('display')));
    expect([sizeOf(canvas), logged]).toEqual([[120, 40], []]);
  });

  test.each([true, false])('a resize never paints a blank or stretched canvas (running: %s)', async (running) => {
    const { canvas, parent } = mountCanvas(FILL, 'width: 60px; height: 60px');
    const app = await startApp({ canvas, renderer });
    showBox(app);
    await frames(2);
    if (!running) app.stop();
    expectSquareBox(await lookBeforePaint(canvas, () => parent.style.setProperty('width', '150px')));
    expect(sizeOf(canvas)).toEqual([150, 60]);
  });

  test('picking agrees with the pixels at each pixel ratio, and in a clamped buffer', async () => {
    const { canvas } = mountCanvas('width: 2000px; height: 40px');
    const app = await startApp({ canvas, renderer, driver: 'manual', antialias: false });
    showBox(app).x = 0.3;
    for (const resolution of [1, 1.25, 3, 10]) {
      app.resize(2000, 40, resolution);
      app.step(0);
      const { width, height } = canvas;
      if (resolution < 10) expect(width).toBe(2000 * resolution);
      else expect(width).toBeLessThan(20_000);
      const pixels = await app.renderer.readPixels();
      const [row, scale] = [height >> 1, app.width / width];
      const columns = Array.from({ length: 120 }, (_, index) => width / 2 - 60 + index);
      const drawn = columns.filter((column) => pixels[4 * (row * width + column)] > 127);
      const picked = columns.filter((column) => pick(app.views[0], (column + 0.5) * scale, (row + 0.5) * scale, app));
      expect(drawn.length).toBeGreaterThan(8);
      expect(picked).toEqual(drawn);
    }
  });

  test("a size past the device's limit is clamped in the buffer only", async () => {
    const { canvas } = mountCanvas('width: 40000px; height: 8px');
    const app = await startApp({ canvas, renderer, driver: 'manual', antialias: false });
    const camera = showBox(app);
    app.step(0);
    expect([sizeOf(app), camera.aspect]).toEqual([[40_000, 8], 5000]);
    expect(canvas.width).toBeGreaterThanOrEqual(4096);
    expect(canvas.width).toBeLessThan(40_000);
    expect(canvas.height).toBe(Math.round(canvas.width / 5000));
  });
});
