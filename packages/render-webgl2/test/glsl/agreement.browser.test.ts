// WebGPU's own compiler is the judge of what WGSL allows.
import { expect, test } from 'vitest';
import { accepted, invalidWgsl } from '../../../render/test/wgsl/refusals.js';
import { type GlslProgram, translateToGlsl } from '../../src/glsl/index.js';
import { mutants } from './mutants.js';
import { linkProgram, webGpuComplaint } from './run-shader.js';

test('what is refused as invalid WGSL is refused by WebGPU too', async () => {
  const shaders = invalidWgsl.map(([marked]) => marked.replace('§', ''));
  const complaints = await Promise.all(shaders.map(webGpuComplaint));
  expect(shaders.filter((_, index) => complaints[index] === null)).toEqual([]);
});

test('near misses of the rules compile on both backends', async () => {
  for (const code of accepted) {
    expect(await webGpuComplaint(code)).toBeNull();
    linkProgram(translateToGlsl([{ name: 'test.wgsl', code }]));
  }
});

test('a mutated shader that is still accepted compiles on both backends', async () => {
  let survivors = 0;
  for (const code of mutants(1, 600)) {
    let glsl: GlslProgram;
    try {
      glsl = translateToGlsl([{ name: 'mutant.wgsl', code }]);
    } catch (error) {
      expect(error.code).toBe('SHADER_INVALID');
      continue;
    }
    survivors++;
    expect(await webGpuComplaint(code), code).toBeNull();
    linkProgram(glsl);
  }
  expect(survivors).toBeGreaterThan(60);
});
