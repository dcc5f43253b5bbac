// A browser allows about 16 WebGL contexts, and takes the oldest to make another.
import { flushPendingDisposals } from '@tickwork/lifetime';
import { createFullscreenViewport, createPlane, Mesh, OrthographicCamera, Scene, UnlitMaterial } from '@tickwork/scene';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { refuseMemory } from '../faults/sabotage.js';
import { BACKENDS, BLUE, expectColor, RENDERERS, watchGpu } from '../support/stage.js';

/** Its own size and colour, in a pane over the top left quarter. */
async function openViewer(backend, index, { canvas = document.createElement('canvas'), ...options } = {}) {
  const renderer = new RENDERERS[backend]({ antialias: false, ...options });
  await renderer.initialize({ canvas });
  renderer.resize(4 + 2 * index, 44 - 2 * index);
  const scene = new Scene();
  const camera = scene.add(new OrthographicCamera()).setPosition(0, 0, 10);
  const color = [255, 10 * index, 0];
  scene
    .add(new Mesh(createPlane(), new UnlitMaterial({ color: `rgb(${color})` })))
    .setPosition(-50, 0.5, 0)
    .setScale(100, 1, 1);
  const clearColor = options.transparent ? [0, 0, 0, 0] : '#00f';
  const views = [createFullscreenViewport(camera, { toneMapping: 'none', clearColor })];
  const close = () => {
    renderer.dispose();
    scene.dispose();
    flushPendingDisposals();
  };
  return { canvas, renderer, scene, color, close, draw: () => renderer.render(scene, views) };
}

/** The RGBA of the top left, top right and bottom left pixels. Call it in the task that drew. */
function readCorners({ canvas }) {
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  copy.drawImage(canvas, 0, 0);
  return [
    [0, 0],
    [width - 1, 0],
    [0, height - 1],
  ].flatMap(([x, y]) => [...copy.getImageData(x, y, 1, 1).data]);
}

function expectAllToDraw(viewers) {
  for (const viewer of viewers) viewer.draw();
  for (const viewer of viewers) expectColor(readCorners(viewer), [...viewer.color, 255, ...BLUE, 255, ...BLUE, 255]);
}

describe.each(BACKENDS)('many canvases on %s', (backend) => {
  const watch = watchGpu();
  const viewers = [];
  const open = async (count) =>
    viewers.push(...(await Promise.all(Array.from({ length: count }, (_, index) => openViewer(backend, index)))));
  afterEach(() => {
    for (const viewer of viewers.splice(0)) viewer.close();
  });

  test('twenty all draw their own picture, on one device or a few contexts', async () => {
    await open(20);
    expectAllToDraw(viewers);
    await Promise.all(viewers.map(({ renderer }) => renderer.finish()));
    expectAllToDraw(viewers.toReversed());
    if (backend === 'webgpu') expect(watch.probe.liveObjects().GPUDevice).toBe(1);
    else expect(viewers.filter(({ canvas }) => canvas.getContext('webgl2'))).toHaveLength(4);
  });

  test('come back from a loss, go in any order, and leave their canvases fit for new renderers', async () => {
    await open(7);
    expectAllToDraw(viewers);
    const restored = viewers.map(({ renderer }) => new Promise((resolve) => renderer.onRestored.once(resolve)));
    await Promise.all([watch.probe.loseGpu(), ...restored]);
    expectAllToDraw(viewers);
    expect(watch.logs.splice(0)).toEqual(Array(7).fill(expect.stringContaining('was lost')));

    const gone = [6, 0, 3].map((index) => viewers.splice(index, 1)[0]);
    for (const viewer of gone) {
      viewer.close();
      expectAllToDraw(viewers);
    }
    for (const { canvas } of gone) viewers.push(await openViewer(backend, 9, { canvas }));
    expectAllToDraw(viewers);
  });

  test('may be transparent among opaque ones, and keep nothing of their last frame', async () => {
    await open(5);
    const glass = await openViewer(backend, 0, { transparent: true });
    viewers.push(glass);
    for (const viewer of viewers) viewer.draw();
    expect(readCorners(glass)).toEqual([255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0]);
    glass.scene.children[1].visible = false;
    glass.draw();
    expect(readCorners(glass)).toEqual(Array(12).fill(0));
  });

  test('tell of missing memory the one renderer that asked for it', async () => {
    await open(6);
    const errors = viewers.map(({ renderer }) => {
      const listener = vi.fn();
      renderer.onError.add(listener);
      return listener;
    });
    const allowMemory = refuseMemory(backend, ({ width }) => width === viewers[5].canvas.width);
    for (const viewer of viewers) viewer.draw();
    allowMemory();
    for (const { renderer } of viewers) await renderer.readPixels();
    expect(errors.map(({ mock }) => mock.calls.length)).toEqual([0, 0, 0, 0, 0, 1]);
    expect(watch.logs.splice(0)).toEqual([expect.stringContaining('no memory')]);
    await watch.probe.takeErrors();
  });
});
