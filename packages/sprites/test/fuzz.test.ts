import { deflateSync, gzipSync } from 'node:zlib';
import { setLogSink } from '@tickwork/core';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { SPRITE_ATLAS, TILE_MAP } from '@tickwork/sprites';
import { anyOf, expectQuickRefusal, fuzz, mutatedBytes, mutatedJson } from '@tickwork/testing/fuzz';
import { afterAll, expect, test } from 'vitest';
import { png, useFiles } from './support/files.js';

const load = useFiles();
setLogSink(() => {});
afterAll(() => void setLogSink(null));

const IMAGES = { 'sheet.png': png(64, 64), 'rock.png': png(8, 8) };
const box = (x, y, w, h) => ({ x, y, w, h });
const cells = (pack, count = 4) => pack(Buffer.from(new Uint32Array(count).fill(1).buffer)).toString('base64');
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const TEXTURE_PACKER = {
  frames: {
    a: { frame: box(0, 0, 8, 8), rotated: true, spriteSourceSize: box(1, 1, 8, 8), sourceSize: { w: 10, h: 10 } },
    b: { frame: box(8, 0, 9, 9), pivot: { x: 0.5, y: 1 }, scale9Borders: box(2, 2, 4, 4) },
    c: { frame: box(20, 0, 9, 9), anchor: { x: 0, y: 0 }, borders: { left: 1, top: 1, right: 1, bottom: 1 } },
  },
  animations: { run: ['a', 'b'] },
  meta: { image: 'sheet.png', related_multi_packs: [] },
};
const ASEPRITE = {
  frames: times(3, (index) => ({ filename: `${index}`, frame: box(index * 16, 0, 16, 16), duration: 100 })),
  meta: {
    image: 'sheet.png',
    frameTags: [{ name: 'idle', from: 0, to: 2, direction: 'pingpong', repeat: '3' }],
    slices: [
      { name: 'pad', keys: [{ frame: 0, bounds: box(1, 1, 9, 9), center: box(2, 2, 3, 3), pivot: { x: 1, y: 1 } }] },
    ],
  },
};
const layer = (rest) => ({ type: 'tilelayer', width: 2, height: 2, ...rest });
const points = [
  { x: 0, y: 0 },
  { x: 4, y: 4 },
];
const MAP = {
  ...{ orientation: 'hexagonal', hexsidelength: 4, staggeraxis: 'x', infinite: true, backgroundcolor: '#123456' },
  ...{ width: 2, height: 2, tilewidth: 16, tileheight: 16 },
  tilesets: [
    { firstgid: 1, source: 'set.tsx' },
    {
      firstgid: 20,
      tilerendersize: 'grid',
      tiles: [{ id: 0, image: 'rock.png', width: 4, animation: [{ tileid: 0, duration: 9 }] }],
    },
    {
      firstgid: 30,
      image: 'sheet.png',
      tilewidth: 8,
      tileheight: 8,
      margin: 1,
      spacing: 1,
      columns: 7,
      tileoffset: { x: 1 },
    },
  ],
  layers: [
    layer({ data: [1, 0, 20, 2 ** 31 + 30], opacity: 0.5, tintcolor: '#80ff0000', parallaxx: 0.5, offsetx: 1 }),
    layer({ compression: 'zlib', chunks: [{ x: -2, y: 0, width: 2, height: 2, data: cells(deflateSync) }] }),
    {
      type: 'group',
      layers: [
        layer({ compression: 'gzip', data: cells(gzipSync) }),
        { type: 'imagelayer', image: 'rock.png', repeatx: true },
      ],
    },
    {
      type: 'objectgroup',
      properties: [{ name: 'glow', type: 'color', value: '#ff102030' }],
      objects: [
        { gid: 2, x: 1, width: 9, rotation: 30 },
        { polygon: points },
        { template: 'door.tx' },
        { text: { text: 'Hi' } },
      ],
    },
  ],
};
const TILED_FILES = {
  'set.tsx': `<?xml version="1.0"?><!-- tiles --><tileset name="a &amp; &#x42;" tilewidth="16" tileheight="16" columns="4">
    <image source="sheet.png"/><tile id="1"><properties><property name="hp" type="int" value="3"/></properties>
    <objectgroup><object x="1"><polygon points="0,0 4,4"/></object></objectgroup>
    <animation><frame tileid="2" duration="90"/></animation></tile></tileset>`,
  'door.tx': '<template><tileset firstgid="1" source="set.tsx"/><object gid="2" width="16"/></template>',
  ...IMAGES,
};

