import { createBox, createFullscreenViewport, Mesh, PerspectiveCamera, Scene, UnlitMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

const IMAGE = { name: 'work', format: 'linear' };
const shader = (name, inputs = {}) => ({ name, shader: [], inputs });
const PAINT = shader('paint');
const BLUR = shader('blur', { source: 'linear' });
const MIX = shader('mix', { source: 'linear' });

async function open(draw, phase = 'display') {
  const { renderer, device } = await RecordingRenderer.open();
  const scene = new Scene();
  scene.add(new Mesh(createBox(), new UnlitMaterial()));
  const effect = { plan: (planner) => planner.insert(phase, { draw }) };
  const view = createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5), { effects: [effect] });
  const views = [view];
  const frame = () => {
    const drawn = [];
    device.keepsDraws = false;
    device.setPipeline = ({ label }) => drawn.push(label);
    renderer.render(scene, views);
    return drawn;
  };
  const countTextures = (name) => [...device.live].filter(({ label, mipLevels }) => mipLevels && label === name).length;
  return { renderer, view, views, frame, countTextures };
}

function blur(planner, times) {
  let image = planner.createImage(IMAGE);
  planner.drawScreen(PAINT, image, 0, []);
  for (let count = 0; count < times; count++) {
    const next = planner.createImage(IMAGE);
    planner.drawScreen(BLUR, next, 0, [image]);
    image = next;
  }
  return image;
}

test('passes whose result nothing uses are dropped, and take no memory', async () => {
  let isUsed = false;
  const { frame, countTextures } = await open((planner) => {
    const image = blur(planner, 1);
    if (isUsed) planner.filter(MIX, 0, [image]);
  });
  expect([frame(), countTextures('work')]).toEqual([['UnlitMaterial', 'copy'], 0]);
  isUsed = true;
  expect([frame(), countTextures('work')]).toEqual([['UnlitMaterial', 'paint', 'blur', 'mix'], 2]);
  isUsed = false;
  expect([frame().length, countTextures('work')]).toEqual([2, 0]);
});

test('images share textures while they are not in use, within a view and between views', async () => {
  const { views, frame, countTextures } = await open((planner) => planner.filter(MIX, 0, [blur(planner, 8)]));
  views.push({ ...views[0] });
  expect([frame().length, countTextures('work'), countTextures('scene')]).toEqual([22, 2, 2]);
});

test('a history belongs to its viewport, wherever that is in the list, and goes with it', async () => {
  const seen = [];
  const { renderer, view, views, frame, countTextures } = await open((planner) => {
    const history = planner.obtainHistory(IMAGE);
    seen.push([planner.view === view, planner.age, history.drawn]);
    planner.drawScreen(BLUR, history, 0, [planner.picture]);
  });
  frame();
  views.unshift({ ...view });
  frame();
  renderer.resize(32, 32);
  views.shift();
  frame();
  expect(seen).toEqual([
    [true, 0, false],
    [false, 0, false],
    [true, 1, true],
    [true, 2, false],
  ]);
  for (let count = 0; count < 10; count++) frame();
  expect(countTextures('work')).toBe(1);
});

test('the last matrix takes a point to where it was, though the eye has moved', async () => {
  const project = (matrix, point) =>
    [0, 3].map((row) => point.reduce((sum, value, at) => sum + matrix[at * 4 + row] * value, 0));
  const places = [];
  const { view, frame } = await open(({ camera: { origin, toClip, previousToClip } }) => {
    const point = [1 - origin[0], -origin[1], -origin[2], 1];
    places.push([toClip, previousToClip].map((matrix) => project(matrix, point)).map(([x, w]) => x / w));
  });
  frame();
  view.camera.setPosition(2, 1, 7);
  frame();
  expect(places[0][1]).toBeCloseTo(places[0][0], 9);
  expect(places[1][1]).toBeCloseTo(places[0][0], 9);
  expect(places[1][0]).toBeLessThan(0);
});

test.each([
  [/reads "work", which nothing has drawn/, (planner) => planner.filter(MIX, 0, [planner.createImage(IMAGE)])],
  [/reads "scene", which it draws into/, (planner) => planner.drawScreen(BLUR, planner.picture, 0, [planner.picture])],
  [/"blur" gets no input 0/, (planner) => planner.drawScreen(BLUR, planner.picture, 0, [])],
  [/planner.filter is used in the phase "opaque"/, (planner) => planner.filter(MIX), 'opaque'],
  [/planner.insert is used in the phase "display"/, (planner) => planner.insert('light', {})],
  [/phase is "late"/, () => {}, 'late'],
])('a wrong pass is refused, and the next frame is whole: %s', async (message, draw, phase) => {
  const { view, frame } = await open(draw, phase);
  expect(frame).toThrow(message);
  view.effects = null;
  expect(frame()).toEqual(['UnlitMaterial']);
});
