// What a visitor meets around the examples: the keyboard, the note, their own files and a bad connection.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { useSite } from './harness.js';

const site = useSite();
const PHONE = { viewport: { width: 320, height: 560 }, hasTouch: true };
const PATIENCE = { timeout: 30_000 };
const SMALL = 'example=swarm&meshes=1000&backend=webgl2';

/** A triangle whose buffer and two maps are files of their own, and some bad files. Gives each one's path by its name. */
function writeFiles() {
  const pixel = encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(0, 200, 0) });
  const accessor = { bufferView: 0, componentType: 5126, count: 3 };
  const model = {
    asset: { version: '2.0' },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, emissiveTexture: { index: 1 } }],
    textures: [{ source: 0 }, { source: 1 }],
    images: [{ uri: 'Maps/base%20colour.png' }, { uri: '../glow.png' }],
    buffers: [{ uri: 'shape.bin', byteLength: 36 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [
      { ...accessor, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] },
      { ...accessor, type: 'VEC2' },
    ],
  };
  const files = {
    'shape.gltf': JSON.stringify(model),
    'shape.bin': new Uint8Array(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer),
    'base colour.png': pixel,
    'glow.png': pixel,
    'Glow.PNG': 'no image',
    'bad.glb': 'no model',
    'bad.hdr': 'no panorama',
  };
  const pathOf = (name) => join(mkdtempSync(join(site.folder, 'files-')), name);
  const paths = Object.fromEntries(Object.keys(files).map((name) => [name, pathOf(name)]));
  for (const [name, content] of Object.entries(files)) writeFileSync(paths[name], content);
  return paths;
}

test('on a phone, the viewer takes the files that it asks for, and bad ones displace nothing', async () => {
  const visit = await site.prepare(PHONE);
  const { page } = visit;
  await page.route('**/orrery*.glb', (route) => route.abort());
  await page.goto(`${site.url}?backend=webgl2&shadows=false&environment=(none)`);
  await visit.settle();
  const [bar, button] = [page.locator('.bar'), page.getByRole('button', { name: 'Open files' })];
  const { y, height } = await button.boundingBox();
  expect([y >= (await bar.boundingBox()).y, y + height <= 560]).toEqual([true, true]);

  const again = page.waitForRequest('**/orrery*.glb');
  await page.getByRole('button', { name: 'Try again' }).click();
  await again;
  await visit.settle();

  const files = writeFiles();
  const give = async (...names) => {
    await visit.pick(
      'Open files',
      names.map((name) => files[name]),
    );
    return (await visit.messages()).filter((text) => !text.includes('orrery')).sort();
  };
  const mention = (...texts) => texts.map((text) => expect.stringContaining(text));
  expect(await give('shape.gltf')).toContainEqual(expect.stringContaining('shape.bin'));
  expect(await give('shape.bin')).toEqual(mention('base colour.png', 'glow.png'));
  expect(await give('base colour.png')).toEqual(mention('glow.png'));
  expect(await give('Glow.PNG')).toEqual(mention('glow.png'));
  expect(await give('glow.png')).toEqual([]);

  const readState = async () => ({
    url: page.url(),
    status: await visit.status(),
    lists: await page.locator('select').evaluateAll((lists) => lists.map(({ value, length }) => [value, length])),
    maps: await page.evaluate(() => {
      const { material } = playground.app.scene.find((node) => node.material);
      return [material.colorMap, material.emissiveMap].map((map) => map?.image.name);
    }),
  });
  const whole = await readState();
  expect(whole).toMatchObject({ status: 'shape.gltf', maps: ['Maps/base colour.png', 'glow.png'] });
  for (const name of ['bad.glb', 'bad.hdr', 'Glow.PNG']) {
    expect(await give(name), name).toHaveLength(1);
    expect(await readState(), name).toEqual(whole);
  }
  // A change of backend starts again from the files that were kept.
  await page.evaluate(() => {
    playground.open('viewer', 'auto');
    playground.open('viewer', 'webgl2');
  });
  await visit.settle();
  expect(await readState()).toEqual(whole);

  expect(await give('bad.glb', 'shape.gltf', 'shape.bin', 'base colour.png', 'glow.png')).toEqual(mention('bad.glb'));
  const list = page.getByRole('combobox', { name: 'Model' });
  await list.selectOption('bad.glb');
  await visit.settle();
  expect([await list.inputValue(), await visit.status()]).toEqual(['shape.gltf', 'shape.gltf']);
});

test('a game chosen from the list has the keyboard, also after a click in the header, and the note goes', async () => {
  const visit = await site.open(SMALL, PHONE);
  const { page } = visit;
  await page.getByRole('button', { name: 'Examples' }).click();
  await page.getByRole('link', { name: 'Glimmerwood' }).click();
  await visit.settle();
  const isHeard = async () => {
    await page.evaluate(() => playground.app.start());
    await page.keyboard.down('Space');
    await visit.step(1 / 60);
    const isDown = await page.evaluate(() => game.controls.frame.confirm.down);
    await page.keyboard.up('Space');
    await visit.step(1 / 60);
    return isDown;
  };
  expect(await isHeard()).toBe(true);
  for (const control of [page.getByRole('button', { name: 'Stats' }), page.locator('#backends .running')]) {
    await control.click();
    await page.locator('canvas:focus').waitFor();
  }
  expect(await isHeard()).toBe(true);

  const note = page.locator('#backend-note');
  expect(await note.textContent()).toContain('Running on WebGL2');
  await expect.poll(() => note.isVisible(), PATIENCE).toBe(false);
  await visit.expectNoErrors();
});

test('an example that failed to download is retried by its button, or by choosing it again', async () => {
  const visit = await site.prepare(PHONE);
  const { page } = visit;
  await page.route('**/swarm-*.js', (route) => route.abort());
  await page.goto(`${site.url}?${SMALL}`);
  await visit.settle();
  const retry = page.getByRole('button', { name: 'Try again' });
  const reloadBy = async (control) => {
    await Promise.all([page.waitForEvent('load'), control.click()]);
    await visit.settle();
  };

  await page.context().setOffline(true);
  await retry.click();
  await page.getByText('cannot be reached').waitFor();
  await page.context().setOffline(false);
  await reloadBy(retry);
  expect(await visit.messages()).toEqual([expect.stringContaining('swarm')]);

  await page.unrouteAll();
  await page.getByRole('button', { name: 'Examples' }).click();
  await reloadBy(page.getByRole('link', { name: 'Swarm' }));
  expect([await visit.messages(), await page.getByRole('slider').inputValue()]).toEqual([[], '1000']);
});
