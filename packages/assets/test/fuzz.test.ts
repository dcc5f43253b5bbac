import { AssetError, AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { memory, NO_MEMORY, watchLeaksAndLog } from './support/checks.js';
import { toGlb, toJson } from './support/fixtures.js';
import { pointersIn, richDocument, withValue } from './support/rich-model.js';

const logged = watchLeaksAndLog();
const settings = { seed: 20, numRuns: Number(process.env.TICKWORK_FUZZ_RUNS ?? 1000), endOnFailure: true };
const json = await toJson(richDocument());
const glb = await toGlb(richDocument());

async function fuzz(inputs) {
  const assets = new AssetManager({ limits: { decodedBytes: 10_000_000 } });
  const outcomes = { loaded: 0, refused: 0 };
  const loadsOrIsRefused = async (data) => {
    const result = await assets.parseModel(data, { name: 'fuzz' }).catch((error) => error);
    if (result instanceof Error) {
      outcomes.refused++;
      for (let cause = result; cause; cause = cause.cause) if (cause instanceof TypeError) throw cause;
      if (!(result instanceof AssetError)) throw result;
      expect(result.message).toMatch(/^fuzz( at \/.*)?: /);
    } else {
      outcomes.loaded++;
      for (const scene of result.scenes.keys()) result.instantiate(scene).dispose();
      try {
        for (const clip of result.animations ?? []) clip.load();
      } catch (error) {
        if (!(error instanceof AssetError) || error.cause instanceof TypeError) throw error;
      }
      result.dispose();
      flushPendingDisposals();
    }
    expect(memory()).toEqual(NO_MEMORY);
    logged.length = 0;
  };
  await fc.assert(fc.asyncProperty(inputs, loadsOrIsRefused), settings);
  // Mutations that all fail at the first check would prove little.
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(settings.numRuns / 10);
}

const edits = (edit) => fc.noBias(fc.array(edit, { minLength: 1, maxLength: 3 }));

test('a .gltf with mutated values loads, or is refused with its place', { timeout: 0 }, async () => {
  const absent = ['/nodes/0/matrix', '/nodes/0/weights', '/nodes/2/children', '/nodes/3/skin', '/images/0/bufferView'];
  const numbers = [-1, 0, 1, 2, 3, 4, 5, 0.5, 1e-320, 255, 65_536, 2 ** 32, 3e38, 1e308, 5120, 5123, 5125, 5126];
  const others = [
    undefined,
    null,
    true,
    '',
    'VEC4',
    'MAT3',
    'SCALAR',
    '__proto__',
    'data:,',
    '../%',
    {},
    [],
    [0],
    [[]],
  ];
  const lists = [2, 3, 4, 16].flatMap((length) => [0, 1e-200, -3e38].map((value) => Array(length).fill(value)));
  const edit = fc.tuple(
    fc.constantFrom(...pointersIn(json), ...absent),
    fc.constantFrom(...numbers, ...others, ...lists),
  );
  await fuzz(
    edits(edit).map((list) => JSON.stringify(list.reduce((edited, each) => withValue(edited, ...each), json))),
  );
});

test('a .glb with mutated bytes loads, or is refused with its place', { timeout: 0 }, async () => {
  const binaryStart = 20 + new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  const digits = [...glb.keys()].filter((at) => at < binaryStart && glb[at] >= 48 && glb[at] <= 57);
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 127, 255));
  const edit = fc.oneof(
    fc.tuple(fc.nat(glb.length - 1), byte),
    fc.tuple(fc.nat(27), byte),
    fc.tuple(fc.integer({ min: binaryStart, max: glb.length - 1 }), byte),
    fc.tuple(fc.constantFrom(...digits), fc.integer({ min: 48, max: 57 })),
  );
  await fuzz(edits(edit).map((list) => list.reduce((edited, [at, value]) => edited.with(at, value), glb)));
});
