import { describe, expect, it } from 'vitest';
import {
  BLACK,
  BLUE,
  describeBothBackends,
  expectWithinOne,
  fullscreenShader,
  GREEN,
  RED,
  toPicture,
  toPixels,
  WHITE,
} from './rig.js';

const grey = (value) => [value, value, value, 255];
const SAMPLE = 'textureSample(image, imageSampler, uv)';

describeBothBackends('textures', (rig) => {
  it('start as zeros, and read back the rows that were written, at any width', async () => {
    const texture = rig.texture(67, 3);
    expect(await rig.device.readTexture(texture)).toEqual(new Uint8Array(67 * 3 * 4));
    const bytes = Uint8Array.from({ length: 67 * 3 * 4 + 5 }, (_, index) => index % 251).subarray(5);
    rig.device.writeTexture(texture, bytes);
    expect(await rig.device.readTexture(texture)).toEqual(bytes);
  });

  it('are read as they were at the call, however many reads are under way', async () => {
    const texture = rig.texture(1, 1);
    const reads = [RED, GREEN, BLUE].map((color) => {
      rig.device.writeTexture(texture, new Uint8ClampedArray(color));
      return rig.read(texture);
    });
    expect(await Promise.all(reads)).toEqual([[RED], [GREEN], [BLUE]]);
  });

  it('have their first row at the top', async () => {
    const texture = rig.texture(2, 2, { data: [RED, GREEN, BLUE, WHITE] });
    expect(toPicture(await rig.sample(texture, 2, 2, SAMPLE), 2)).toEqual(['RG', 'BW']);
  });

  it('decode sRGB colour and not alpha', async () => {
    const texture = rig.texture(1, 1, { format: 'rgba8unorm-srgb', data: [124, 170, 231, 128] });
    expectWithinOne(await rig.sample(texture, 1, 1, SAMPLE), [51, 102, 204, 128]);
  });

  it('take half floats as their bits', async () => {
    const texture = rig.texture(1, 1, {
      format: 'rgba16float',
      data: new Uint16Array([0x3800, 0x3c00, 0x4400, 0xc000]),
    });
    expect(await rig.sample(texture, 1, 1, `(${SAMPLE} * 10.0 + 100.0) / 255.0`)).toEqual([[105, 110, 140, 80]]);
  });

  describe('from images', () => {
    /** Every alpha, with colours that premultiplying would spoil. */
    const BYTES = Uint8ClampedArray.from({ length: 1024 }, (_, index) =>
      index % 4 === 3 ? index >> 2 : (index * 37) % 256,
    );
    const createImageData = () => new ImageData(BYTES, 16, 16);
    const createStraightBitmap = (source) =>
      createImageBitmap(source, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });

    function paintCanvas(canvas, settings) {
      canvas.getContext('2d', settings).putImageData(createImageData(), 0, 0);
      return canvas;
    }

    it.each([
      ['ImageData', createImageData],
      ['an ImageBitmap', () => createStraightBitmap(createImageData())],
      ['a copy of one', () => createStraightBitmap(createImageData()).then(createStraightBitmap)],
    ])('keep every byte of %s', async (_kind, create) => {
      const image = await create();
      expect(await rig.read(rig.texture(16, 16, { data: image }))).toEqual(toPixels(BYTES));

      const [fromImage, fromBytes] = [image, BYTES].map((data) =>
        rig.texture(16, 16, { format: 'rgba8unorm-srgb', data }),
      );
      expect(await rig.readLevel(fromImage, 0, 16, 16)).toEqual(await rig.readLevel(fromBytes, 0, 16, 16));
    });

    it.each([
      ['a canvas', () => paintCanvas(Object.assign(document.createElement('canvas'), { width: 16, height: 16 }))],
      ['an OffscreenCanvas', () => paintCanvas(new OffscreenCanvas(16, 16))],
      ['a software canvas', () => paintCanvas(new OffscreenCanvas(16, 16), { willReadFrequently: true })],
      [
        'a premultiplied ImageBitmap made straight',
        () => createImageBitmap(createImageData()).then(createStraightBitmap),
      ],
    ])('have the straight colours of %s', async (_kind, create) => {
      // A canvas stores premultiplied bytes, and the browser rounds the division differently on each of its paths.
      const stored = paintCanvas(new OffscreenCanvas(16, 16)).getContext('2d').getImageData(0, 0, 16, 16).data;
      expectWithinOne(await rig.read(rig.texture(16, 16, { data: await create() })), toPixels(stored));
    });
  });

  describe('samplers', () => {
    it.each([
      ['repeat', 'RGRGRG'],
      ['mirror-repeat', 'GRRGGR'],
      ['clamp-to-edge', 'RRRGGG'],
    ])('%s on one axis alone', async (mode, row) => {
      const beyond = 'textureSample(image, imageSampler, uv * 3.0 - 1.0)';
      const across = rig.texture(2, 1, { data: [RED, GREEN] });
      const down = rig.texture(1, 2, { data: [RED, GREEN] });
      expect(toPicture(await rig.sample(across, 6, 1, beyond, rig.sampler({ addressModeU: mode })), 6)).toEqual([row]);
      expect(toPicture(await rig.sample(down, 1, 6, beyond, rig.sampler({ addressModeV: mode })), 6)).toEqual([row]);
    });

    it.each([
      ['nearest', [0, 0, 200, 200]],
      ['linear', [0, 50, 150, 200]],
    ])('magnify by %s', async (magFilter, greys) => {
      const texture = rig.texture(2, 1, { data: [grey(0), grey(200)] });
      expectWithinOne(await rig.sample(texture, 4, 1, SAMPLE, rig.sampler({ magFilter })), greys.map(grey));
    });

    // The levels are (0, 40, 200, 240), (20, 220) and (120). The point is a quarter of a texel past the second's centre.
    it.each([
      ['nearest', 'none', 40],
      ['linear', 'none', 80],
      ['nearest', 'nearest', 20],
      ['linear', 'nearest', 95],
      ['nearest', 'linear', 45],
      ['linear', 'linear', 101],
    ])('minify by %s with %s between levels', async (minFilter, mipmapFilter, expected) => {
      const texture = rig.texture(4, 1, { mipLevels: 3, data: [0, 40, 200, 240].map(grey) });
      rig.device.generateMipmaps(texture);
      const sampler = rig.sampler({
        minFilter,
        mipmapFilter,
        magFilter: minFilter === 'linear' ? 'nearest' : 'linear',
      });
      const expression = 'textureSampleLevel(image, imageSampler, vec2f(0.4375, 0.5), 1.25)';
      expectWithinOne(await rig.sample(texture, 1, 1, expression, sampler), grey(expected));
    });

    it('keep stripes sharp at a slant with anisotropy', async () => {
      const stripes = Array.from({ length: 64 }, (_, texel) => (texel % 2 ? WHITE : BLACK));
      const texture = rig.texture(8, 8, { mipLevels: 4, data: stripes });
      rig.device.generateMipmaps(texture);
      const linear = { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear' };
      const readRow = async (maxAnisotropy) =>
        (await rig.sample(texture, 8, 2, SAMPLE, rig.sampler({ ...linear, maxAnisotropy }))).slice(0, 8);
      expectWithinOne(await readRow(1), Array(8).fill(grey(128)));
      expectWithinOne(await readRow(16), stripes.slice(0, 8));
    });
  });

  describe('mipmaps', () => {
    /** Halves by brute force: enlarges to a common multiple of both sizes, then averages. */
    function halve(pixels, width, height) {
      const [newWidth, newHeight] = [width >> 1 || 1, height >> 1 || 1];
      const sums = Array.from({ length: newWidth * newHeight }, () => [0, 0, 0, 0]);
      for (let y = 0; y < height * newHeight; y++) {
        for (let x = 0; x < width * newWidth; x++) {
          const source = pixels[Math.floor(y / newHeight) * width + Math.floor(x / newWidth)];
          const sum = sums[Math.floor(y / height) * newWidth + Math.floor(x / width)];
          for (let channel = 0; channel < 4; channel++) sum[channel] += source[channel] / (width * height);
        }
      }
      return sums;
    }

    it.each([
      [8, 8],
      [13, 7],
      [6, 1],
      [1, 5],
    ])('of %i by %i weigh every texel by the area it covers', async (baseWidth, baseHeight) => {
      const mipLevels = Math.floor(Math.log2(Math.max(baseWidth, baseHeight))) + 1;
      const data = Uint8Array.from({ length: baseWidth * baseHeight * 4 }, (_, index) => (index * index * 31) % 251);
      const texture = rig.texture(baseWidth, baseHeight, { mipLevels, data });
      rig.device.generateMipmaps(texture);
      let [pixels, width, height] = [toPixels(data), baseWidth, baseHeight];
      expect(await rig.read(texture)).toEqual(pixels);
      for (let level = 1; level < mipLevels; level++) {
        const expected = halve(pixels, width, height);
        [width, height] = [width >> 1 || 1, height >> 1 || 1];
        pixels = await rig.readLevel(texture, level, width, height);
        expectWithinOne(pixels, expected);
      }
    });

    it('of sRGB are averaged in linear light', async () => {
      const texture = rig.texture(3, 1, { format: 'rgba8unorm-srgb', mipLevels: 2, data: [WHITE, [0, 0, 0, 0], RED] });
      rig.device.generateMipmaps(texture);
      expectWithinOne(await rig.readLevel(texture, 1, 1, 1), [170, 85, 85, 170]);
    });

    it('of sRGB are averaged in linear light where the sides are powers of two', async () => {
      const data = [WHITE, [0, 0, 0, 0], RED, [0, 0, 0, 0]];
      const texture = rig.texture(2, 2, { format: 'rgba8unorm-srgb', mipLevels: 2, data });
      rig.device.generateMipmaps(texture);
      expectWithinOne(await rig.readLevel(texture, 1, 1, 1), [128, 64, 64, 128]);
    });

    it('of half floats keep values above 1', async () => {
      const data = new Uint16Array([0x4400, 0, 0, 0x3c00, 0x4000, 0x4400, 0, 0x3c00]);
      const texture = rig.texture(2, 1, { format: 'rgba16float', mipLevels: 2, data });
      rig.device.generateMipmaps(texture);
      const expression = 'textureSampleLevel(image, imageSampler, uv, 1.0) / 255.0';
      expect(await rig.sample(texture, 1, 1, expression)).toEqual([[3, 2, 0, 1]]);
    });

    it('can be made between passes, from what was just drawn and whatever state that left', async () => {
      const drawn = rig.texture(2, 2, { mipLevels: 2 });
      const result = rig.texture(1, 1);
      const [drawnTarget, resultTarget] = [rig.target(drawn), rig.target(result)];
      const stripe = rig.pipeline({
        code: fullscreenShader('return vec4f(step(0.5, uv.x) * 0.8, 0.0, 0.0, 0.0);'),
        cullMode: 'front',
        blend: { color: ['one', 'one'], alpha: ['zero', 'one'] },
      });
      const layout = ['texture', 'sampler'];
      const smallest = rig.pipeline({
        code: fullscreenShader(
          'return textureSampleLevel(image, imageSampler, uv, 1.0);',
          '@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var imageSampler: sampler;',
        ),
        bindGroupLayouts: [layout],
      });
      const groups = [rig.group(layout, drawn, rig.sampler())];
      for (const green of [0.2, 0.6]) {
        rig.device.beginFrame(false);
        rig.pass(drawnTarget, () => rig.draw(stripe), { clearColor: [0, green, 0, 1] });
        rig.device.generateMipmaps(drawn);
        rig.pass(resultTarget, () => rig.draw(smallest, { groups }));
        rig.device.endFrame();
        expect(await rig.read(result)).toEqual([[102, green * 255, 0, 255]]);
      }
    });
  });
});