const rules = (type) => ({
  load: async (files) => (await load(type, files)).dispose(),
  place: /^(https:\/\/game\.test\/)?[\w.]+( at \/.*)?: /,
  effort: 0.25,
  afterEach() {
    flushPendingDisposals();
    expect(liveMemory('texture')).toBe(0);
  },
});

test('a TexturePacker or Aseprite sheet with mutated values loads, or is refused with its place', async () => {
  const sheets = anyOf(...[TEXTURE_PACKER, ASEPRITE].map((json) => mutatedJson(json, { values: ['\ud800', 1e30] })));
  await fuzz(
    sheets.map((json) => ({ 'sheet.json': json, ...IMAGES })),
    rules(SPRITE_ATLAS),
  );
});

test('a Tiled map with mutated values or XML loads, or is refused with its place', async () => {
  const inputs = anyOf(
    mutatedJson(MAP, { values: ['isometric', 'zstd', '\ud800', 2 ** 29] }).map((json) => ({ 'map.tmj': json })),
    ...['set.tsx', 'door.tx'].map((name) =>
      mutatedBytes(Buffer.from(TILED_FILES[name])).map((bytes) => ({ [name]: bytes })),
    ),
  );
  await fuzz(
    inputs.map((changed) => ({ 'map.tmj': MAP, ...TILED_FILES, ...changed })),
    rules(TILE_MAP),
  );
});

const mapWith = (changes, files) => [TILE_MAP, { 'crafted.tmj': { ...MAP, ...changes }, ...TILED_FILES, ...files }];

test.for([
  [
    'many layers that unpack to gigabytes',
    () => {
      const big = layer({ width: 2048, height: 2048, compression: 'zlib', data: cells(deflateSync, 2048 * 2048) });
      return mapWith({ layers: times(40, () => big) });
    },
  ],
  [
    'a large template in many objects',
    () =>
      mapWith(
        {
          layers: [
            { type: 'objectgroup', objects: times(20_000, () => ({ template: 'big.tj', properties: { own: 1 } })) },
          ],
        },
        { 'big.tj': { object: { properties: times(2000, (name) => ({ name, value: 1 })) } } },
      ),
  ],
  [
    'many huge images in many tilesets',
    () =>
      mapWith(
        { tilesets: times(9, (index) => ({ firstgid: index + 1, tiles: [{ id: 0, image: `${index}.png` }] })) },
        Object.fromEntries(times(9, (index) => [`${index}.png`, png(16_384, 16_384)])),
      ),
  ],
  ['490,000 layers', () => mapWith({ layers: Array(490_000).fill({ type: 'group' }) })],
  ['600,000 chunks', () => mapWith({ layers: [layer({ chunks: Array(600_000).fill({}) })] })],
  ['200,000 described tiles', () => mapWith({ tilesets: [{ firstgid: 1, tiles: times(200_000, (id) => ({ id })) }] })],
  [
    'zstd blocks that each move a whole window',
    () => {
      const data = Buffer.concat([Buffer.from('28b52ffd0068', 'hex'), Buffer.alloc(3e5)]).toString('base64');
      return mapWith({ layers: [layer({ width: 2048, height: 1024, compression: 'zstd', data })] });
    },
    'INVALID_FILE',
  ],
  ['300,000 frames', () => [SPRITE_ATLAS, { 'crafted.json': { frames: Array(300_000).fill({}) } }]],
  ['a million XML elements', () => mapWith({}, { 'set.tsx': `<tileset>${'<a/>'.repeat(1e6)}</tileset>` })],
  ['comments that never end', () => mapWith({}, { 'set.tsx': '<!-- >'.repeat(1e5) }), 'INVALID_FILE'],
  [
    'a point with no comma',
    () =>
      mapWith(
        { layers: [{ type: 'objectgroup', objects: [{ template: 'crafted.tx' }] }] },
        { 'crafted.tx': `<template><object><polygon points="${'1'.repeat(1e6)}"/></object></template>` },
      ),
    'INVALID_FILE',
  ],
  [
    'a tag that repeats nine million times',
    () => {
      const frameTags = [{ from: 0, to: 0, repeat: '9000000' }];
      return [SPRITE_ATLAS, { 'crafted.json': { ...ASEPRITE, meta: { ...ASEPRITE.meta, frameTags } }, ...IMAGES }];
    },
  ],
  ['twenty million values', () => [SPRITE_ATLAS, { 'crafted.json': `[${'0,'.repeat(2e7)}0]` }]],
])('%s is refused', async ([name, write, code = 'LIMIT_EXCEEDED']) => {
  const [type, files] = write();
  await expectQuickRefusal(name, () => load(type, files), code);
});
