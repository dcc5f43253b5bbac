import { Sprite, SpriteFrame } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { onEachBackend } from '../support/stage.js';
import { imageUri, lettersOf, loadMap, lookAtScreen, row, textureOf } from './support.js';

onEachBackend('Maps and atlases', (rig) => {
  const see = async (columns, rows) => lettersOf(await rig.stage.shoot(), columns, rows);

  test('shift the tiles of an oblique map without shearing them, and fade one object', async () => {
    lookAtScreen(rig.stage);
    const objects = [0, 0.5, 1].map((opacity, index) => ({ gid: 2, x: 2 * index - 3, y: 6, opacity }));
    const layers = [row([1, 1], { width: 1, height: 2 }), { type: 'objectgroup', objects }];
    rig.stage.add(await loadMap(1, layers, { orientation: 'oblique', skewx: 1 }));
    expect(await see(6, 5)).toEqual(['.rg...', '.bw...', '..rg..', '..bw..', '..??yy']);
  });

  test('draw the wide tiles of an isometric map from the top of the picture down', async () => {
    lookAtScreen(rig.stage);
    const tiles = ['rrrrrrrr', 'gggggggg'].map((line, id) => ({ id, image: imageUri([line, line]) }));
    const layers = [row([0, 0, 1, 2, 0, 0], { width: 3, height: 2 })];
    rig.stage.add(
      await loadMap(3, layers, { orientation: 'isometric', height: 2, tilesets: [{ firstgid: 1, tiles }] }),
    );
    expect(await see(6, 4)).toEqual(['......', 'gggggg', 'gggrrr', '...rrr']);
  });

  test('keep a fitted tile in the middle of its cell under a diagonal flip', async () => {
    lookAtScreen(rig.stage);
    const tiles = [{ id: 0, image: imageUri(['rrgg', 'rrgg']) }];
    const tilesets = [{ firstgid: 1, tilerendersize: 'grid', fillmode: 'preserve-aspect-fit', tiles }];
    rig.stage.add(await loadMap(1, [row([2 ** 29 + 1])], { tilewidth: 4, tileheight: 4, tilesets }));
    expect(await see(4, 4)).toEqual(['.rr.', '.rr.', '.gg.', '.gg.']);
  });

  test('turn a tile object that is flipped diagonally about its bottom left, and no other', async () => {
    lookAtScreen(rig.stage);
    const tiles = [{ id: 0, image: imageUri(['rgb', 'www']) }];
    const objects = [2 ** 29 + 1, 1].map((gid, index) => ({ gid, x: 2 * index, y: 3 }));
    rig.stage.add(await loadMap(1, [{ type: 'objectgroup', objects }], { tilesets: [{ firstgid: 1, tiles }] }));
    expect(await see(5, 3)).toEqual(['rw...', 'gwrgb', 'bwwww']);
  });

  test.each([
    { renderorder: 'right-down' },
    { renderorder: 'left-up' },
    { orientation: 'isometric' },
    { orientation: 'staggered', staggeraxis: 'x' },
  ])('overlap the tiles of a sparse layer as those of a full one: %o', async (grid) => {
    lookAtScreen(rig.stage);
    const tiles = [...'rgbw'].map((letter, id) => ({ id, image: imageUri(Array(4).fill(letter.repeat(4))) }));
    const near = { x: 0, y: 0, width: 3, height: 2, data: [1, 2, 3, 4, 0, 2] };
    const far = [-1e6, 1e6].map((at) => ({ x: at, y: at, width: 1, height: 1, data: [1] }));
    const pictures = [];
    for (const chunks of [[near], [near, ...far]]) {
      const layers = [{ type: 'tilelayer', chunks, offsetx: 2, offsety: 2 }];
      const map = rig.stage.add(await loadMap(3, layers, { ...grid, tilesets: [{ firstgid: 1, tiles }] }));
      pictures.push(await see(10, 8));
      map.visible = false;
    }
    expect(pictures[0].join()).toMatch(/(?=.*g)(?=.*w)/);
    expect(pictures[1]).toEqual(pictures[0]);
  });

  test('show a turned and trimmed frame at 2x half as large', async () => {
    lookAtScreen(rig.stage);
    const texture = textureOf(['bbrr', 'bbrr', 'wwgg', 'wwgg'], {
      magFilter: 'nearest',
      minFilter: 'nearest',
      mipmapFilter: 'none',
    });
    const trim = { x: 2, y: 0, width: 6, height: 4 };
    rig.stage.add(new Sprite(new SpriteFrame(texture, { rotated: true, trim, resolution: 2, pivot: [0, 0] })));
    expect(await see(4, 3)).toEqual(['.rg.', '.bw.', '....']);
  });
});
