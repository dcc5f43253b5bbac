import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { byLength } from '@tickwork/testing/long';
import { samplesFolder } from '@tickwork/testing/samples';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { BACKENDS, useSite } from './harness.js';

const site = useSite();
const isGreen = ([red, green, blue]) => green > 2 * red && green > 2 * blue;
const isColorful = (pixel) => Math.max(...pixel) - Math.min(...pixel) > 70;

/** Writes a green triangle, huge and far from the origin, with its buffer and its image in files of their own. */
async function writeTriangle(name = 'triangle') {
  const document = new Document();
  const buffer = document.createBuffer().setURI('triangle.bin');
  const accessor = (type, values) =>
    document.createAccessor('', buffer).setType(type).setArray(new Float32Array(values));
  const png = encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(0, 200, 0) });
  const texture = document.createTexture().setImage(png).setMimeType('image/png').setURI('maps/green.png');
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', [0, 0, 0, 900, 0, 0, 0, 900, 0]))
    .setAttribute('TEXCOORD_0', accessor('VEC2', [0, 0, 1, 0, 0, 1]))
    .setMaterial(document.createMaterial().setMetallicFactor(0).setBaseColorTexture(texture));
  const mesh = document.createMesh().addPrimitive(primitive);
  document.createScene().addChild(document.createNode().setMesh(mesh).setTranslation([5000, 0, -7000]));

  const folder = join(mkdtempSync(join(site.folder, 'files-')), 'model');
  mkdirSync(join(folder, 'maps'), { recursive: true });
  const gltf = join(folder, `${name}.gltf`);
  await new NodeIO().write(gltf, document);
  return { folder, gltf, bin: join(folder, 'triangle.bin'), png: join(folder, 'maps/green.png') };
}

async function expectFramed(visit) {
  await visit.step();
  const picture = await visit.look();
  expect(picture.coverage).toBeGreaterThan(0.03);
  expect(picture.isCropped).toBe(false);
  expect(await visit.messages()).toEqual([]);
  return picture;
}

let sharedVisit;
/** The viewer's first frame costs more than most tests, so those that start by opening files pass one page on. */
async function openViewer() {
  sharedVisit ??= await site.open('', { outlivesTest: true });
  return sharedVisit;
}

const countModels = (folder) => readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.glb')).length;

describe.skipIf(!samplesFolder).each(byLength(['webgl2'], BACKENDS))("others' files on %s", (backend) => {
  test('a dropped folder lists its models, which find their shared texture; a picked .glb replaces them', async () => {
    const visit = await site.open(`backend=${backend}`);
    await visit.drop(join(samplesFolder, 'kenney'));
    const list = visit.page.getByRole('combobox', { name: 'Model' });
    expect(await list.locator('option').count()).toBe(countModels(join(samplesFolder, 'kenney')) + 2);
    for (const name of ['coin', 'platform-grass-large-round', 'flag']) {
      await list.selectOption(`kenney/models/${name}.glb`);
      await visit.settle();
      expect(await visit.status()).toBe(`kenney/models/${name}.glb`);
      expect((await expectFramed(visit)).share(isColorful)).toBeGreaterThan(0.01);
    }

    await visit.pick('Open files', join(samplesFolder, 'kaykit/Knight.glb'));
    await expectFramed(visit);
    // Once for the picture, and once for the shadow.
    expect((await visit.step()).triangles).toBe(2 * 6952);
    await visit.expectNoErrors();
  });
});

test('a .gltf opens with its files or its folder, picked or dropped, and is framed whatever its size', async () => {
  const visit = await openViewer();
  const ways = {
    'a.gltf': ({ gltf, bin, png }) => visit.pick('Open files', [png, bin, gltf]),
    'model/b.gltf': ({ folder }) => visit.pick('Open folder', folder),
    'c 100% #模型.gltf': ({ gltf, bin, png }) => visit.drop(bin, gltf, png),
    'model/<b>d.gltf': ({ folder }) => visit.drop(folder),
  };
  for (const [path, open] of Object.entries(ways)) {
    await open(await writeTriangle(path.replace(/^model\/|\.gltf$/g, '')));
    expect(await visit.status()).toBe(path);
    expect((await expectFramed(visit)).share(isGreen)).toBeGreaterThan(0.05);
  }
  await visit.expectNoErrors();
});

