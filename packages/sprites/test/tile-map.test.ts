import { deflateSync, gzipSync } from 'node:zlib';
import { Texture } from '@tickwork/scene';
import { SpriteFrame, TILE_MAP, Tile, TileLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { png, useFiles } from './support/files.js';

const load = useFiles();
const SHEET = { firstgid: 1, image: 'tiles.png', tilewidth: 8, tileheight: 8, margin: 1, spacing: 2 };
const IDS = [1, 0, 0x8000_0004, 0x6000_0002];
const BYTES = Buffer.from(Uint32Array.from(IDS).buffer);
const tiles = (more) => ({ type: 'tilelayer', name: 'ground', width: 2, height: 2, data: IDS, ...more });
const packed = (compression, bytes) => tiles({ encoding: 'base64', compression, data: bytes.toString('base64') });
const open = (json, files, options) => {
  const map = { width: 2, height: 2, tilewidth: 8, tileheight: 8, tilesets: [SHEET], layers: [], ...json };
  return load(TILE_MAP, { 'maps/a.tmj': map, 'maps/tiles.png': png(30, 20), ...files }, options);
};

/** One frame with one block that is stored as it is. */
const zstd = (bytes, size = bytes.length) =>
  Buffer.concat([
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0]),
    Buffer.from(Uint32Array.of(size).buffer),
    Buffer.from([(bytes.length << 3) | 1, 0, 0]),
    bytes,
  ]);

test.each([
  ['CSV', tiles()],
  ['base64', packed('', BYTES)],
  ['zlib', packed('zlib', deflateSync(BYTES))],
  ['gzip', packed('gzip', gzipSync(BYTES))],
  ['zstd', packed('zstd', zstd(BYTES))],
])('reads cells and flips from %s, past margins and spacing', async (_, layer) => {
  const ground = (await open({ layers: [layer] })).getTileLayer('ground');
  const found = [];
  ground.forEachTile(({ id, frame }, column, row) => found.push([column, row, id, frame.region.x, frame.region.y]));
  expect(found).toEqual([
    [0, 0, 0, 1, 1],
    [0, 1, 3, 1, 11],
    [1, 1, 1, 11, 1],
  ]);
  expect(ground.getFlips(0, 1)).toEqual({ flipX: true, flipY: false, flipDiagonal: false });
  expect(ground.getFlips(1, 1)).toEqual({ flipX: false, flipY: true, flipDiagonal: true });
  expect([ground.getTile(2, 0), ground.getTile(-1, 1), ground.getTile(0.5, 0)]).toEqual([null, null, null]);
});

test('joins the chunks of an infinite map, inside groups, and clones them apart', async () => {
  const chunks = [
    { x: -4, y: -2, width: 2, height: 2, data: IDS },
    { x: 2, y: 0, width: 2, height: 2, data: IDS },
  ];
  const layers = [tiles({ data: undefined, chunks, offsetx: 1 })];
  const map = await open({
    infinite: true,
    layers: [{ type: 'group', name: 'all', offsetx: 2, opacity: 0.5, layers }],
  });
  const ground = map.getTileLayer('ground');
  expect([ground.getTile(-4, -1).id, ground.getTile(3, 1).id, ground.getTile(0, 0)]).toEqual([3, 1, null]);
  expect([ground.getCellRectangle(-4, -1).x, ground.getCellAt(2.9, 0).column, map.getLayer('all').opacity]).toEqual([
    -29, -1, 0.5,
  ]);
  expect(map.area).toEqual({ x: -32, y: -16, width: 64, height: 32 });
  const copy = map.clone();
  ground.setTile(3, 1, null);
  expect([ground.getTile(3, 1), copy.getTileLayer('ground').getTile(3, 1).id]).toEqual([null, 1]);
  copy.dispose();
});

