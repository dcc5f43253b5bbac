import { Sprite, SpriteFrame, Tile, TileLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { onEachBackend } from '../support/stage.js';
import { imageUri, lettersOf, loadMap, lookAtScreen, row, textureOf } from './support.js';

onEachBackend('Where quads go', (rig) => {
  const see = async (columns, rows) => lettersOf(await rig.stage.shoot(), columns, rows);
  const strip = (letters, left, right, width) =>
    new Sprite(textureOf([letters], { magFilter: 'nearest', mipmaps: false }), {
      pivot: [0, 0],
      borders: { left, right, top: 0, bottom: 0 },
      width,
    });

  test('borders that do not fit shrink alike', async () => {
    lookAtScreen(rig.stage);
    rig.stage.add(strip('rrgbb', 2, 2, 2));
    expect(await see(3, 1)).toEqual(['rb.']);
  });

  test('a border that takes the whole picture leaves no gap beside it', async () => {
    lookAtScreen(rig.stage);
    rig.stage.add(strip('rg', 2, 0, 6));
    rig.stage.add(strip('rg', 0, 2, 6)).y = 1;
    expect(await see(7, 2)).toEqual(['rggggg.', 'rrrrrg.']);
  });

  test("the grid's draw order says which oversized tile is on top", async () => {
    lookAtScreen(rig.stage);
    const tiles = [...'rgby'].map((letter) => new Tile(new SpriteFrame(textureOf([letter])), { width: 2, height: 2 }));
    for (const [place, drawOrder] of ['right-down', 'right-up', 'left-down', 'left-up'].entries()) {
      const grid = { tileWidth: 1, tileHeight: 1, drawOrder };
      const layer = rig.stage.add(new TileLayer({ grid, columns: 2, rows: 2, x: 3 * place }));
      for (const [index, tile] of tiles.entries()) layer.setTile(index % 2, index >> 1, tile);
    }
    expect(await see(12, 1)).toEqual(['byy' + 'rgg' + 'bby' + 'rrg']);
  });

  test('a flipped tile object is mirrored in its place', async () => {
    lookAtScreen(rig.stage);
    const objects = [0x8000_0001, 0x4000_0001].map((gid, index) => ({ gid, x: 2 * index, y: 2 }));
    rig.stage.add(await loadMap(1, [{ type: 'objectgroup', objects }]));
    expect(await see(5, 2)).toEqual(['grbw.', 'wbrg.']);
  });

  test.each([
    ['stretch', {}, ['rrggggrr', 'bbwwwwbb']],
    ['preserve-aspect-fit', {}, ['.rg..gr.', '.bw..wb.']],
    ['preserve-aspect-fit', { tileoffset: { x: 1, y: 0 } }, ['..rg..gr', '..bw..wb']],
  ])('a tile object of another shape than its tile follows the fill mode %s, with %o', async (fillmode, more, seen) => {
    lookAtScreen(rig.stage);
    const tilesets = [{ firstgid: 1, image: imageUri(['rg', 'bw']), tilewidth: 2, tileheight: 2, fillmode, ...more }];
    const objects = [1, 0x8000_0001].map((gid, index) => ({ gid, x: 4 * index, y: 2, width: 4, height: 2 }));
    rig.stage.add(await loadMap(1, [{ type: 'objectgroup', objects }], { tilesets }));
    expect(await see(8, 2)).toEqual(seen);
  });

  test('tile objects are sorted by the point that Tiled places, however they are turned', async () => {
    lookAtScreen(rig.stage);
    const objects = [
      { gid: 2, x: 1, y: 2 },
      { gid: 1, x: 2, y: 0, rotation: 180 },
    ];
    const layers = [
      { type: 'objectgroup', objects },
      { type: 'objectgroup', objects, draworder: 'index', offsetx: 3 },
    ];
    rig.stage.add(await loadMap(1, layers));
    expect(await see(6, 2)).toEqual(['wyywby', 'gyygry']);
  });

  test("parallax grows with the distance from the view's middle to the map's origin for it", async () => {
    const middle = lookAtScreen(rig.stage).width / 2;
    const origin = { parallaxoriginx: middle - 2, parallaxoriginy: middle - 4 };
    rig.stage.add(await loadMap(1, [row([1], { parallaxx: 0.5, parallaxy: 0.5 })], origin));
    expect(await see(4, 4)).toEqual(['....', '....', '.rg.', '.bw.']);
  });
});
