import { DirectionalLight, PbrMaterial, Texture, UnlitMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { onEachBackend } from '../support/stage.js';

const zeros = (count) => Array(count).fill(0);
const BC1_GREEN = [0xe0, 0x07, ...zeros(6)];
const BC4 = (value) => [value, value, ...zeros(6)];
const EAC = (value) => [value, 0, ...zeros(6)];
const ETC2_GREEN = [0, 0xf8, 0, 2, 0, 0, 0, 0];
/** A block of one colour. */
const ASTC_GREEN = [0xfc, 0xfd, ...Array(6).fill(0xff), 0, 0, 0xff, 0xff, 0, 0, 0xff, 0xff];

function imageOf(format, block, [width, height] = [4, 4], counts = [1]) {
  const levels = counts.map((count) => new Uint8Array(Array(count).fill(block).flat()));
  return { width, height, levelCount: levels.length, bytesPerPixel: 1, transcode: () => ({ format, levels }) };
}

onEachBackend("an image in a GPU's own format", (rig) => {
  test('shows its colour', async () => {
    const material = new UnlitMaterial();
    rig.stage.addPane(material);
    for (const [channels, format, ...rest] of [
      ['010', 'bc2-rgba-unorm', [...Array(8).fill(0xff), ...BC1_GREEN]],
      ['100', 'bc4-r-unorm', BC4(255)],
      ['010', 'bc5-rg-unorm', [...BC4(0), ...BC4(255)]],
      ['010', 'bc5-rg-snorm', [...BC4(0), ...BC4(127)]],
      ['100', 'eac-r11unorm', EAC(255)],
      ['010', 'eac-rg11snorm', [...EAC(0), ...EAC(127)]],
      ['010', 'etc2-rgb8a1unorm', ETC2_GREEN],
      ['010', 'astc-8x6-unorm', ASTC_GREEN, [16, 18], [6, 2, 1]],
      ['010', 'astc-12x12-unorm', ASTC_GREEN, [12, 12]],
    ]) {
      material.colorMap = new Texture(imageOf(format, ...rest));
      const shown = (await rig.stage.shoot()).at().slice(0, 3);
      expect([format, shown.map((value) => Math.round(value / 255)).join('')]).toEqual([format, channels]);
    }
  });

  test('of two channels is a normal map as one of three is', async () => {
    const normalMap = new Texture({ width: 1, height: 1, data: Uint8Array.of(204, 128, 229, 255) });
    const material = new PbrMaterial({ normalMap });
    rig.stage.addPane(material);
    rig.stage.scene.add(new DirectionalLight());
    const whole = (await rig.stage.shoot()).at();
    material.normalMap = new Texture(imageOf('bc5-rg-unorm', [...BC4(204), ...BC4(128)]));
    expect(whole[0]).toBeGreaterThan(50);
    expect((await rig.stage.shoot()).at()).toEqual(whole.map((value) => expect.closeTo(value, -0.7)));
  });
});
