import { Bloom, Fxaa, TemporalAntialiasing, UnlitMaterial } from '@tickwork/scene';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { page } from 'vitest/browser';
import { Picture } from '../support/picture.js';
import { BLUE, expectColor, GREEN, onEachBackend, RENDERERS } from '../support/stage.js';

const rgbaAt = ({ bytes, width }, x, y) => [...bytes.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

/** What the browser shows of an element. */
async function photograph(element) {
  const base64 = await page.screenshot({ element, save: false });
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  return new Picture(context.getImageData(0, 0, image.width, image.height).data, image.width, image.height);
}

onEachBackend('a transparent canvas', (rig) => {
  beforeEach(async () => {
    const { stage } = rig;
    stage.renderer.dispose();
    stage.canvas = document.createElement('canvas');
    stage.renderer = new RENDERERS[rig.backend]({ transparent: true, antialias: false });
    await stage.renderer.initialize({ canvas: stage.canvas });
    stage.renderer.resize(32, 32);
    stage.addPane(new UnlitMaterial({ color: '#0f0' }), 1).setPosition(-0.5, 0.5, 0);
    stage.addPane(new UnlitMaterial({ color: '#cc8844', opacity: 0.5 }), 1).setPosition(0.5, -0.5, 0);
  });
  afterEach(() => rig.stage.canvas.remove());

  test.each([
    ['no effects', () => []],
    ['effects', () => [new TemporalAntialiasing(), new Bloom(), new Fxaa()]],
  ])('with %s reads back straight alpha, and lets the page show through', async (_, createEffects) => {
    const { stage } = rig;
    stage.view.effects = createEffects();
    const picture = await stage.shoot();
    expectColor(rgbaAt(picture, 8, 8), [...GREEN, 255]);
    expectColor(rgbaAt(picture, 24, 24), [0xcc, 0x88, 0x44, 128]);
    expect(rgbaAt(picture, 24, 8)).toEqual([0, 0, 0, 0]);

    stage.canvas.style.cssText = 'width: 128px; height: 128px; background: #00f';
    document.body.append(stage.canvas);
    stage.frame();
    const shown = await photograph(stage.canvas);
    expectColor(shown.at(0.25, 0.25), GREEN);
    expectColor(shown.at(0.75, 0.25), BLUE);
    expectColor(shown.at(0.75, 0.75), [0xcc / 2, 0x88 / 2, (0x44 + 255) / 2], 2);

    stage.view.clearColor = '#ff000040';
    expectColor(rgbaAt(await stage.shoot(), 24, 8), [255, 0, 0, 64]);
  });

  test('a glow over nothing has the alpha to show, and fades out with it', async () => {
    const { stage } = rig;
    Object.assign(stage.view, { toneMapping: 'neutral', effects: [new Bloom({ radius: 0.4 })] });
    stage.addPane(new UnlitMaterial({ color: [10, 10, 10] }), 0.25).setPosition(0.5, 0.5, 0);
    const picture = await stage.shoot();
    const [near, far] = [rgbaAt(picture, 27, 8), rgbaAt(picture, 31, 8)];
    expect(near[3]).toBeGreaterThan(far[3] + 20);
    expect(near[3]).toBeLessThan(255);
    expect(Math.min(...near.slice(0, 3))).toBeGreaterThan(250);
  });
});
