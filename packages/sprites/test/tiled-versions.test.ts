import { deflateSync, gzipSync } from 'node:zlib';
import { TILE_MAP } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { $offset } from '../src/keys.js';
import { png, useFiles } from './support/files.js';
import { ground, SHEET, useMaps } from './support/maps.js';

const open = useMaps();
const load = useFiles();
const things = (...objects) => ({ type: 'objectgroup', objects });
const idsOf = (layer) => {
  const ids = [];
  layer.forEachTile(({ id }, column, row) => ids.push(`${column},${row}:${id}`));
  return ids.join(' ');
};

test('reads the properties, tiles and terrains of version 1.0', async () => {
  const tileset = {
    ...SHEET,
    terrains: [
      { name: 'grass', tile: 1 },
      { name: 'sand', tile: -1, properties: { slow: true } },
    ],
    tiles: { 1: { terrain: [0, 1, -1, 0], probability: 0.5, objectgroup: { properties: { step: 2 } } } },
    tileproperties: { 1: { solid: 'true' }, 2: { glow: '#80ff0000' } },
    tilepropertytypes: { 1: { solid: 'bool' }, 2: { glow: 'color' } },
  };
  const layers = [{ type: 'imagelayer', name: 'sky', image: 'tiles.png', x: 5, y: 6 }, ground(1, 1, { x: 3, y: 1 })];
  const map = await open({
    properties: { lives: '3', song: 'a' },
    propertytypes: { lives: 'int' },
    tilesets: [tileset],
    layers,
  });
  const [set] = map.tilesets;
  expect([map.properties, set.getTile(1).properties, set.getTile(2).properties]).toEqual([
    { lives: 3, song: 'a' },
    { solid: true, step: 2 },
    { glow: '#ff000080' },
  ]);
  expect(set.wangSets).toMatchObject([
    { kind: 'corner', colors: [{ name: 'grass', tileId: 1 }, { properties: { slow: true } }] },
  ]);
  expect([set.wangSets[0].tiles.get(1), set.getTile(1).probability]).toEqual([[0, 2, 0, 1, 0, 0, 0, 1], 0.5]);
  expect([map.getLayer('sky')[$offset], idsOf(map.getTileLayer('ground'))]).toEqual([{ x: 5, y: 6 }, '3,1:0']);
});

test('reads Wang sets from before and after version 1.5', async () => {
  const xml = `<tileset class="land" tilewidth="8" tileheight="8"><image source="tiles.png"/><transformations hflip="1" rotate="0"/><wangsets>
    <wangset name="old" tile="-1"><wangedgecolor name="road" color="#ff0000"/><wangcornercolor name="lake"/><wangtile tileid="2" wangid="0x10000011"/></wangset>
    <wangset name="new" type="edge" tile="3"><wangcolor name="wall" probability="2"/><wangtile tileid="1" wangid="1,0,0,0,1,0,0,0"/></wangset>
  </wangsets></tileset>`;
  const [set] = (await open({ tilesets: [{ firstgid: 1, source: 'a.tsx' }] }, { 'a.tsx': xml })).tilesets;
  expect(set).toMatchObject({ type: 'land', fields: { transformations: { hflip: true, rotate: false } } });
  expect(set.wangSets).toMatchObject([
    {
      kind: 'mixed',
      colors: [{ name: 'road', color: '#ff0000' }, { name: 'lake' }],
      tiles: new Map([[2, [1, 2, 0, 0, 0, 0, 0, 2]]]),
    },
    { kind: 'edge', tileId: 3, colors: [{ probability: 2 }], tiles: new Map([[1, [1, 0, 0, 0, 1, 0, 0, 0]]]) },
  ]);
});

test('lists and classes are the same in JSON and XML, and a file is a path from the map', async () => {
  const inner = [
    { type: 'color', value: '#80ff0000' },
    { type: 'file', value: '../sounds/a.wav' },
  ];
  const items = [
    { type: 'int', value: 3 },
    { type: 'list', value: inner },
    { type: 'class', value: { on: true, more: [{ type: 'string', value: '1' }] } },
  ];
  const files = {
    'sets/a.tsj': { properties: [{ name: 'loot', type: 'list', value: items }] },
    'sets/a.tsx': `<tileset><properties><property name="loot" type="list"><item type="int" value="3"/>
      <item type="list"><item type="color" value="#80ff0000"/><item type="file" value="../sounds/a.wav"/></item>
      <item type="class"><properties><property name="on" type="bool" value="true"/><property name="more" type="list"><item value="1"/></property></properties></item>
    </property></properties></tileset>`,
  };
  const map = await open({ tilesets: Object.keys(files).map((source) => ({ firstgid: 1, source })) }, files);
  const loot = [3, ['#ff000080', 'sounds/a.wav'], { on: true, more: ['1'] }];
  expect(map.tilesets.map(({ properties }) => properties)).toEqual([{ loot }, { loot }]);
});

