import { ParticleEmitter } from '@tickwork/particles';
import { pick, ShaderMaterial, Texture, UnlitMaterial } from '@tickwork/scene';
import { Sprite, SpriteFrame, SpriteLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { lookAtScreen } from '../sprites/support.js';
import { expectColor, onEachBackend, RED } from '../support/stage.js';

function paint(width, height, colorAt) {
  const data = new Uint8Array(width * height * 4);
  for (let at = 0; at < width * height; at++) data.set(colorAt(at % width, Math.floor(at / width)), at * 4);
  return { data, width, height };
}

/** White, on transparent black. */
const paintDisc = (size) =>
  paint(size, size, (x, y) => Array(4).fill(Math.hypot(x - size / 2, y - size / 2) < 0.35 * size ? 255 : 0));
const redsOf = ({ bytes }) => bytes.filter((_, at) => at % 4 === 0);
const shareLit = (picture) => redsOf(picture).filter((red) => red > 127).length / (picture.width * picture.height);

const SURFACE = `fn surface(fragment: Fragment, material: Material) -> Surface {
  var surface = createSurface(fragment);
  surface.color = samplePicture(fragment).rgb;
  surface.alpha = samplePicture(fragment).a;
  return surface;
}`;

onEachBackend('cut-outs', (rig) => {
  /** White on white shows nothing, and on black it shows that something was drawn. */
  async function expectNoRim(name) {
    const { stage } = rig;
    stage.view.clearColor = '#fff';
    expect(Math.min(...redsOf(await stage.shoot())), name).toBeGreaterThanOrEqual(252);
    stage.view.clearColor = '#000';
    const picture = await stage.shoot();
    expect([picture.at()[0], picture.at(0.02, 0.02)[0]], name).toEqual([255, 0]);
  }

  test('are picked where they are drawn', async () => {
    const { stage } = rig;
    const { data, width, height } = paint(4, 4, (x, y) => Array(4).fill((x * x + 3 * y) % 5 < 2 ? 255 : 0));
    const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(data), width, height));
    const colorMap = new Texture(bitmap, { magFilter: 'nearest' });
    const { material } = stage.addPane(new UnlitMaterial({ colorMap, alphaMode: 'mask' }));
    material.setMapTransform('colorMap', { rotation: Math.PI / 2, scale: [1, 2], offset: [0.25, 0.5] });
    const picture = await stage.shoot();
    const points = Array.from({ length: 64 }, (_, at) => [((at % 8) + 0.4) / 8, ((at >> 3) + 0.4) / 8]);
    const drawn = points.map(([x, y]) => picture.at(x, y)[0] > 127);
    expect(new Set(drawn).size).toBe(2);
    expect(points.map(([x, y]) => pick(stage.view, x, y, { width: 1, height: 1 }) !== null)).toEqual(drawn);
  });

  test('have no dark rim, enlarged or reduced', async () => {
    const { stage } = rig;
    const pane = stage.addPane(new UnlitMaterial());
    for (const size of [8, 150]) {
      const picture = stage.scene.keep(new Texture(paintDisc(size)));
      for (const alphaMode of ['blend', 'mask']) {
        pane.material = new UnlitMaterial({ colorMap: picture, alphaMode });
        await expectNoRim(`${alphaMode} ${size}`);
      }
      pane.material = new ShaderMaterial({ surface: SURFACE, textures: { picture }, lit: false, alphaMode: 'blend' });
      await expectNoRim(`shader ${size}`);
      picture.update(paintDisc(size));
      await expectNoRim(`updated ${size}`);
    }
    const { data } = paintDisc(8);
    const transcode = () => ({ format: 'rgba8unorm', levels: [data] });
    const colorMap = new Texture({ width: 8, height: 8, levelCount: 1, bytesPerPixel: 4, transcode });
    pane.material = new UnlitMaterial({ colorMap, alphaMode: 'blend' });
    await expectNoRim('compressed');

    pane.removeFromParent();
    lookAtScreen(stage);
    stage.add(new Sprite(new Texture(paintDisc(100)), { x: 16.3, y: 16.4, width: 30, height: 30 }));
    await expectNoRim('sprite');
  });

  test('a premultiplied bitmap is no darker', async () => {
    const { data } = paint(1, 1, () => [255, 255, 255, 128]);
    const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(data), 1), {
      premultiplyAlpha: 'premultiply',
    });
    rig.stage.addPane(new UnlitMaterial({ colorMap: new Texture(bitmap), alphaMode: 'blend' }));
    expectColor((await rig.stage.shoot()).at(), [188, 188, 188]);
  });

  test('where alpha does nothing, invisible texels keep their colour', async () => {
    const { stage } = rig;
    const material = new UnlitMaterial({ colorMap: new Texture(paint(1, 1, () => [255, 0, 0, 0])), alphaMode: 'mask' });
    stage.addPane(material);
    stage.frame();
    material.alphaCutoff = 0;
    expectColor((await stage.shoot()).at(), RED);
    Object.assign(material, { alphaMode: 'opaque', alphaCutoff: 0.5 });
    expectColor((await stage.shoot()).at(), RED);
  });

  test('a mask keeps its cover with distance', async () => {
    const { stage } = rig;
    const paintFence = (bar, gap, width) => paint(256, 256, (x) => [255, 255, 255, x % 8 < width ? bar : gap]);
    const colorMap = stage.scene.keep(new Texture(paintFence(0, 0, 0)));
    const pane = stage.addPane(new UnlitMaterial({ colorMap, alphaMode: 'mask' }));
    for (const [fence, cover] of [
      [[255, 0, 1], 1 / 8],
      [[255, 0, 5], 5 / 8],
      [[200, 200, 0], 1],
      [[80, 80, 0], 0],
      [[255, 0, 3], 3 / 8],
    ]) {
      colorMap.update(paintFence(...fence));
      expect(Math.abs(shareLit(await stage.shoot()) - cover), `${fence}`).toBeLessThan(0.03);
    }
    pane.removeFromParent();
    lookAtScreen(stage);
    stage.add(new SpriteLayer({ alphaCutoff: 0.5 })).add(new Sprite(colorMap, { x: 16, y: 16, width: 32, height: 32 }));
    expect(Math.abs(shareLit(await stage.shoot()) - 3 / 8)).toBeLessThan(0.03);
  });

  test("frames show none of their neighbours' pixels", async () => {
    const { stage } = rig;
    lookAtScreen(stage);
    const [x, y, width, height] = [13, 21, 19, 17];
    const isInside = (across, down) => across >= x && across < x + width && down >= y && down < y + height;
    const sheet = new Texture(paint(61, 64, (...at) => (isInside(...at) ? [0, 255, 0, 255] : [255, 0, 0, 255])));
    const frame = new SpriteFrame(sheet, { x, y, width, height });
    const scales = [1.3, 0.8, 0.6, 0.45, 0.3, 0.2, 0.12, 0.06];
    for (const [index, scale] of scales.entries()) {
      const place = { x: 4.3 + 8 * (index % 4), y: 8.6 + 16 * (index >> 2) };
      const slices = index % 2 ? { borders: 3, fill: 'repeat', width: 32.3 } : {};
      stage
        .add(new Sprite(frame, { ...place, ...slices }))
        .setScale(scale)
        .setEuler(0, 0, index);
    }
    for (const sampling of [{}, { mipmapFilter: 'nearest', magFilter: 'nearest' }, { mipmapFilter: 'none' }]) {
      sheet.setSampling(sampling);
      const picture = await stage.shoot();
      expect([Math.max(...redsOf(picture)), picture.at(0.13, 0.27)[1]]).toEqual([0, 255]);
    }
  });

  test('nor do the frames of particles', async () => {
    const { stage } = rig;
    const colorMap = new Texture(paint(50, 16, (x) => (x < 16 ? [0, 255, 0, 255] : [255, 0, 0, 255])));
    const flipBook = { columns: 3, framesPerSecond: 0 };
    const emitter = stage.add(
      new ParticleEmitter({ colorMap, flipBook, speed: 0, clock: 'manual', opacityOverLife: [1, 1] }),
    );
    emitter.burst(1).advance(0.01);
    for (const size of [1.9, 0.6, 0.2]) {
      emitter.set({ size });
      const picture = await stage.shoot();
      expect([Math.max(...redsOf(picture)), picture.at()[1]], `${size}`).toEqual([0, 255]);
    }
  });
});

const HALF = [188, 0, 188];

onEachBackend('alpha below 1', (rig) => {
  test('shows through, unless alphaMode was set', async () => {
    const { stage } = rig;
    stage.view.clearColor = '#00f';
    const material = new UnlitMaterial({ color: '#f00' });
    const [left, right] = [-0.5, 0.5].map((x) => stage.addPane(material, 1).setPosition(x, 0, 0));
    const expectColors = async (...colors) => {
      const picture = await stage.shoot();
      for (const [index, color] of colors.entries()) expectColor(picture.at(0.25 + index / 2), color);
    };
    await expectColors(RED, RED);
    left.tint = [1, 1, 1, 0.5];
    await expectColors(HALF, RED);
    left.tint = [1, 1, 1, 1];
    material.opacity = 0.5;
    right.material = material.clone();
    await expectColors(HALF, HALF);
    right.material.opacity = 1;
    expect([material.alphaMode, right.material.alphaMode, right.material.depthWrite]).toEqual([
      'blend',
      'opaque',
      true,
    ]);
    material.alphaMode = 'opaque';
    right.tint = left.tint = [1, 1, 1, 0.5];
    await expectColors(RED, HALF);
    right.material.alphaMode = 'opaque';
    await expectColors(RED, RED);
  });
});
