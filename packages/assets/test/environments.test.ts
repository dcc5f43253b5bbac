import { AssetManager } from '@tickwork/assets';
import { Environment } from '@tickwork/scene';
import { DataUtils } from 'three';
import { expect, test } from 'vitest';
import { expectClose, keep, refusal, watchLeaksAndLog } from './support/checks.js';
import { PNG } from './support/fixtures.js';

watchLeaksAndLog();

const hdr = (size, bytes, header = 'FORMAT=32-bit_rle_rgbe') =>
  new File([`#?RADIANCE\n${header}\n\n${size}\n`, new Uint8Array(bytes.flat())], 'sky.hdr');
const load = (file, options, limits) => new AssetManager({ limits }).fetchEnvironment(file, options).then(keep);
const valuesOf = async (file) => [...(await load(file)).texture.image.source.data].map(DataUtils.fromHalfFloat);
/** With this exponent a pixel's value is its mantissa, and a half. */
const red = (mantissa) => [mantissa, 0, 0, 136];
const redsOf = async (file) => (await valuesOf(file)).filter((_, at) => at % 4 === 0).map(Math.floor);

test('an .hdr file becomes an environment of half floats, with the options given', async () => {
  const environment = await load(hdr('-Y 1 +X 2', [red(1), red(2)]), { intensity: 2, sky: true });
  expect(environment).toBeInstanceOf(Environment);
  expect(environment).toMatchObject({
    name: 'sky.hdr',
    intensity: 2,
    sky: true,
    texture: { width: 2, image: { hdr: true } },
  });
});

test('an ordinary image does too, and a bad option leaks nothing', async () => {
  expect((await load(new Blob([PNG]))).texture.width).toBe(4);
  await expect(load(new Blob([PNG]), { intensity: -1 })).rejects.toThrow(RangeError);
});

test('values round to the nearest half float, and stop at the largest', async () => {
  const pixels = [
    [128, 64, 0, 129],
    [255, 255, 255, 255],
    [9, 9, 9, 0],
    [255, 127, 0, 112],
  ];
  expect(await valuesOf(hdr('-Y 1 +X 4', pixels))).toEqual(
    [
      [128.5 / 128, 64.5 / 128, 0, 1],
      [65_504, 65_504, 65_504, 1],
      [0, 0, 0, 1],
      [2 ** -16, 2 ** -17, 0, 1],
    ].flat(),
  );
});

test('exposures and colour corrections multiply up, and are taken out', async () => {
  const file = hdr('-Y 1 +X 1', [[31, 31, 31, 136]], 'EXPOSURE=2\n# note\nEXPOSURE= 4.0e0\r\nCOLORCORR=1 2 0.5');
  expect(await valuesOf(file)).toEqual([31.5 / 8, 31.5 / 16, 31.5 / 4, 1]);
});

test("XYZ pixels become RGB, with daylight's white as white", async () => {
  expectClose(
    await valuesOf(hdr('-Y 1 +X 1', [[190, 200, 218, 136]], 'FORMAT=32-bit_rle_xyze')),
    [200.5, 200.5, 200.5, 1],
    0.6,
  );
});

test.for([
  ['-Y 2 +X 3', [1, 2, 3, 4, 5, 6]],
  ['-Y 2 -X 3', [3, 2, 1, 6, 5, 4]],
  ['+Y 2 +X 3', [4, 5, 6, 1, 2, 3]],
  ['+Y 2 -X 3', [6, 5, 4, 3, 2, 1]],
  ['+X 3 -Y 2', [1, 4, 2, 5, 3, 6]],
  ['+X 3 +Y 2', [4, 1, 5, 2, 6, 3]],
  ['-X 3 -Y 2', [3, 6, 2, 5, 1, 4]],
  ['-X 3 +Y 2', [6, 3, 5, 2, 4, 1]],
])('a file stored as %s comes out upright', async ([size, order]) => {
  expect(await redsOf(hdr(size, order.map(red)))).toEqual([1, 2, 3, 4, 5, 6]);
});

test('new run-length, flat and old run-length scanlines may follow one another', async () => {
  const marked = [2, 2, 0, 8, 3, 7, 8, 9, 133, 4, 136, 0, 136, 0, 136, 136];
  const flat = [1, 2, 3, 4, 5, 6, 7, 8];
  const old = [[1, 1, 1, 2], red(3), [1, 1, 1, 5]];
  expect(await redsOf(hdr('-Y 3 +X 8', [marked, ...flat.map(red), ...old]))).toEqual(
    [[7, 8, 9, 4, 4, 4, 4, 4], flat, [8, 8, 3, 3, 3, 3, 3, 3]].flat(),
  );
});

test('old runs in a row are the bytes of one count', async () => {
  const file = hdr('-Y 1 +X 260', [red(5), [1, 1, 1, 2], [1, 1, 1, 1], red(6)]);
  expect(await redsOf(file)).toEqual([...Array(259).fill(5), 6]);
});

test.for([
  ['header line 2', hdr('-Y 1 +X 1', [red(1)], 'FORMAT=16-bit')],
  ['header line 2', hdr('-Y 1 +X 1', [red(1)], 'EXPOSURE=bright')],
  ['line 4 is "-Y 1 +Y 1"', hdr('-Y 1 +Y 1', [red(1)])],
  ['line 4 is "-Y 0 +X 1"', hdr('-Y 0 +X 1', [])],
  ['no blank line', new File(['#?RADIANCE\nFORMAT'], 'sky.hdr')],
  ['4 bytes cannot hold 9000 scanlines', hdr('-Y 9000 +X 9000', [red(1)])],
  ['scanline 2, at byte 57, the file ends', hdr('-Y 2 +X 2', [red(1), red(1), red(1)])],
  ['states 9 pixels', hdr('-Y 1 +X 8', [2, 2, 0, 9])],
  ['a run of 9 pixels', hdr('-Y 1 +X 8', [2, 2, 0, 8, 137, 0])],
  ['a run of 0 pixels', hdr('-Y 1 +X 8', [2, 2, 0, 8, 0, 0])],
  ['a run of 2 pixels', hdr('-Y 1 +X 2', [red(1), [1, 1, 1, 2]])],
  ['no pixel to repeat', hdr('-Y 1 +X 2', [1, 1, 1, 2])],
])('a bad file is refused: %s', async ([problem, file]) => {
  const { code, url, message } = await refusal(load(file));
  expect([code, url, message]).toEqual(['INVALID_IMAGE', 'sky.hdr', expect.stringContaining(problem)]);
});

test.for([
  ['imageSize', '-Y 1 +X 99999999999'],
  ['decodedBytes', '-Y 16384 +X 16384'],
])('limits.%s is checked before any memory is taken', async ([limit, size]) => {
  expect(await refusal(load(hdr(size, [])))).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining(limit),
  });
});