test('an oblique map shears its cells and its objects', async () => {
  const layers = [ground(2, 2), things({ x: 8, y: 16, polygon: [{ x: 8, y: 0 }] })];
  const map = await open({ orientation: 'oblique', skewx: 4, skewy: -2, layers });
  const layer = map.getTileLayer('ground');
  expect([layer.getCellRectangle(1, 1), map.area]).toEqual([
    { x: 16, y: 6, width: 8, height: 8 },
    { x: 0, y: -4, width: 24, height: 20 },
  ]);
  expect([layer.getCellAt(12.5, 6.5), layer.getCellAt(11.5, 6.5).column]).toEqual([{ column: 1, row: 1 }, 0]);
  expect(map.objects).toMatchObject([{ x: 16, y: 14, points: [{ x: 8, y: -2 }] }]);
});

test('takes values of other types, and goes without tiles that are gone', async () => {
  const swapped = { compression: 'zlib', data: gzipSync(Uint32Array.of(2)).toString('base64'), name: 7 };
  const layers = [
    ground('2', '2', {
      data: ['1', 99, -(2 ** 31) + 2, 0],
      visible: 0,
      opacity: '0.5',
      tintcolor: 'no colour',
      properties: [],
    }),
    ground(1, 1, swapped),
    { type: 'tilelayer', name: 'bare', width: 2, height: 2 },
    things({ x: '1.5', y: null, type: 4, ellipse: 'true' }, { gid: 99, y: 8, width: 8, height: 8 }),
    { type: 'objectgroup', objects: {} },
  ];
  const map = await open({
    tilewidth: '8',
    renderorder: '',
    backgroundcolor: 'red',
    tilesets: [{ ...SHEET, firstgid: '1' }],
    layers,
  });
  const layer = map.getTileLayer('ground');
  expect([idsOf(layer), layer.getFlips(0, 1).flipX, layer.visible, layer.opacity]).toEqual([
    '0,0:0 0,1:1',
    true,
    false,
    0.5,
  ]);
  expect([idsOf(map.getTileLayer('7')), map.getTileLayer('bare').columns, map.backgroundColor]).toEqual([
    '0,0:1',
    2,
    'red',
  ]);
  expect(map.objects).toMatchObject([
    { x: 1.5, y: 0, type: '4', shape: 'ellipse' },
    { shape: 'tile', tile: null, y: 0 },
  ]);
});

test('a sheet is cut by the width of its image, and a part may reach past its own', async () => {
  const tilesets = [
    { ...SHEET, columns: 1 },
    { firstgid: 9, tiles: [{ id: 4, image: 'tiles.png', x: 12, y: 2, width: 8, height: 4 }] },
  ];
  const [sheet, collection] = (await open({ tilesets })).tilesets;
  expect(sheet.getTile(1).frame.region).toMatchObject({ x: 8, y: 0 });
  expect(collection.getTile(4).frame).toMatchObject({ width: 8, region: { x: 12, y: 2, width: 4, height: 4 } });
});

test('an animation stays on a frame that has no duration', async () => {
  const animation = [100, 0, 100].map((duration, tileid) => ({ tileid, duration }));
  const { flipBook } = (await open({ tilesets: [{ ...SHEET, tiles: [{ id: 0, animation }] }] })).tilesets[0].getTile(0);
  expect([0, 0.15, 1e6].map((time) => flipBook.indexAt(time % flipBook.duration))).toEqual([0, 1, 1]);
});

test("an isometric tileset's shapes lie on the cell at the bottom of the tile", async () => {
  const tiles = [{ id: 0, objectgroup: { objects: [{ x: 4, y: 0, template: 'a.tj' }] } }];
  const tilesets = [{ ...SHEET, grid: { orientation: 'isometric', width: 8, height: 4 }, tiles }];
  const map = await open({ tilesets }, { 'a.tj': { object: { polyline: [{ x: 0, y: 4 }] } } });
  expect(map.tilesets[0].getTile(0).shapes).toMatchObject([{ x: 8, y: 6, points: [{ x: -4, y: 2 }] }]);
});

