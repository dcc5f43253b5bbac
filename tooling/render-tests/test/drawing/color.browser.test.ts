import { createPlane, FrameBuffer, Mesh, PbrMaterial, Texture, UnlitMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { toSrgbByte } from '../support/picture.js';
import { BLACK, BLUE, expectColor, GREEN, onEachBackend, RED, WHITE } from '../support/stage.js';

const grey = (byte) => [byte, byte, byte];
const pixels = (width, height, ...texels) => ({ width, height, data: new Uint8Array(texels.flat()) });
const corners = () => pixels(2, 2, [...RED, 255], [...GREEN, 255], [...BLUE, 255], [...WHITE, 0]);
const glowing = (light) => new PbrMaterial({ color: '#000', emissive: light });

onEachBackend('colour', (rig) => {
  test('every unlit sRGB grey comes back as the byte it went in as', async () => {
    const ramp = Array.from({ length: 256 }, (_, byte) => [byte, byte, byte, 255]);
    rig.stage.renderer.resize(256, 1);
    rig.stage.addPane(new UnlitMaterial({ colorMap: new Texture(pixels(256, 1, ...ramp), { magFilter: 'nearest' }) }));
    expect([...(await rig.stage.shoot()).bytes]).toEqual(ramp.flat());
  });

  test('an unlit colour and a clear colour are exact, whatever the tone mapping', async () => {
    Object.assign(rig.stage.view, { toneMapping: 'aces', exposure: 4, clearColor: '#336699' });
    rig.stage.addPane(new UnlitMaterial({ color: '#808080' }), 1);
    const picture = await rig.stage.shoot();
    expectColor(picture.at(), grey(128));
    expectColor(picture.at(0, 0), [0x33, 0x66, 0x99]);
  });

  test('the canvas shows what readPixels gives', async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial({ color: '#c84', colorMap: new Texture(corners()) }));
    const picture = await stage.shoot();
    const copy = new OffscreenCanvas(32, 32).getContext('2d', { willReadFrequently: true });
    stage.frame();
    copy.drawImage(stage.canvas, 0, 0);
    expect([...copy.getImageData(0, 0, 32, 32).data]).toEqual([...picture.bytes]);
    expect(picture.at(0.25, 0.25)).not.toEqual(picture.at(0.25, 0.75));
  });

  test.each([
    ['normal', 0.5 * 0.8 + 0.5 * 0.2],
    ['additive', 0.5 * 0.8 + 0.2],
    ['multiply', 0.2 * (0.5 * 0.8 + 0.5)],
    ['screen', 1 - (1 - 0.5 * 0.8) * (1 - 0.2)],
    ['exclusion', 0.5 * (0.8 + 0.2 - 2 * 0.8 * 0.2) + 0.5 * 0.2],
  ])('a 50%% %s blend is computed in linear light', async (blendMode, light) => {
    rig.stage.view.clearColor = [0.2, 0.2, 0.2];
    rig.stage.addPane(new UnlitMaterial({ color: [0.8, 0.8, 0.8], opacity: 0.5, blendMode }));
    expectColor((await rig.stage.shoot()).at(), grey(toSrgbByte(light)));
  });

  test.each([
    ['darken', [0.2, 0.5, 0.5]],
    ['lighten', [0.5, 0.8, 0.5]],
  ])('%s takes each channel from one of the two, and nothing where it is clear', async (blendMode, lights) => {
    rig.stage.view.clearColor = [0.5, 0.5, 0.5];
    const { material } = rig.stage.addPane(new UnlitMaterial({ color: [0.2, 0.8, 0.5], blendMode }));
    expectColor((await rig.stage.shoot()).at(), lights.map(toSrgbByte));
    material.opacity = 0.001;
    expectColor((await rig.stage.shoot()).at(), grey(toSrgbByte(0.5)));
  });

  test('alpha does nothing in an opaque material, and cuts holes in a masked one', async () => {
    const colorMap = new Texture(corners(), { magFilter: 'nearest' });
    const { material } = rig.stage.addPane(new UnlitMaterial({ colorMap }));
    expectColor((await rig.stage.shoot()).at(0.75, 0.75), WHITE);
    material.alphaMode = 'mask';
    const picture = await rig.stage.shoot();
    expectColor(picture.at(0.75, 0.75), BLACK);
    expectColor(picture.at(0.25, 0.25), RED);
    material.alphaCutoff = 0;
    expectColor((await rig.stage.shoot()).at(0.75, 0.75), WHITE);
  });

  test('an image lies upright, and follows its map transform', async () => {
    const colorMap = new Texture(corners(), { magFilter: 'nearest' });
    const { material } = rig.stage.addPane(new UnlitMaterial({ colorMap }));
    const quarters = async () => {
      const picture = await rig.stage.shoot();
      return [picture.at(0.25, 0.25), picture.at(0.75, 0.25), picture.at(0.25, 0.75), picture.at(0.75, 0.75)];
    };
    expect(await quarters()).toEqual([RED, GREEN, BLUE, WHITE]);
    material.setMapTransform('colorMap', { offset: [0.5, 0] });
    expect(await quarters()).toEqual([GREEN, RED, WHITE, BLUE]);
    // Turning the coordinates counter-clockwise turns the image clockwise.
    material.setMapTransform('colorMap', { offset: [0, 0], rotation: Math.PI / 2 });
    expect(await quarters()).toEqual([BLUE, RED, WHITE, GREEN]);
    material.setMapTransform('colorMap', { offset: [1, 0], rotation: 0 });
    colorMap.setSampling({ wrapU: 'clamp-to-edge' });
    expect(await quarters()).toEqual([GREEN, GREEN, WHITE, WHITE]);
  });

  test('a map reads the UV set it is told to', async () => {
    const primitive = createPlane({ width: 2 }).set({ uv1: Array(4).fill([0.25, 0.75]).flat() });
    const material = new UnlitMaterial({ colorMap: new Texture(corners(), { magFilter: 'nearest' }) });
    rig.stage.add(new Mesh(primitive, material.setMapTransform('colorMap', { uvSet: 1 })));
    expectColor((await rig.stage.shoot()).at(0.25, 0.25), BLUE);
  });

  test('mipmaps average in linear light', async () => {
    const checks = Array.from({ length: 256 * 256 }, (_, at) =>
      (at + (at >> 8)) % 2 ? [...WHITE, 255] : [0, 0, 0, 255],
    );
    const data = new Uint8Array(checks.flat());
    rig.stage.addPane(new UnlitMaterial({ colorMap: new Texture({ width: 256, height: 256, data }) }));
    expectColor((await rig.stage.shoot()).at(), grey(toSrgbByte(0.5)));
  });

  test('a texture that is marked linear is not decoded, even in a colour map', async () => {
    const colorMap = new Texture(pixels(1, 1, [128, 128, 128, 255]), { colorSpace: 'linear' });
    rig.stage.addPane(new UnlitMaterial({ colorMap }));
    expectColor((await rig.stage.shoot()).at(), grey(toSrgbByte(128 / 255)));
  });

  test.each([
    ['RGB floats', [0.5, 0.25, 1], Float32Array],
    ['RGBA floats', [0.5, 0.25, 1, 1], Float32Array],
    ['bytes', [128, 64, 255, 255], Uint8Array],
    ['shorts', [32768, 16384, 65535, 65535], Uint16Array],
  ])('vertex colours given as %s multiply the base colour', async (_, color, Type) => {
    const primitive = createPlane({ width: 2 }).set({ color: new Type(Array(4).fill(color).flat()) });
    rig.stage.add(new Mesh(primitive, new UnlitMaterial({ color: [1, 1, 0.5] })));
    expectColor((await rig.stage.shoot()).at(), [0.5, 0.25, 0.5].map(toSrgbByte));
  });

  test('neutral tone mapping takes off the Fresnel share, and rolls bright light towards white', async () => {
    const { stage } = rig;
    stage.view.toneMapping = undefined;
    const { material } = stage.addPane(glowing([0.5, 0.3, 0.1]));
    expectColor((await stage.shoot()).at(), [0.46, 0.26, 0.06].map(toSrgbByte));
    material.emissive = [1, 0, 0];
    stage.view.exposure = 4;
    const peak = 1 - 0.24 ** 2 / (4 + 0.24 - 0.76);
    const whitening = 1 - 1 / (0.15 * (4 - peak) + 1);
    expectColor((await stage.shoot()).at(), [peak, peak * whitening, peak * whitening].map(toSrgbByte));
  });

  test.each(['aces', 'agx'])('%s keeps greys grey and in order, without clipping at 1', async (toneMapping) => {
    rig.stage.view.toneMapping = toneMapping;
    const { material } = rig.stage.addPane(glowing([0, 0, 0]));
    let previous = -1;
    for (const light of [0, 0.05, 0.18, 1, 2, 4]) {
      material.emissive = [light, light, light];
      const color = (await rig.stage.shoot()).at();
      expectColor(color, grey(color[0]));
      expect(color[0]).toBeGreaterThan(previous);
      previous = color[0];
    }
    expect(previous).toBeGreaterThan(235);
  });

  test('an HDR frame buffer keeps light above 1', async () => {
    const { stage } = rig;
    const target = stage.scene.keep(new FrameBuffer({ width: 4, height: 4, hdr: true }));
    stage.addPane(glowing([8, 4, 2])).layers = 2;
    stage.addPane(new UnlitMaterial({ color: [0.1, 0.1, 0.1], colorMap: target.texture }));
    stage.view.layers = 1;
    stage.views.unshift({ ...stage.view, target, layers: 2 });
    expectColor((await stage.shoot()).at(), [0.8, 0.4, 0.2].map(toSrgbByte));
  });
});

onEachBackend(
  'antialiasing',
  (rig) => {
    test('an edge through the middle of pixels is half as bright, in linear light', async () => {
      rig.stage.addPane(new UnlitMaterial()).x = -1 + 1 / 32;
      const picture = await rig.stage.shoot();
      expectColor(picture.at(15.5 / 32), WHITE);
      expectColor(picture.at(16.5 / 32), grey(toSrgbByte(0.5)));
      expectColor(picture.at(17.5 / 32), BLACK);
    });
  },
  { antialias: true },
);
