import { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { anyOf, fuzz, mutatedBytes, mutatedJson } from '@tickwork/testing/fuzz';
import { expect, test } from 'vitest';
import { memory, NO_MEMORY, watchLeaksAndLog } from './support/checks.js';
import { makeImage, toGlb, toJson } from './support/fixtures.js';
import { richDocument } from './support/rich-model.js';

const logged = watchLeaksAndLog();
const assets = new AssetManager({ limits: { decodedBytes: 10_000_000 } });

const rules = {
  place: /^fuzz( at \/.*)?: /,
  afterEach() {
    flushPendingDisposals();
    expect(memory()).toEqual(NO_MEMORY);
    logged.length = 0;
  },
};

async function loadModel(data) {
  const model = await assets.parseModel(data, { name: 'fuzz' });
  try {
    for (const scene of model.scenes.keys()) model.instantiate(scene).dispose();
    for (const clip of model.clips) clip.load();
  } finally {
    model.dispose();
  }
}

const loadImage = async (bytes) => (await assets.fetchTexture(new File([bytes], 'fuzz'))).dispose();

test('a .gltf with mutated values loads, or is refused with its place', async () => {
  const lists = [2, 3, 4, 16].flatMap((length) => [0, 1e-200, -3e38].map((value) => Array(length).fill(value)));
  const inputs = mutatedJson(await toJson(richDocument()), {
    pointers: ['/nodes/0/matrix', '/nodes/0/weights', '/nodes/2/children', '/nodes/3/skin', '/images/0/bufferView'],
    values: [5120, 5123, 5125, 5126, 'VEC4', 'MAT3', 'SCALAR', 'data:,', ...lists],
  });
  await fuzz(inputs.map(JSON.stringify), { ...rules, load: loadModel });
});

test('a .glb with mutated bytes loads, or is refused with its place', async () => {
  await fuzz(mutatedBytes(await toGlb(richDocument())), { ...rules, load: loadModel });
});

test('an .hdr with mutated bytes loads, or is refused', async () => {
  const marked = [2, 2, 0, 8, 136, 9, 3, 1, 2, 3, 133, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8, 136, 130];
  const flat = Array.from({ length: 32 }, (_, at) => 100 + at);
  const repeated = [9, 9, 9, 128, 1, 1, 1, 7];
  const hdr = (header) =>
    Buffer.concat([Buffer.from(`#?RADIANCE\n${header}\n`), Buffer.from([...marked, ...flat, ...repeated])]);
  const files = [
    hdr('FORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n-Y 3 +X 8'),
    hdr('FORMAT=32-bit_rle_xyze\nCOLORCORR=1 2 3\n\n-X 3 +Y 8'),
  ];
  await fuzz(anyOf(...files.map(mutatedBytes)), { ...rules, load: loadImage });
});

test("an image's mutated header is measured, or refused", async () => {
  const files = await Promise.all(['png', 'jpeg', 'webp', 'gif', 'avif'].map((format) => makeImage(4, 4, format)));
  await fuzz(anyOf(...files.map(mutatedBytes)), { ...rules, load: loadImage });
});
