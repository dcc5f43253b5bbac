import { expect, test } from 'vitest';
import { ground, SHEET, useMaps } from './support/maps.js';

const open = useMaps();
const things = (...objects) => ({ type: 'objectgroup', objects });

test("a layer's offset moves its cells, both ways", async () => {
  const layer = (await open({ layers: [ground(2, 2, { offsetx: 30, offsety: 50 })] })).getTileLayer('ground');
  expect(layer.getCellRectangle(1, 1)).toEqual({ x: 38, y: 58, width: 8, height: 8 });
  expect(layer.getCellAt(38, 57)).toEqual({ column: 1, row: 0 });
});

test("a staggered map's area takes in the shifted rows between its first and last", async () => {
  const map = await open({ orientation: 'staggered', height: 3, tilewidth: 16 });
  expect(map.area).toEqual({ x: 0, y: 0, width: 40, height: 16 });
});

// Tiled halves the slanted part of a cell in whole pixels.
test.each([
  [{ orientation: 'hexagonal', tilewidth: 14, tileheight: 12, hexsidelength: 6 }, 147, 99],
  [{ orientation: 'hexagonal', tilewidth: 15, tileheight: 12, hexsidelength: 7 }, 147, 99],
  [{ orientation: 'hexagonal', tilewidth: 12, tileheight: 15, hexsidelength: 7, staggeraxis: 'x' }, 90, 154],
  [{ orientation: 'hexagonal', tilewidth: 14, tileheight: 13, hexsidelength: 7 }, 147, 110],
  [{ orientation: 'staggered', tilewidth: 33, tileheight: 17 }, 336, 88],
])('the cells of %o lie on whole pixels, as in Tiled', async (grid, x, y) => {
  const layer = (await open({ ...grid, layers: [ground(2, 2)] })).getTileLayer('ground');
  expect(layer.getCellRectangle(10, 11)).toMatchObject({ x, y });
  expect(layer.getCellAt(x + 6, y + 6)).toEqual({ column: 10, row: 11 });
});

test("an isometric map's objects are projected, and a tile stands on its bottom middle", async () => {
  const polyline = [{ x: 8, y: 0 }];
  const layers = [things({ x: 16, y: 8, polyline }, { x: 8, y: 8, gid: 1, width: 8, height: 8 })];
  expect((await open({ orientation: 'isometric', tilewidth: 16, layers })).objects).toMatchObject([
    { x: 24, y: 12, points: [{ x: 8, y: 4 }] },
    { x: 12, y: 0 },
  ]);
});

test("a tileset's alignment says which point of a tile object the file gives", async () => {
  const tilesets = [{ ...SHEET, objectalignment: 'right' }];
  const map = await open({ tilesets, layers: [things({ x: 20, y: 20, gid: 1, width: 16, height: 4 })] });
  expect(map.objects).toMatchObject([{ x: 4, y: 18 }]);
});

test('a tile that is fitted to the grid keeps its shape, in the middle of its cell', async () => {
  const tilesets = [{ ...SHEET, tilerendersize: 'grid', fillmode: 'preserve-aspect-fit' }];
  const map = await open({ tilewidth: 16, tileheight: 24, tilesets });
  expect(map.tilesets[0].getTile(0)).toMatchObject({ width: 16, height: 16, offsetX: 0, offsetY: -4 });
});

test.each([
  [{}, 1, -2],
  [{ tilerendersize: 'grid' }, 2, -6],
  [{ tilerendersize: 'grid', fillmode: 'preserve-aspect-fit' }, 2, -8],
])("a tileset's offset is scaled with its tiles: %o", async (more, offsetX, offsetY) => {
  const tilesets = [{ ...SHEET, tileoffset: { x: 1, y: -2 }, ...more }];
  const map = await open({ tilewidth: 16, tileheight: 24, tilesets });
  expect(map.tilesets[0].getTile(0)).toMatchObject({ offsetX, offsetY });
});