const TSJ = {
  ...SHEET,
  name: 'a & b',
  tiles: [
    {
      id: 1,
      type: 'lava',
      properties: [
        { name: 'hot', type: 'bool', value: true },
        { name: 'glow', type: 'color', value: '#80ff0000' },
      ],
      animation: [
        { tileid: 1, duration: 100 },
        { tileid: 2, duration: 300 },
      ],
      objectgroup: {
        objects: [
          {
            x: 1,
            y: 2,
            polygon: [
              { x: 0, y: 0 },
              { x: 4, y: -1.5 },
            ],
          },
        ],
      },
    },
  ],
};
const TSX = `<?xml version="1.0" encoding="UTF-8"?>
<tileset name="a &amp; b" tilewidth="8" tileheight="8" margin="1" spacing="2"> <!-- <a> -->
 <image source="tiles.png" width="30" height="20"/>
 <tile id="1" class="lava">
  <properties><property name="hot" type="bool" value="true"/><property name="glow" type="color" value="#80ff0000"/></properties>
  <objectgroup><object id="1" x="1" y="2"><polygon points="0,0 4,-1.5"/></object></objectgroup>
  <animation><frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation>
 </tile>
</tileset>
`;

test.each([
  ['tsj', TSJ],
  ['tsx', TSX],
])('reads an external .%s tileset from another folder', async (ending, file) => {
  const map = await open(
    { tilesets: [SHEET, { firstgid: 7, source: `../sets/a.${ending}` }], layers: [tiles({ data: [8, 0, 0, 6] })] },
    { [`sets/a.${ending}`]: file, 'sets/tiles.png': png(30, 10) },
  );
  const lava = map.getTileLayer('ground').getTile(0, 0);
  expect([map.tilesets[1].name, lava.frame.texture.height, lava.flipBook.durations]).toEqual(['a & b', 10, [0.1, 0.3]]);
  expect(lava).toMatchObject({ type: 'lava', properties: { hot: true, glow: '#ff000080' } });
  expect(lava.shapes).toMatchObject([
    {
      shape: 'polygon',
      x: 1,
      y: 2,
      points: [
        { x: 0, y: 0 },
        { x: 4, y: -1.5 },
      ],
    },
  ]);
});

test('gives objects their top left, their template and their tile', async () => {
  const objects = [
    { id: 1, name: 'door', class: 'exit', x: 5, y: 6, width: 7, height: 8, ellipse: true },
    { id: 2, gid: 0x8000_0001, x: 10, y: 20, width: 16, height: 16, rotation: 90 },
    { id: 3, template: '../kits/pit.tx', x: 0, y: 8, properties: [{ name: 'depth', value: 9 }] },
  ];
  const template = `<template><tileset firstgid="1" source="../sets/a.tsx"/><object name="pit" gid="2" width="8" height="8">
    <properties><property name="depth" type="int" value="3"/><property name="note">two&#10;lines</property></properties></object></template>`;
  const map = await open(
    { layers: [{ type: 'objectgroup', name: 'things', offsety: 100, objects }] },
    { 'kits/pit.tx': template, 'sets/a.tsx': TSX, 'sets/tiles.png': png(30, 10) },
  );
  expect(map.objects).toMatchObject([
    { name: 'door', type: 'exit', shape: 'ellipse', x: 5, y: 106 },
    { shape: 'tile', x: 26, y: 120, rotation: Math.PI / 2, flipX: true },
    { name: 'pit', type: 'lava', x: 0, y: 100, properties: { hot: true, depth: 9, note: 'two\nlines' } },
  ]);
});

