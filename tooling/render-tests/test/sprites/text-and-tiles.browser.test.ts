import { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { FONT, Sprite, SpriteLayer, sliceGrid, Text, Tile, TileLayer } from '@tickwork/sprites';
import { describe, expect, inject, test, vi } from 'vitest';
import { saveSheet } from '../support/picture.js';
import { BACKENDS, expectAlike, onEachBackend, Stage, watchGpu } from '../support/stage.js';
import { imageUri, lettersOf, loadMap, lookAtScreen, row, textureOf } from './support.js';

/** The box of the pixels that are not black, and the share of them that are neither black nor white. */
function inkOf({ bytes, width }) {
  const inked = [...bytes.keys()].filter((at) => at % 4 === 0 && bytes[at] > 0);
  const xs = inked.map((at) => (at / 4) % width);
  const blurred = inked.filter((at) => bytes[at] < 250).length / inked.length;
  return { left: Math.min(...xs), right: Math.max(...xs) + 1, count: inked.length, blurred };
}

onEachBackend(
  'Tile maps',
  (rig) => {
    const see = async (columns, rows) => lettersOf(await rig.stage.shoot(), columns, rows);

    test('turn tiles in all eight ways, as Tiled does', async () => {
      lookAtScreen(rig.stage);
      rig.stage.add(await loadMap(8, [row([0, 1, 2, 3, 4, 5, 6, 7].map((flags) => flags * 2 ** 29 + 1))]));
      // None, diagonal, vertical, both; and those again, mirrored.
      expect(await see(16, 2)).toEqual(['rgrbbwgwgrbrwbwg', 'bwgwrgrbwbwggrbr']);
    });

    test('draw tile objects, repeating images with parallax, animation and edits', async () => {
      const { stage } = rig;
      const camera = lookAtScreen(stage);
      const sky = {
        type: 'imagelayer',
        image: imageUri(['cmm']),
        repeatx: true,
        parallaxx: 0,
        offsetx: -16,
        offsety: 2,
      };
      const things = { type: 'objectgroup', objects: [{ gid: 1, x: 4, y: 0, width: 2, height: 2, rotation: 90 }] };
      const map = stage.add(await loadMap(2, [sky, row([3, 0]), things]));
      expect(await see(6, 3)).toEqual(['yy..br', 'yy..wg', 'cmmcmm']);
      camera.x = 1;
      stage.scene.systems.run('update', { deltaTime: 0.1 });
      map.getTileLayer('row').setTile(1, 0, map.tilesets[0].getTile(1));
      expect(await see(6, 3)).toEqual(['gyybr.', 'wyywg.', 'cmmcmm']);
    });

    test('repeat a narrow image across the whole of a wide view', async () => {
      const { stage } = rig;
      lookAtScreen(stage, 4000);
      const sky = { type: 'imagelayer', image: imageUri(['c']), repeatx: true, repeaty: true };
      stage.add(await loadMap(1, [sky]));
      const side = stage.renderer.pixelWidth;
      expect(new Set((await see(side, side)).join(''))).toEqual(new Set('c'));
    });

    test('cut out a colour key', async () => {
      lookAtScreen(rig.stage);
      const front = { type: 'imagelayer', image: imageUri(['mcm']), transparentcolor: '#ff00ff' };
      rig.stage.add(await loadMap(1, [row([2]), front]));
      expect(await see(3, 1)).toEqual(['yc.']);
    });

    test('paint nothing again for a tile that is out of view or was there already', async () => {
      lookAtScreen(rig.stage);
      const layer = rig.stage.add(new TileLayer({ grid: { tileWidth: 2, tileHeight: 2 }, columns: 200, rows: 1 }));
      const tile = new Tile(sliceGrid(textureOf(['gg', 'gg']), { width: 2 })[0]);
      layer.setTile(0, 0, tile);
      rig.stage.frame();
      const placed = vi.spyOn(tile, 'offsetX', 'get').mockReturnValue(0);
      layer.setTile(0, 0, tile).setTile(199, 0, tile);
      expect([await see(3, 1), placed.mock.calls]).toEqual([['gg.'], []]);
      layer.setTile(1, 0, tile);
      expect([await see(5, 1), placed.mock.calls.length > 0]).toEqual([['gggg.'], true]);
    });

    test('draw a large tile whose cell is out of view', async () => {
      lookAtScreen(rig.stage);
      const layer = rig.stage.add(new TileLayer({ grid: { tileWidth: 2, tileHeight: 2 }, columns: 1, rows: 100 }));
      layer.setTile(0, 60, new Tile(sliceGrid(textureOf(['g']), { width: 1 })[0], { width: 2, height: 122 }));
      expect(await see(3, 1)).toEqual(['gg.']);
    });

    test('show no seam at any zoom, turn or offset, and draw only what is in view', async () => {
      const { stage } = rig;
      const camera = lookAtScreen(stage);
      const texture = textureOf(['rrrrrr', 'rrrrrr', 'rrggrr', 'rrggrr', 'rrrrrr', 'rrrrrr'], { mipmaps: false });
      const tile = new Tile(sliceGrid(texture, { width: 2 })[4]);
      const layer = stage.add(new TileLayer({ grid: { tileWidth: 2, tileHeight: 2 }, columns: 400, rows: 400 }));
      for (let index = 0; index < 160_000; index++) layer.setTile(index % 400, Math.floor(index / 400), tile);
      for (const [zoom, angle] of [
        [0.77, 0],
        [1, 0],
        [2.31, 0.4],
        [7.3, 0],
      ]) {
        layer.setScale(zoom);
        camera.setPosition(201.37, 190.61, 0).setEuler(0, 0, angle);
        expect(new Set((await see(32, 32)).join(''))).toEqual(new Set('g'));
        expect(stage.frame().triangles).toBeLessThan(2 * 40 * 40);
      }
    });
  },
  { antialias: true },
);

onEachBackend(
  'Text',
  (rig) => {
    test('is as sharp when zoomed, or between pixels, as at that size', async () => {
      const { stage } = rig;
      lookAtScreen(stage);
      const text = stage.add(new Text('HE', { fontSize: 64 }));
      const native = await stage.shoot();
      text.setPosition(0.3, -0.2, 0);
      expect((await stage.shoot()).bytes).toEqual(native.bytes);
      text.fontSize = 8;
      stage.frame();
      text.setScale(8);
      for (let frame = 0; frame < 4; frame++) stage.frame();
      const zoomed = inkOf(await stage.shoot());
      expect(zoomed.blurred).toBeLessThan(inkOf(native).blurred * 1.1);
      expect(zoomed.count / inkOf(native).count).toBeCloseTo(1, 1);
    });

    test('is aligned within its width', async () => {
      lookAtScreen(rig.stage);
      const text = rig.stage.add(new Text('HH HHH', { wrapWidth: 44, x: 10 }));
      expect(text.lines.map((line) => line.text)).toEqual(['HH', 'HHH']);
      const margins = async (align) => {
        text.align = align;
        const { left, right } = inkOf(await rig.stage.shoot());
        return [left - 10, 54 - right];
      };
      const [left, center, right] = [await margins('left'), await margins('center'), await margins('right')];
      expect(Math.max(left[0], Math.abs(center[0] - center[1]), right[1])).toBeLessThanOrEqual(2);
      expect(Math.min(left[1], right[0])).toBeGreaterThan(4);
    });

    test.runIf(inject('hasSamples'))("shows Kenney's font, which the page forgets with its last text", async () => {
      lookAtScreen(rig.stage);
      const text = rig.stage.add(new Text('Coins 12', { fontSize: 28 }));
      const fallback = inkOf(await rig.stage.shoot());
      text.font = await new AssetManager().fetch(FONT, '/samples/kenney/fonts/lilita_one_regular.ttf');
      const picture = await rig.stage.shoot();
      await saveSheet(`kenney-font-${rig.backend}`, [picture]);
      // Lilita One is far heavier than any default font.
      expect(inkOf(picture).count).toBeGreaterThan(fallback.count * 1.2);
      expect(document.fonts.size).toBe(1);
      text.removeFromParent();
      flushPendingDisposals();
      expect(document.fonts.size).toBe(0);
    });
  },
  { size: 128 },
);

describe('2D on both backends', () => {
  const watch = watchGpu();

  test('is the same picture, also after losing the GPU twice', async () => {
    const pictures = [];
    for (const backend of BACKENDS) {
      const stage = await Stage.open(backend, { size: 256, antialias: true });
      lookAtScreen(stage, 128);
      stage.view.clearColor = '#235';
      stage
        .add(await loadMap(4, [row([1, 2, 1, 3])]))
        .setScale(5.3)
        .setEuler(0, 0, 0.1);
      const layer = stage.add(new SpriteLayer({ clipRectangle: { x: 0, y: 0, width: 124, height: 124 } }));
      layer.add(
        new Sprite(textureOf(['.r', 'gw'], {}), { x: 100, y: 20, width: 60, height: 30, blendMode: 'additive' }),
      );
      const style = { x: 4, y: 36, fontSize: 12, wrapWidth: 120, align: 'center', color: '#fd6', outlineWidth: 1 };
      layer.add(new Text('Grüße, Привет, مرحبا, שלום, 你好 and 🎉 wrap over lines', style));
      layer.add(new Text('Turned', { x: 40, y: 100 })).setEuler(0, 0, 0.2);
      pictures.push(await stage.shoot());
      for (let loss = 0; loss < 2; loss++) {
        await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), watch.probe.loseGpu()]);
        expectAlike(pictures.at(-1), await stage.shoot(), { share: 1, tolerance: 0 });
        expect(watch.logs.splice(0)).toEqual([expect.stringMatching(/GPU was lost/)]);
      }
      stage.close();
    }
    await saveSheet('sprites', pictures);
    expectAlike(...pictures, { background: pictures[0].at(0.99, 0.99) });
  });
});
