import { anyOf, drawnFrom, FUZZ_RUNS, FUZZ_SEED, fuzz, mutatedBytes } from '@tickwork/testing/fuzz';
import { test } from 'vitest';
import { accepted } from '../../../render/test/wgsl/refusals.js';
import { translateToGlsl } from '../../src/glsl/index.js';
import { mutants } from './mutants.js';

const rules = { load: (code) => translateToGlsl([{ name: 'fuzz.wgsl', code }]), place: /^fuzz\.wgsl:\d+:\d+: / };

test('a shader with a mutated token translates, or is refused with its line', async () => {
  await fuzz(drawnFrom(mutants(FUZZ_SEED, FUZZ_RUNS)), rules);
});

test('a shader with mutated bytes translates, or is refused with its line', async () => {
  const inputs = anyOf(...accepted.map((code) => mutatedBytes(Buffer.from(code))));
  await fuzz(
    inputs.map((bytes) => new TextDecoder().decode(bytes)),
    { ...rules, leastShare: 0.01 },
  );
});