test("an object overrides its template as in Tiled, and shows the map's own tile", async () => {
  const files = {
    'kits/a.tj': { tileset: { firstgid: 5, source: '../a.tsj' }, object: { name: 'door', gid: 6, opacity: 0.5 } },
    'kits/b.tj': { object: { polygon: [{ x: 1, y: 1 }], width: 3, height: 3 } },
    'a.tsj': { ...SHEET, tilerendersize: 'grid' },
  };
  const layers = [things({ template: 'kits/a.tj', name: '' }, { template: 'kits/b.tj', capsule: true, width: 0 })];
  const map = await open({ tilewidth: 32, tilesets: [{ firstgid: 1, source: 'a.tsj' }], layers }, files);
  expect(map.objects).toMatchObject([
    { name: 'door', opacity: 0.5, width: 8, fields: { template: 'kits/a.tj' } },
    { shape: 'capsule', width: 3, points: [] },
  ]);
  expect(map.objects[0].tile).toBe(map.tilesets[0].getTile(1));
});

test('reads a map in XML, with every form of cells', async () => {
  const xml = `<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">
  <map version="1.10" class="cave" orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8" infinite="0">
    <tileset firstgid="1" tilewidth="8" tileheight="8"><image format="png"><data encoding="base64">${png(16, 16).toString('base64')}</data></image></tileset>
    <layer name="csv" id="4" locked="1" width="2" height="1"><data encoding="csv">\n1,\n2\n</data></layer>
    <group offsetx="3"><layer name="tags" width="2" height="1"><data><tile/><tile gid="3"/></data></layer></group>
    <layer name="chunks"><data encoding="base64" compression="zlib"><chunk x="-1" y="0" width="1" height="1">
      ${deflateSync(Uint32Array.of(4)).toString('base64')}
    </chunk></data></layer>
    <objectgroup><object x="1"><text bold="1" kerning="0" pixelsize="9" color="#80ff0000" halign="right"><![CDATA[a < b]]></text></object></objectgroup>
  </map>`;
  const map = await load(TILE_MAP, { 'a.tmx': xml });
  expect(['csv', 'tags', 'chunks'].map((name) => idsOf(map.getTileLayer(name)))).toEqual([
    '0,0:0 1,0:1',
    '1,0:2',
    '-1,0:3',
  ]);
  const textStyle = { bold: true, italic: false, kerning: false, fontSize: 9, color: '#ff000080', align: 'right' };
  expect(map.objects).toMatchObject([{ text: 'a < b', textStyle }]);
  const copy = map.clone();
  expect([copy, copy.getLayer('csv').fields]).toMatchObject([
    { type: 'cave', fields: { version: '1.10' } },
    { id: 4, locked: true },
  ]);
  copy.dispose();
});

test.each([
  [{ type: 'world', maps: [] }, /this is a Tiled world/],
  ['<tileset/>', /this is a tileset/],
  [{ __header__: {} }, /LDtk/],
])('names a file that is no map: %o', async (file, message) => {
  await expect(load(TILE_MAP, { 'a.json': file })).rejects.toThrow(message);
});

test("a class's colours are CSS colours, and a layer may screen", async () => {
  const properties = [{ name: 'lamp', type: 'class', value: { glow: '#80ff0000', label: '#1', id: '80ff0000' } }];
  const map = await open({ properties, layers: [ground(1, 1, { mode: 'screen' })] });
  expect(map.properties.lamp).toEqual({ glow: '#ff000080', label: '#1', id: '80ff0000' });
  expect(map.getLayer('ground').blendMode).toBe('screen');
});

test('chunks that lie far apart cost only what they hold', async () => {
  const chunks = [
    { x: 1e6, y: 2e6, width: 2, height: 1, data: [2, 2 ** 31 + 3] },
    { x: -1e6, y: -16, width: 2, height: 1, data: [0, 1] },
  ];
  const layer = (await open({ infinite: true, layers: [ground(0, 0, { chunks })] })).getTileLayer('ground');
  const copy = layer.clone();
  layer.setTile(7, 8, layer.getTile(1e6, 2e6)).setTile(1e6, 2e6, null);
  expect([idsOf(layer), idsOf(copy)]).toEqual([
    '-999999,-16:0 7,8:1 1000001,2000000:2',
    '-999999,-16:0 1000000,2000000:1 1000001,2000000:2',
  ]);
  expect([layer.getTile(0, 0), layer.getFlips(1e6 + 1, 2e6).flipX]).toEqual([null, true]);
  expect(() => layer.getCollider()).toThrow(/spread over 2000002 x 2000017 cells/);
  copy.dispose();
});

test("a tile's animation ends on a frame that has no duration", async () => {
  const animation = [100, 0, 100].map((duration, tileid) => ({ tileid, duration }));
  const { flipBook } = (await open({ tilesets: [{ ...SHEET, tiles: [{ id: 0, animation }] }] })).tilesets[0].getTile(0);
  expect([flipBook.frames.length, flipBook.indexAt(3600)]).toEqual([2, 1]);
});
