import { beforeAll, describe, expect, test } from 'vitest';
import { type CaseTable, shaderForCases } from './case-table.js';
import { approximateBuiltins, constants, constructors, exactBuiltins, operators } from './expression-cases.js';
import { buffers, depthTextures, textures } from './resource-cases.js';
import { asFloats, backends } from './run-shader.js';
import { controlFlow, idleFunctions, namesAndPointers } from './statement-cases.js';

function describeCases(title, { cases, declarations = '', resources = [], tolerance = 1e-6 }: CaseTable) {
  describe(title, () => {
    const results = {};
    beforeAll(async () => {
      const draw = {
        code: shaderForCases(cases, declarations),
        width: cases.length,
        resources: [{ uniform: new Uint32Array(4) }, ...resources],
      };
      for (const [name, run] of Object.entries(backends)) [results[name]] = await run(draw);
    });
    for (const [index, [code, expected]] of cases.entries()) {
      test(`${code.replace(/\s+/g, ' ')} gives ${expected}`, () => {
        for (const backend of Object.keys(backends)) {
          const words = results[backend].subarray(index * 4, index * 4 + 4);
          for (const [component, wanted] of [expected].flat().entries()) {
            if (typeof wanted === 'bigint') {
              expect(words[component], backend).toBe(Number(BigInt.asUintN(32, wanted)));
            } else {
              const error =
                Math.abs(asFloats(words)[component] - Number(wanted)) / Math.max(1, Math.abs(Number(wanted)));
              expect(error, `${backend} gave ${asFloats(words)}`).toBeLessThanOrEqual(tolerance);
            }
          }
        }
      });
    }
  });
}

describeCases('literals and constants follow the conversion rules of WGSL on both backends', constants);
describeCases('operators mean what they do in WGSL on both backends', operators);
describeCases('values are built, converted and taken apart alike on both backends', constructors);
describeCases('built-in functions give exact results on both backends', exactBuiltins);
describeCases('transcendental functions are accurate on both backends', approximateBuiltins);
describeCases('control flow takes the same path on both backends', controlFlow);
describeCases(
  'a function that only returns gives the same on both backends, and its arguments still run',
  idleFunctions,
);
describeCases('names and pointers refer to the same things on both backends', namesAndPointers);
describeCases('uniforms and tables are read from the same bytes on both backends', buffers);
describeCases('textures are read from the same texels on both backends', textures);
describeCases('depth textures are read and compared alike on both backends', depthTextures);

// WGSL asks for this, but WebGPU in Chromium 156 on Vulkan zeroes such a variable only once, and gives 6.
test('on WebGL2, a var without a value starts from zero in each turn of a loop', async () => {
  const statements =
    'var sum = 0; for (var i = 0; i < I(3); i++) { var fresh: i32; fresh++; sum += fresh; } return sum';
  const code = shaderForCases([[statements, 3n]]);
  const [words] = await backends.webgl2({ code, resources: [{ uniform: new Uint32Array(4) }] });
  expect(words[0]).toBe(3);
});