test('a dropped model survives the backend switch, and both backends draw it alike', async () => {
  const visit = await site.open('backend=webgpu');
  await visit.drop((await writeTriangle()).folder);
  const first = await expectFramed(visit);
  await visit.chooseBackend('WebGL2');
  expect(await visit.status()).toBe('model/triangle.gltf');
  expect((await expectFramed(visit)).differenceFrom(first)).toBeLessThan(0.01);
  await visit.expectNoErrors();
});

test('a bad or missing file gets a readable message, and leaves the last model as it was', async () => {
  const visit = await openViewer();
  const { folder, gltf, bin, png } = await writeTriangle();
  await visit.drop(folder);
  const { triangles, textureMemory, bufferMemory } = await visit.step();
  const broken = join(folder, '<img src=x>.glb');
  writeFileSync(broken, 'glTF, but not really');

  for (const [files, message] of [
    [[broken], /^<img src=x>\.glb: \w+/],
    [[gltf, png], /^triangle\.gltf.*triangle\.bin.*missing/],
    [[png], /no \.glb or \.gltf/],
  ]) {
    await visit.drop(...files);
    expect(await visit.messages()).toEqual([expect.stringMatching(message)]);
    expect(await visit.page.getByRole('progressbar').isVisible()).toBe(false);
    expect(await visit.step()).toMatchObject({ triangles, textureMemory, bufferMemory });
  }

  // A model is still worth seeing without a texture.
  rmSync(png);
  await visit.drop(gltf, bin);
  expect(await visit.messages()).toEqual([expect.stringMatching(/green\.png.*missing/)]);
  expect(await visit.step()).toMatchObject({ triangles, textureMemory: textureMemory - 4 });
  await visit.page.getByRole('button', { name: 'Dismiss' }).click();
  expect(await visit.messages()).toEqual([]);
  await visit.expectNoErrors();
});

test('a load shows its progress, and choosing another model cancels it and leaks nothing', async () => {
  const visit = await openViewer();
  const { page } = visit;
  await visit.drop((await writeTriangle()).folder);
  const { triangles, textureMemory, bufferMemory } = await visit.step();
  const list = page.getByRole('combobox', { name: 'Model' });
  const network = await page.context().newCDPSession(page);
  const throttle = (downloadThroughput) =>
    network.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 0,
      downloadThroughput,
      uploadThroughput: -1,
    });
  await network.send('Network.enable');
  await network.send('Network.setCacheDisabled', { cacheDisabled: true });

  await throttle(50_000);
  await list.selectOption('Orrery');
  const bar = page.getByRole('progressbar');
  await expect.poll(() => bar.evaluate(({ value }) => value > 0 && value < 1), { timeout: 30_000 }).toBe(true);
  const cancelled = page.waitForEvent('requestfailed');
  await list.selectOption('model/triangle.gltf');
  expect((await cancelled).url()).toContain('orrery');
  await visit.settle();
  expect(await bar.isVisible()).toBe(false);
  expect(await visit.step()).toMatchObject({ triangles, textureMemory, bufferMemory });

  // Later moments: while images are decoded, and while pipelines compile.
  await throttle(-1);
  const objects = await visit.gpuObjects();
  for (const milliseconds of byLength([200], [50, 200, 800])) {
    await list.selectOption('Orrery');
    await page.waitForTimeout(milliseconds);
    await list.selectOption('model/triangle.gltf');
    await visit.settle();
    expect(await visit.step()).toMatchObject({ triangles, textureMemory, bufferMemory });
  }
  expect((await visit.gpuObjects()).GPUTexture).toBe(objects.GPUTexture);
  expect(await visit.messages()).toEqual([]);
  await visit.expectNoErrors();
});

test('the mouse, the wheel and the keys orbit the model, and a button resets the view', async () => {
  const visit = await openViewer();
  const { page } = visit;
  await visit.drop((await writeTriangle()).folder);
  const first = await expectFramed(visit);
  const moves = [
    async () => {
      await page.mouse.move(200, 200);
      await page.mouse.down();
      await page.mouse.move(230, 210, { steps: 3 });
      await page.mouse.up();
    },
    () => page.mouse.wheel(0, 400),
    () => page.locator('canvas').press('ArrowLeft'),
  ];
  for (const move of moves) {
    await page.locator('canvas').hover();
    await move();
    // Wheel events arrive with the next frame.
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await visit.step(2);
    expect((await visit.look()).differenceFrom(first)).toBeGreaterThan(0.005);
    await page.getByRole('button', { name: 'Reset view' }).click();
    await visit.step();
    expect((await visit.look()).differenceFrom(first)).toBe(0);
  }
  await visit.expectNoErrors();
});
