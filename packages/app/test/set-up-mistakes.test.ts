import { rendererRegistry } from '@tickwork/app';
import { createFullscreenViewport, PerspectiveCamera } from '@tickwork/scene';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { coded, collectLog, createApp, fakeRenderer, STEP, startApp } from './support.js';

beforeEach(() => rendererRegistry.register('fake', () => fakeRenderer()));
afterEach(() => vi.unstubAllGlobals());

const createCanvas = () => ({ width: 300, height: 150, isConnected: true });
const createView = () => createFullscreenViewport(new PerspectiveCamera());
const warning = (text) => [{ level: 'warn', message: expect.stringContaining(text) }];

function runFrames(app, count) {
  for (let frame = 0; frame < count; frame++) app.step(STEP);
}

test('a canvas that was not found in a page gets a warning, and one that was left out does not', () => {
  const logged = collectLog();
  createApp({ renderer: 'fake', canvas: null });
  vi.stubGlobal('document', {});
  createApp({ renderer: 'fake' });
  createApp({ canvas: null });
  expect(logged).toEqual([]);
  createApp({ renderer: 'fake', canvas: null });
  expect(logged).toMatchObject(warning('canvas is null'));
});

test('views on a canvas with no renderer get one warning, unless the renderer is null on purpose', async () => {
  const logged = collectLog();
  await startApp({ canvas: createCanvas() });
  await startApp({ canvas: createCanvas(), views: [createView()], renderer: null });
  expect(logged).toEqual([]);
  const app = await startApp({ canvas: createCanvas(), views: [createView()] });
  app.stop();
  app.start();
  expect(logged).toMatchObject(warning("Pass renderer: 'auto'"));
});

describe('a second application on a canvas', () => {
  test('gets a warning while the first runs', async () => {
    const logged = collectLog();
    const options = { canvas: createCanvas(), renderer: 'fake' };
    (await startApp(options)).disposeAll();
    await startApp(options);
    expect(logged).toEqual([]);
    await startApp(options);
    expect(logged).toMatchObject(warning('another application is still running on this canvas'));
  });

  test('gets none if the two share a renderer', async () => {
    const logged = collectLog();
    const options = { canvas: createCanvas(), renderer: fakeRenderer() };
    await startApp(options);
    await startApp(options);
    expect(logged).toEqual([]);
  });
});

describe('a camera that no view shows', () => {
  test('gets one warning', async () => {
    const logged = collectLog();
    const app = await startApp({ renderer: 'fake' });
    app.scene.add(new PerspectiveCamera());
    runFrames(app, 200);
    expect(logged).toMatchObject(warning('app.views is empty'));
  });

  test('gets none without a renderer, or once there has been a view', async () => {
    const logged = collectLog();
    for (const options of [{}, { renderer: 'fake', views: [createView()] }]) {
      const app = await startApp(options);
      app.scene.add(new PerspectiveCamera());
      app.step(STEP);
      app.views.length = 0;
      runFrames(app, 200);
    }
    expect(logged).toEqual([]);
  });
});

test.each([
  [new PerspectiveCamera(), 'views[1] is an instance of PerspectiveCamera'],
  [undefined, 'views[1] is undefined'],
])('an entry of views that is no viewport is refused by its place: %#', async (entry, text) => {
  const app = await startApp({ renderer: 'fake' });
  app.views.push(createView(), entry);
  expect(() => app.step(STEP)).toThrow(coded('INVALID_ARGUMENT', text));
  app.views.pop();
  app.step(STEP);
  expect(app.renderer.render).toHaveBeenCalledOnce();
});
