import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AssetManager } from '@tickwork/assets';
import { TILE_MAP } from '@tickwork/sprites';
import { afterAll, expect, test } from 'vitest';
import { png } from './support/files.js';
import { SHEET } from './support/maps.js';

const root = mkdtempSync(join(tmpdir(), 'tickwork-maps-'));
const baseUrl = join(root, 'game');
for (const folder of ['maps/sets', 'art']) mkdirSync(join(baseUrl, folder), { recursive: true });
for (const path of ['private.png', 'game/art/a.png', 'game/maps/a.png']) writeFileSync(join(root, path), png(8, 8));
symlinkSync(join(root, 'private.png'), join(baseUrl, 'art/link.png'));
afterAll(() => rmSync(root, { recursive: true }));

async function countTilesets(image, options) {
  writeFileSync(join(baseUrl, 'maps/sets/a.tsj'), JSON.stringify({ ...SHEET, image }));
  const json = { tilewidth: 8, tileheight: 8, layers: [], tilesets: [{ firstgid: 1, source: 'sets/a.tsj' }] };
  writeFileSync(join(baseUrl, 'maps/a.tmj'), JSON.stringify(json));
  const map = await new AssetManager(options).fetch(TILE_MAP, join(baseUrl, 'maps/a.tmj'));
  map.dispose();
  return map.tilesets.length;
}

test("a map's files may be anywhere in its own folder or in baseUrl", async () => {
  expect([await countTilesets('../a.png'), await countTilesets('../../art/a.png', { baseUrl })]).toEqual([1, 1]);
});

test.each([
  ['../../art/a.png', {}],
  ['../../../private.png', { baseUrl }],
  ['../../art/link.png', { baseUrl }],
])('and nowhere else: %s', async (image, options) => {
  await expect(countTilesets(image, options)).rejects.toMatchObject({ code: 'URI_NOT_ALLOWED' });
});
