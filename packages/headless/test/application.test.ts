import { Application } from '@tickwork/app';
import { setLogSink } from '@tickwork/core';
import { capturePng, createHeadlessApplication, HeadlessRenderer, registerHeadlessRenderer } from '@tickwork/headless';
import { liveMemory } from '@tickwork/lifetime';
import { RENDERER } from '@tickwork/render';
import { createFullscreenViewport, createPlane, Mesh, PerspectiveCamera, UnlitMaterial } from '@tickwork/scene';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { pixelAt, readPng } from './support/fixtures.js';
import { pngFile, RGB } from './support/png-file.js';

let logged;
beforeEach(() => {
  logged = [];
  setLogSink((_, message) => logged.push(message));
});
afterEach(() => {
  setLogSink(null);
  expect(logged).toEqual([]);
});

/** Shows a square on blue, and runs a frame. */
function stage(app, material = {}) {
  onTestFinished(() => app.disposeAll());
  const camera = app.scene.add(new PerspectiveCamera()).setPosition(0, 0, 2);
  app.views.push(createFullscreenViewport(camera, { clearColor: '#0000ff', toneMapping: 'none' }));
  const square = app.scene.add(new Mesh(createPlane({ facing: '+z' }), new UnlitMaterial(material)));
  app.start();
  app.step(0);
  return square;
}

const capture = async (app) => readPng(await capturePng(app));

test('an application draws in Node, and the PNG has its size, colours and top row first', async () => {
  const app = await createHeadlessApplication({ width: 33, height: 20, resolution: 2 });
  stage(app, { color: '#808080' }).y = 0.6;
  const picture = await capture(app);
  expect([picture.width, picture.height]).toEqual([66, 40]);
  expect(pixelAt(picture, 33, 5)).toEqual([128, 128, 128, 255]);
  expect(pixelAt(picture, 33, 35)).toEqual([0, 0, 255, 255]);
  expect(app.time.frame).toBe(1);
});

test('its assets decode images, which are drawn the right way up', async () => {
  const app = await createHeadlessApplication({ width: 64, height: 64 });
  const rows = [
    [200, 10, 10],
    [200, 10, 10],
    [10, 200, 10],
    [10, 200, 10],
  ];
  const map = await app.assets.fetchTexture(new Blob([pngFile({ width: 1, type: RGB, rows })]));
  stage(app, { colorMap: map });
  const picture = await capture(app);
  expect([pixelAt(picture, 32, 22), pixelAt(picture, 32, 42)]).toEqual([
    [200, 10, 10, 255],
    [10, 200, 10, 255],
  ]);
});

test('applications in one process draw their own pictures, and outlive each other', async () => {
  const [first, second] = await Promise.all(
    [16, 24].map((size) => createHeadlessApplication({ width: size, height: size })),
  );
  stage(first, { color: 'red' });
  stage(second, { color: 'lime' });
  const pictures = await Promise.all([first, second].map(capture));
  expect(pictures.map((picture) => pixelAt(picture, 10, 10))).toEqual([
    [255, 0, 0, 255],
    [0, 255, 0, 255],
  ]);
  first.disposeAll();
  gc();
  second.step(0.1);
  expect(await capture(second)).toEqual(pictures[1]);
});

test('applications that share a renderer each capture their own picture', async () => {
  const renderer = new HeadlessRenderer();
  onTestFinished(() => renderer.dispose());
  const apps = [16, 24].map((size) => new Application({ renderer, width: size, height: size }));
  await Promise.all(apps.map((app) => app.initialize()));
  stage(apps[0], { color: 'red' });
  stage(apps[1], { color: 'lime' });
  const pictures = await Promise.all(apps.map(capture));
  expect(pictures.map((picture) => [picture.width, ...pixelAt(picture, 10, 10)])).toEqual([
    [16, 255, 0, 0, 255],
    [24, 0, 255, 0, 255],
  ]);
});

test('disposeAll frees the renderer and the scene', async () => {
  const before = liveMemory('buffer');
  const app = await createHeadlessApplication({ width: 8, height: 8 });
  const { renderer } = app;
  stage(app);
  app.disposeAll();
  expect([renderer.disposed, liveMemory('buffer')]).toEqual([true, before]);
  await expect(capturePng(app)).rejects.toMatchObject({ code: 'DISPOSED' });
});

test('a start-up that fails frees the renderer', async () => {
  let renderer;
  const install = (context) => {
    renderer = context.require(RENDERER);
    throw new Error('no');
  };
  await expect(createHeadlessApplication({ plugins: [{ name: 'broken', install }] })).rejects.toThrow(/broken/);
  expect(renderer.disposed).toBe(true);
});

test('once registered, "auto" means Dawn, until that is undone', async () => {
  const unregister = registerHeadlessRenderer();
  const app = new Application({ renderer: 'auto', width: 8, height: 8 });
  await app.initialize();
  unregister();
  stage(app, { color: 'red' });
  expect(pixelAt(await capture(app), 4, 4)).toEqual([255, 0, 0, 255]);

  const later = new Application({ renderer: 'webgpu' });
  await expect(later.initialize()).rejects.toMatchObject({ code: 'BACKEND_UNAVAILABLE' });
  later.disposeAll();
});

test('a renderer that is disposed while it starts rejects with DISPOSED', async () => {
  const renderer = new HeadlessRenderer();
  const starting = renderer.initialize();
  renderer.dispose();
  await expect(starting).rejects.toMatchObject({ code: 'DISPOSED' });
});

test('capturePng says what is missing', async () => {
  const blind = new Application();
  await expect(capturePng(blind)).rejects.toMatchObject({ code: 'NO_RENDERER' });
  blind.disposeAll();
  const app = await createHeadlessApplication({ width: 0, height: 0 });
  await expect(capturePng(app)).rejects.toMatchObject({ code: 'NO_FRAME' });
  stage(app);
  await expect(capturePng(app)).rejects.toThrow(RangeError);
});
