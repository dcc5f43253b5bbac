import { deflateSync } from 'node:zlib';
import { AssetManager } from '@tickwork/assets';
import { decodeImage, encodePng } from '@tickwork/headless';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { readPng } from './support/fixtures.js';
import { GREY, GREY_ALPHA, PALETTE, pngFile, RGB, RGBA } from './support/png-file.js';

async function decode(file, options = {}) {
  const texture = await new AssetManager({ decodeImage, ...options }).fetchTexture(new Blob([file]));
  const { data, width, height } = texture.image.source;
  texture.dispose();
  return { data: [...data], width, height };
}

const wide = (...values) => values.flatMap((value) => [value, value]);
const flat = (background) => sharp({ create: { width: 16, height: 8, channels: 3, background } });

describe('decodeImage', () => {
  test.each([
    ['RGB', { type: RGB, rows: [[1, 2, 3, 200, 128, 64]] }, [1, 2, 3, 255, 200, 128, 64, 255]],
    ['RGBA', { type: RGBA, rows: [[9, 99, 199, 0, 255, 128, 7, 3]] }, [9, 99, 199, 0, 255, 128, 7, 3]],
    ['grey', { type: GREY, rows: [[3, 128]] }, [3, 3, 3, 255, 128, 128, 128, 255]],
    ['2-bit grey', { type: GREY, depth: 2, rows: [[0b01110000]] }, [85, 85, 85, 255, 255, 255, 255, 255]],
    ['grey and alpha', { type: GREY_ALPHA, rows: [[50, 0, 128, 10]] }, [50, 50, 50, 0, 128, 128, 128, 10]],
    ['16-bit grey', { type: GREY, depth: 16, rows: [wide(3, 128)] }, [3, 3, 3, 255, 128, 128, 128, 255]],
    [
      '16-bit grey and alpha',
      { type: GREY_ALPHA, depth: 16, rows: [wide(50, 0, 128, 10)] },
      [50, 50, 50, 0, 128, 128, 128, 10],
    ],
    ['16-bit RGB', { type: RGB, depth: 16, rows: [wide(1, 2, 3, 255, 128, 64)] }, [1, 2, 3, 255, 255, 128, 64, 255]],
    [
      '16-bit RGBA',
      { type: RGBA, depth: 16, rows: [wide(9, 99, 199, 0, 255, 128, 7, 3)] },
      [9, 99, 199, 0, 255, 128, 7, 3],
    ],
    [
      'palette',
      { type: PALETTE, depth: 4, rows: [[0x10]], chunks: { PLTE: [10, 20, 30, 40, 50, 60], tRNS: [7] } },
      [40, 50, 60, 255, 10, 20, 30, 7],
    ],
    [
      'colour-keyed',
      { type: RGB, rows: [[1, 2, 3, 4, 5, 6]], chunks: { tRNS: [0, 4, 0, 5, 0, 6] } },
      [1, 2, 3, 255, 4, 5, 6, 0],
    ],
  ])('a %s PNG gives its stored values, with straight alpha', async (_, file, expected) => {
    expect(await decode(pngFile({ width: 2, ...file }))).toEqual({ data: expected, width: 2, height: 1 });
  });

  test.each([8, 16])('a colour profile and a gamma are ignored at %i bits', async (depth) => {
    const { icc } = await sharp(await flat('red').withIccProfile('p3').png().toBuffer()).metadata();
    const rows = [depth === 8 ? [200, 60, 30] : wide(200, 60, 30)];
    const profile = { iCCP: Buffer.concat([Buffer.from('p3\0\0'), deflateSync(icc)]) };
    for (const chunks of [profile, { gAMA: [0, 1, 0x86, 0xa0] }]) {
      expect((await decode(pngFile({ width: 1, type: RGB, depth, rows, chunks }))).data).toEqual([200, 60, 30, 255]);
    }
  });

  test.each([
    ['JPEG', () => flat('#c86432').jpeg({ quality: 100 }), [200, 100, 50, 255]],
    ['progressive JPEG', () => flat('#c86432').jpeg({ quality: 100, progressive: true }), [200, 100, 50, 255]],
    ['grey JPEG', () => flat('#646464').toColourspace('b-w').jpeg({ quality: 100 }), [100, 100, 100, 255]],
    ['lossy WebP', () => flat('#c86432').webp({ quality: 100 }), [200, 100, 50, 255]],
    ['lossless WebP', () => flat('#c86432').ensureAlpha(0.2).webp({ lossless: true }), [200, 100, 50, 51]],
  ])('a %s is decoded', async (_, make, expected) => {
    const { data, width, height } = await decode(await make().toBuffer());
    expect([width, height, data.length]).toEqual([16, 8, 16 * 8 * 4]);
    for (const [channel, value] of expected.entries()) expect(Math.abs(data[channel] - value)).toBeLessThanOrEqual(2);
  });

  test('a photograph is turned as its orientation tag says, as in a browser', async () => {
    const file = await flat('red').withMetadata({ orientation: 6 }).jpeg().toBuffer();
    expect(await decode(file)).toMatchObject({ width: 8, height: 16 });
  });

  test('an image over the limit is refused before it is decoded', async () => {
    const spy = vi.fn(decodeImage);
    const file = pngFile({ width: 60_000, height: 60_000, rows: [[0]] });
    await expect(decode(file, { decodeImage: spy })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    expect(spy).not.toHaveBeenCalled();
  });

  test('no more pixels are decoded than were declared', async () => {
    const image = { encoded: await flat('red').png().toBuffer(), mimeType: 'image/png' };
    await expect(decodeImage({ ...image, width: 4, height: 4 })).rejects.toThrow(/pixel limit/);
    await expect(decodeImage({ ...image, width: 0, height: 0 })).rejects.toThrow(RangeError);
  });

  test('a file that is cut short is an error', async () => {
    const rows = Array.from({ length: 64 }, (_, y) =>
      Array.from({ length: 64 }, (_, x) => (x * x * 31 + y ** 3) % 251),
    );
    const file = pngFile({ width: 64, type: GREY, rows });
    await expect(decode(file.subarray(0, file.length >> 1))).rejects.toMatchObject({ code: 'INVALID_IMAGE' });
  });

  test('a kind of file that sharp lacks is refused by name', async () => {
    const image = { encoded: new Uint8Array(64), mimeType: 'image/bmp', width: 1, height: 1 };
    await expect(decodeImage(image)).rejects.toThrow(/image\/bmp.*Convert/);
  });
});

describe('encodePng', () => {
  test('it keeps every byte, also of a view into a larger buffer', async () => {
    const data = Uint8Array.from([0, 0, 0, 0, 255, 128, 7, 3, 9, 99, 199, 0]).subarray(4);
    const picture = await readPng(await encodePng({ data, width: 1, height: 2 }));
    expect({ ...picture, data: [...picture.data] }).toEqual({ data: [...data], width: 1, height: 2 });
  });

  test('it refuses data that does not fit the size', async () => {
    for (const data of [new Uint8Array(3), new Uint16Array(4)]) {
      await expect(encodePng({ data, width: 1, height: 1 })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    }
    await expect(encodePng({ data: new Uint8Array(0), width: 0, height: 1 })).rejects.toThrow(RangeError);
  });
});