test.each([
  { orientation: 'isometric', originX: 64 },
  { orientation: 'staggered' },
  { orientation: 'staggered', staggerAxis: 'x', staggerIndex: 'even' },
  { orientation: 'hexagonal', hexSideLength: 8, staggerIndex: 'even' },
  { orientation: 'hexagonal', hexSideLength: 16, staggerAxis: 'x' },
])('finds each cell of %o by its middle and tips, and not by the corners of its box', (shape) => {
  const layer = new TileLayer({ grid: { tileWidth: 32, tileHeight: 16, ...shape }, columns: 0, rows: 0 });
  for (let index = 0; index < 16; index++) {
    const cell = { column: (index % 4) - 2, row: (index >> 2) - 2 };
    const { x, y } = layer.getCellRectangle(cell.column, cell.row);
    for (const [dx, dy] of [
      [16, 8],
      [2, 8],
      [30, 8],
      [16, 1],
      [16, 15],
    ])
      expect(layer.getCellAt(x + dx, y + dy)).toEqual(cell);
    for (const [dx, dy] of [
      [1, 1],
      [31, 15],
    ])
      expect(layer.getCellAt(x + dx, y + dy)).not.toEqual(cell);
  }
});

const nest = (depth) => (depth === 0 ? [] : [{ type: 'group', layers: nest(depth - 1) }]);

test.each([
  [{ tilewidth: 0 }, 'INVALID_FILE', /at \/tilewidth/],
  [{ layers: [tiles({ data: [1, 2, 3] })] }, 'INVALID_FILE', /at \/layers\/0\/data: expected 4 tiles/],
  [{ layers: [tiles({ data: [1, 2, 0.5, 0] })] }, 'INVALID_FILE', /at \/layers\/0\/data\/2/],
  [{ layers: [tiles({ width: 1e8, height: 1e8 })] }, 'LIMIT_EXCEEDED', /at \/layers\/0: .*decodedBytes/],
  [{ layers: [packed('gzip', gzipSync(Buffer.alloc(1e7)))] }, 'INVALID_FILE', /unpacks to more/],
  [{ layers: [packed('zstd', zstd(BYTES, 2e9))] }, 'INVALID_FILE', /unpacks to more/],
  [{ layers: [packed('zlib', BYTES)] }, 'INVALID_FILE', /at \/layers\/0\/data: this is not 4 tiles/],
  [{ layers: [packed('lzma', BYTES)] }, 'INVALID_FILE', /at \/layers\/0\/compression/],
  [{ layers: nest(200) }, 'LIMIT_EXCEEDED', /nesting/],
  [{ tilesets: [SHEET, { firstgid: 7, source: 'gone.tsj' }] }, 'FILE_NOT_FOUND', /at \/tilesets\/1\/source/],
  [{ tilesets: [{ firstgid: 1, source: 'cut.tsx' }] }, 'INVALID_FILE', /cut.tsx: its XML is malformed in line 5/],
  [{ tilesets: [{ firstgid: 1, source: 'page.tsx' }] }, 'UNEXPECTED_HTML', /page.tsx/],
])('refuses a bad map at its place, and leaves nothing: case %#', async (json, code, message) => {
  const files = { 'maps/cut.tsx': TSX.slice(0, 260), 'maps/page.tsx': '<!doctype html><p>' };
  await expect(open(json, files)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});

test("a layer's collider has the cells that are solid, from the corner of its first", () => {
  const texture = new Texture({ width: 1, height: 1, data: new Uint8Array(4) });
  const [rock, fern] = ['rock', 'fern'].map((type) => new Tile(new SpriteFrame(texture), { type }));
  const grid = { tileWidth: 16, tileHeight: 8 };
  const layer = new TileLayer({ grid, columns: 2, rows: 2, firstColumn: -1, firstRow: 3 });
  layer.setTile(0, 3, rock).setTile(-1, 4, fern);
  const cells = Uint8Array.of(0, 1, 1, 0);
  expect(layer.getCollider()).toEqual({ type: 'tiles', cells, columns: 2, ...grid, position: [-16, 24] });
  expect([...layer.getCollider(({ type }) => type === 'rock').cells]).toEqual([0, 1, 0, 0]);
  const slanted = new TileLayer({ grid: { ...grid, orientation: 'isometric' }, columns: 1, rows: 1 });
  expect(() => slanted.getCollider()).toThrow(/getCollider.*orthogonal/);
  layer.dispose();
});
