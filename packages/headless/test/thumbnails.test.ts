import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { AssetManager } from '@tickwork/assets';
import { decodeImage, inspectModel, ThumbnailRenderer } from '@tickwork/headless';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { samplesFolder } from '@tickwork/testing/samples';
import { afterAll, describe, expect, test } from 'vitest';
import { marginsOf, middleHue, pixelAt, squareModel } from './support/fixtures.js';

const assets = new AssetManager({ decodeImage });
const thumbnails = new ThumbnailRenderer();
afterAll(() => thumbnails.dispose());

async function render(changes, options, renderer = thumbnails) {
  const model = await assets.parseModel(squareModel(changes));
  const picture = renderer.render(model, { width: 64, ...options });
  model.dispose();
  return picture;
}

function expectFramed(picture) {
  const { left, right, top, bottom } = marginsOf(picture);
  const narrowest = Math.min(left / picture.width, top / picture.height);
  expect(narrowest).toBeGreaterThan(0.03);
  expect(narrowest).toBeLessThan(0.09);
  expect(Math.abs(left - right)).toBeLessThanOrEqual(2);
  expect(Math.abs(top - bottom)).toBeLessThanOrEqual(2);
}

const LYING = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

test.each([
  ['upright', {}, {}],
  ['lying flat', { rotation: LYING }, { width: 128 }],
  ['in a wide picture', {}, { width: 160, height: 48 }],
  ['in a tall picture', { rotation: LYING }, { width: 48, height: 160 }],
  ['from straight above', { rotation: LYING }, { elevation: Math.PI / 2 }],
  ['a tenth of a millimetre wide', { scale: [5e-5, 5e-5, 5e-5] }, {}],
  ['a hundred kilometres wide', { scale: [5e4, 5e4, 5e4] }, {}],
  ['far from the origin', { translation: [3000, -2000, 500] }, {}],
])('a model is lit, centred and fills the picture: %s', async (_, node, options) => {
  const picture = await render({ nodes: [{ mesh: 0, ...node }] }, options);
  expectFramed(picture);
  expect(middleHue(picture)).toBe('red');
});

test('azimuth goes from the front towards +X', async () => {
  const nodes = [{ mesh: 0, rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2] }];
  expect(middleHue(await render({ nodes }, { azimuth: Math.PI / 2 }))).toBe('red');
  expect(middleHue(await render({ nodes }, { azimuth: -Math.PI / 2 }))).toBe('none');
});

test('the background is the colour that was asked for', async () => {
  expect(pixelAt(await render({}, { background: '#c86432' }), 0, 0)).toEqual([200, 100, 50, 255]);
});

test('on a transparent background, edges keep the colour of the model', async () => {
  const picture = await render({}, { background: 'transparent' });
  const [red, , , alpha] = pixelAt(picture, 32, 32);
  expect([pixelAt(picture, 0, 0)[3], alpha]).toEqual([0, 255]);
  const edgeReds = picture.data.filter((_, at) => at % 4 === 0 && picture.data[at + 3] % 255 !== 0);
  expect(edgeReds.length).toBeGreaterThan(20);
  expect(Math.min(...edgeReds)).toBeGreaterThan(red - 16);
});

test("the file's own lights change nothing", async () => {
  const lit = await render({
    extensionsUsed: ['KHR_lights_punctual'],
    extensions: { KHR_lights_punctual: { lights: [{ type: 'directional', intensity: 683 }] } },
    nodes: [{ children: [1], extensions: { KHR_lights_punctual: { light: 0 } } }, { mesh: 0 }],
  });
  expect(lit).toEqual(await render({}));
});

test('overlapping calls each get their own picture, and a failure spoils no other', async () => {
  const [green, huge, blue] = await Promise.allSettled([
    render({ color: [0, 1, 0, 1] }, { width: 16 }),
    render({}, { width: 1_000_000, height: 1 }),
    render({ color: [0, 0, 1, 1] }, { width: 24 }),
  ]);
  expect([middleHue(green.value), middleHue(blue.value)]).toEqual(['green', 'blue']);
  expect(huge.reason.message).toMatch(/too large for this GPU/);
});

test.each([{ width: 0 }, { height: 1.5 }, { azimuth: Number.NaN }, { elevation: 45 }])('%o is refused', async (bad) => {
  await expect(render({}, bad)).rejects.toThrow(RangeError);
});

test('memory does not grow with the number of models, and disposal frees all, with work under way too', async () => {
  const measure = () => {
    flushPendingDisposals();
    return liveMemory('buffer') + liveMemory('texture');
  };
  const before = measure();
  const own = new ThumbnailRenderer();
  await render({}, {}, own);
  const afterOne = measure();
  await render({}, {}, own);
  expect(measure()).toBe(afterOne);

  const model = await assets.parseModel(squareModel());
  const unfinished = own.render(model);
  own.dispose();
  await expect(unfinished).rejects.toMatchObject({ code: 'DISPOSED' });
  await expect(own.render(model)).rejects.toMatchObject({ code: 'DISPOSED' });
  model.dispose();
  expect(measure()).toBe(before);
});

describe.skipIf(!samplesFolder)('Knight.glb', () => {
  const load = () => assets.fetchModel(join(samplesFolder, 'kaykit/Knight.glb'));

  test('its report agrees with another reader, and with the statistics', async () => {
    const file = (await new NodeIO().read(join(samplesFolder, 'kaykit/Knight.glb'))).getRoot();
    const primitives = file.listNodes().flatMap((node) => node.getMesh()?.listPrimitives() ?? []);
    flushPendingDisposals();
    const before = [liveMemory('buffer'), liveMemory('texture')];
    const model = await load();
    const report = inspectModel(model);
    flushPendingDisposals();
    expect(report).toMatchObject({
      nodes: file.listNodes().length,
      triangles: primitives.reduce((total, primitive) => total + primitive.getIndices().getCount() / 3, 0),
      memory: { geometry: liveMemory('buffer') - before[0], textures: liveMemory('texture') - before[1] },
    });
    expect(report.clips.map(({ name }) => name)).toEqual(file.listAnimations().map((each) => each.getName()));
    model.dispose();
  });

  test('it is framed, and its red cape shows from behind', async () => {
    const model = await load();
    const picture = await thumbnails.render(model, { width: 96, azimuth: Math.PI, elevation: 0 });
    model.dispose();
    expectFramed(picture);
    const [red, green] = pixelAt(picture, 48, 66);
    expect(red).toBeGreaterThan(green + 80);
  });
});
