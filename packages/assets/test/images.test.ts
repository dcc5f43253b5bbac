import { AssetManager } from '@tickwork/assets';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { keep, refusal, watchLeaksAndLog } from './support/checks.js';
import { makeImage, PNG } from './support/fixtures.js';

watchLeaksAndLog();
const fetchBytes = (bytes, options) => new AssetManager(options).fetchTexture(new File([bytes], 'picture'));

test.for([
  ['png', {}, 1],
  ['jpeg', {}, 1],
  ['jpeg', { progressive: true }, 1],
  ['webp', {}, 1],
  ['webp', { lossless: true }, 1],
  ['webp', {}, 0.5],
  ['gif', {}, 1],
  ['avif', { effort: 0 }, 1],
])('with no decoder, a %s %j stays encoded and has the size in its header', async ([format, options, alpha]) => {
  const encoded = await makeImage(300, 18, format, options, alpha);
  const { image } = keep(await fetchBytes(encoded));
  expect(image.source).toEqual({ encoded, mimeType: `image/${format}`, width: 300, height: 18 });
  expect(image.readOnly).toBe(true);
  for (const length of [0, 4, 9])
    expect((await refusal(fetchBytes(encoded.slice(0, length)))).code).toBe('INVALID_IMAGE');
});

test("a JPEG's size is not taken from the thumbnail in its metadata", async () => {
  const [picture, thumbnail] = [await makeImage(64, 32, 'jpeg'), await makeImage(8, 4, 'jpeg')];
  const length = thumbnail.length + 2;
  const bytes = new Uint8Array([0xff, 0xd8, 0xff, 0xe1, length >> 8, length & 255, ...thumbnail, ...picture.slice(2)]);
  expect(keep(await fetchBytes(bytes)).width).toBe(64);
});

test('a BMP that runs from the top has a positive height', async () => {
  const header = Buffer.alloc(54);
  header.write('BM');
  header.writeInt32LE(3, 18);
  header.writeInt32LE(-2, 22);
  expect(keep(await fetchBytes(header))).toMatchObject({ width: 3, height: 2 });
});

async function decodeImage({ encoded }) {
  const { data, info } = await sharp(encoded, { ignoreIcc: true })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

test('decodeImage plugs in a decoder, whose failure names the file', async () => {
  const { source } = keep(await fetchBytes(PNG, { decodeImage })).image;
  expect([...source.data.subarray(0, 4)]).toEqual([200, 100, 50, 255]);
  expect(await refusal(fetchBytes(PNG.slice(0, 50), { decodeImage }))).toMatchObject({
    code: 'INVALID_IMAGE',
    url: 'picture',
  });
});
