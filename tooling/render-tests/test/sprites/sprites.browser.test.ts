import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  createFullscreenViewport,
  PerspectiveCamera,
  PoseStore,
  SceneNode,
  ScreenCamera,
  UnlitMaterial,
} from '@tickwork/scene';
import { createPixelPerfectViewport, Node2D, pickSprite, Sprite, SpriteFrame, SpriteLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { BLACK, BLUE, expectColor, GREEN, memoryInUse, OWN_GPU, onEachBackend, RED } from '../support/stage.js';
import { lettersOf, lookAtScreen, pixelsOf, textureOf } from './support.js';

const CORNER = { pivot: [0, 0] };
const box = (tint, x, y, width, height, options) =>
  new Sprite(null, { ...CORNER, tint, x, y, width, height, ...options });

onEachBackend('Sprites', (rig) => {
  const see = async (columns, rows) => lettersOf(await rig.stage.shoot(), columns, rows);

  test('show each texel at its pixel, by pivot, flip and turn', async () => {
    lookAtScreen(rig.stage);
    const sprite = rig.stage.add(new Sprite(textureOf(['rg', 'bw']), { x: 2, y: 2 }));
    expect(await see(4, 4)).toEqual(['....', '.rg.', '.bw.', '....']);
    sprite.pivot = [0, 0];
    sprite.flipX = true;
    expect(await see(4, 4)).toEqual(['....', '....', 'gr..', 'wb..']);
    sprite.flipX = false;
    sprite.setEuler(0, 0, Math.PI / 2);
    expect(await see(4, 4)).toEqual(['....', '....', 'br..', 'wg..']);
  });

  test('undo the turning and trimming of a packed frame, also in a part of it', async () => {
    lookAtScreen(rig.stage);
    // Upright it is rgb over wyc.
    const texture = textureOf(['mwr', 'myg', 'mcb']);
    const trim = { x: 1, y: 1, width: 5, height: 3 };
    const frame = new SpriteFrame(texture, { x: 1, width: 3, height: 2, rotated: true, trim });
    const sprite = rig.stage.add(new Sprite(frame, CORNER));
    expect(await see(5, 3)).toEqual(['.....', '.rgb.', '.wyc.']);
    sprite.frame = frame.crop({ x: 2, y: 2, width: 3, height: 1 });
    expect(await see(4, 2)).toEqual(['yc..', '....']);
  });

  test('keep their order across any number of textures, and follow each way of changing it', async () => {
    const { stage } = rig;
    lookAtScreen(stage);
    // Free slots, which come back in another order than they were made in.
    for (const node of Array.from({ length: 40 }, () => stage.add(new SceneNode()))) node.removeFromParent();
    const sprites = Array.from(
      { length: 20 },
      (_, x) => new Sprite(textureOf(['rgb'[x % 3]]), { ...CORNER, x, width: 9 }),
    );
    for (const sprite of sprites) stage.add(sprite);
    expect(await see(20, 1)).toEqual(['rgbrgbrgbrgbrgbrgbrg']);
    expect(stage.frame().drawCalls).toBe(3);
    sprites[0].zIndex = 1;
    stage.add(sprites[10]);
    expect(await see(20, 1)).toEqual(['rrrrrrrrrrgggggggggg']);
    const group = stage.add(new SceneNode());
    group.add(sprites[11]);
    expect(await see(20, 1)).toEqual(['rrrrrrrrrrgbbbbbbbbb']);
    group.visible = false;
    expect(await see(20, 1)).toEqual(['rrrrrrrrrrgggggggggg']);
    expect(stage.scene.find((node) => 'primitive' in node)).toBeNull();
  });

  test('keep their part of a texture that is given another size', async () => {
    lookAtScreen(rig.stage);
    const texture = textureOf(['rg']);
    const sprite = rig.stage.add(new Sprite(new SpriteFrame(texture, { x: 1 }), { ...CORNER, width: 2 }));
    rig.stage.frame();
    texture.update(pixelsOf(['rrby']));
    expect(await see(2, 1)).toEqual(['by']);
    sprite.flipY = true;
    sprite.y = 1;
    expect(await see(2, 1)).toEqual(['by']);
  });

  test('are drawn between the poses of two fixed steps', async () => {
    const { stage } = rig;
    lookAtScreen(stage);
    const poses = new PoseStore();
    const sprite = stage.add(box('red', 0, 0, 1, 1));
    poses.track(sprite);
    poses.beginStep();
    sprite.x = 4;
    poses.capture();
    expect(lettersOf(await stage.shoot({ poses, alpha: 0.5 }), 5, 1)).toEqual(['..r..']);
  });

  test('are sorted by height where a group asks for it', async () => {
    lookAtScreen(rig.stage);
    const group = rig.stage.add(new Node2D({ sortByY: true }));
    const red = group.add(box('red', 0, 1, 1, 3));
    group.add(box('blue', 0, 0, 1, 3));
    expect((await see(1, 4)).join('')).toBe('brrr');
    red.y = 0;
    expect((await see(1, 4)).join('')).toBe('bbb.');
  });

  test('blend in sRGB, with the looks of their groups', async () => {
    const { stage } = rig;
    lookAtScreen(stage, 1);
    stage.add(box('#808080', 0, 0, 1, 1));
    expectColor((await stage.shoot()).at(), [128, 128, 128]);
    const group = stage.add(new Node2D({ opacity: 0.5, tint: 'yellow' }));
    const sprite = group.add(box('magenta', 0, 0, 1, 1));
    expectColor((await stage.shoot()).at(), [192, 64, 64]);
    group.blendMode = 'additive';
    sprite.opacity = 0.5;
    expectColor((await stage.shoot()).at(), [192, 128, 128]);
    sprite.blendMode = 'multiply';
    expectColor((await stage.shoot()).at(), [128, 96, 96]);
  });

  test('have no dark fringe when filtered', async () => {
    lookAtScreen(rig.stage, 4);
    rig.stage.view.clearColor = 'white';
    rig.stage.add(new Sprite(textureOf(['....', '.ww.', '.ww.', '....'], {}), CORNER));
    expect(Math.min(...(await rig.stage.shoot()).bytes)).toBeGreaterThanOrEqual(254);
  });

  test('are cut by nested clips that move and turn, as is picking', async () => {
    const { stage } = rig;
    lookAtScreen(stage);
    const outer = stage.add(new Node2D({ clipRectangle: { x: 0, y: 1, width: 3, height: 9 } }));
    const inner = outer.add(new Node2D({ x: 1, clipRectangle: { x: 0, y: 0, width: 4, height: 3 } }));
    const red = inner.add(box('red', -9, -9, 20, 20));
    stage.add(box('lime', 4, 0, 1, 1));
    expect(await see(5, 4)).toEqual(['....g', '.rr..', '.rr..', '.....']);
    inner.setEuler(0, 0, Math.PI / 2);
    expect(await see(5, 5)).toEqual(['....g', 'r....', 'r....', 'r....', '.....']);
    const pick = (x, y) => pickSprite(stage.view, x, y, { width: 32, height: 32 })?.node ?? null;
    expect([pick(0.5, 2) === red, pick(1.5, 2), pick(0.5, 0.5)]).toEqual([true, null, null]);
  });

  test('keep the borders of a nine-slice, and stretch or repeat the rest', async () => {
    lookAtScreen(rig.stage);
    const texture = textureOf(['rgyb', 'wcmw', 'bggr']);
    const panel = rig.stage.add(new Sprite(texture, { ...CORNER, borders: 1, width: 6, height: 4 }));
    expect(await see(7, 4)).toEqual(['rggyyb.', 'wccmmw.', 'wccmmw.', 'bggggr.']);
    Object.assign(panel, { fill: 'repeat', width: 7, height: 3 });
    expect(await see(7, 4)).toEqual(['rgygygb', 'wcmcmcw', 'bgggggr', '.......']);
  });

  test('repeat a frame thousands of times at its own size, also a turned or a trimmed one', async () => {
    lookAtScreen(rig.stage);
    const texture = textureOf(['wwwww', 'wrgbw', 'wcmyw', 'wwwww']);
    const place = { x: 1, y: 1, width: 3, height: 2 };
    const options = { ...CORNER, fill: 'repeat', x: -6000, y: -6000, width: 6008, height: 6003 };
    const sprite = rig.stage.add(new Sprite(new SpriteFrame(texture, place), options));
    expect(await see(9, 4)).toEqual(['rgbrgbrg.', 'cmycmycm.', 'rgbrgbrg.', '.........']);
    sprite.frame = new SpriteFrame(texture, { ...place, width: 2, height: 3, rotated: true });
    Object.assign(sprite, { y: 0, height: 2 });
    expect(await see(9, 3)).toEqual(['bybybyby.', 'gmgmgmgm.', '.........']);
    sprite.frame = new SpriteFrame(texture, { ...place, trim: { x: 1, y: 0, width: 4, height: 2 } });
    expect(await see(9, 2)).toEqual(['.rgb.rgb.', '.cmy.cmy.']);
  });

  test('stand upright in the world, behind nearer meshes, under a HUD', async () => {
    const { stage } = rig;
    stage.view.layers = 1;
    const layer = stage.add(new SpriteLayer({ space: 'world', pixelsPerUnit: 1 }));
    layer.add(new Sprite(textureOf(['rr', 'gg'])));
    stage.addPane(new UnlitMaterial({ color: 'blue' }), 1).setPosition(0, 0, 1);
    stage.add(new SpriteLayer({ layers: 2 })).add(box('white', 0, 0, 12, 12));
    stage.views.push(createFullscreenViewport(stage.add(new ScreenCamera({ width: 32, height: 32 })), { layers: 2 }));
    expect(lettersOf(await stage.shoot(), 4, 4, 7.9)).toEqual(['wwrr', 'wwbr', 'gbbg', 'gggg']);
  });

  test('face the camera in a billboard layer', async () => {
    const { stage } = rig;
    stage.view.camera = stage.add(new PerspectiveCamera()).setPosition(3, 0, 0).lookAt(0, 0, 0);
    const layer = stage.add(new SpriteLayer({ space: 'world', billboard: true, alphaCutoff: 0.5 }));
    layer.add(new Sprite(textureOf(['rg', 'b.'])));
    const picture = await stage.shoot();
    expect([picture.at(0.4, 0.4), picture.at(0.6, 0.4), picture.at(0.4, 0.6), picture.at(0.6, 0.6)]).toEqual([
      RED,
      GREEN,
      BLUE,
      BLACK,
    ]);
  });

  test('fill whole device pixels between bars in a pixel-perfect viewport', async () => {
    const { stage } = rig;
    const surface = { width: 8, height: 5.6, resolution: 1.25 };
    stage.renderer.resize(surface.width, surface.height, surface.resolution);
    stage.views[0] = createPixelPerfectViewport(stage.add(new ScreenCamera()), surface, {
      width: 3,
      height: 2,
      clearColor: 'blue',
    });
    stage.add(new SpriteLayer({ snapToPixels: true })).add(new Sprite(textureOf(['r']), { ...CORNER, x: 0.1, y: 0.1 }));
    const [top, bottom] = ['rrrbbbbbb.', 'bbbbbbbbb.'];
    expect(await see(10, 7)).toEqual([top, top, top, bottom, bottom, bottom, '..........']);
    expect(stage.views[0].scale).toBe(3);
  });

  test('free what only they used', OWN_GPU, async () => {
    const { stage } = rig;
    lookAtScreen(stage);
    const lasting = stage.add(new Sprite(textureOf(['r'])));
    const settle = () => {
      for (let frame = 0; frame < 3; frame++) stage.frame();
      flushPendingDisposals();
      return { ...rig.probe.liveObjects(), ...memoryInUse() };
    };
    const before = settle();
    const layer = stage.add(new SpriteLayer());
    for (let count = 0; count < 30; count++) layer.add(new Sprite(textureOf(['g'])));
    lasting.frame = textureOf(['b']);
    stage.frame();
    layer.removeFromParent();
    expect(settle()).toEqual(before);
  });
});
