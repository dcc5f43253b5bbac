import { afterEach, describe, expect, test, vi } from 'vitest';
import { invalidWgsl, outsideSubset, withStatements } from '../../../render/test/wgsl/refusals.js';
import { translateToGlsl } from '../../src/glsl/index.js';
import { mutants } from './mutants.js';

const translate = (code) => translateToGlsl([{ name: 'test.wgsl', code }]);
const bindingsOf = (list) =>
  list.map(({ group, binding, sampler }) => [group, binding, sampler?.binding].join(' ').trim());

afterEach(() => vi.unstubAllEnvs());

test('each stage holds only what it reaches, and a resource that both reach is listed once', () => {
  const { vertex, fragment, uniformBlocks, tables, textures } = translate(`
    @group(1) @binding(2) var<uniform> both: vec4f;
    @group(1) @binding(3) var<uniform> neither: vec4f;
    @group(2) @binding(0) var<storage, read> rows: array<vec4f>;
    @group(2) @binding(1) var image: texture_2d<f32>;
    fn place() -> vec4f { return both + rows[0]; }
    fn shade() -> vec4f { return both; }
    fn orphan() -> vec4f { return neither + textureLoad(image, vec2(0), 0); }
    @vertex fn vertexMain() -> @builtin(position) vec4f { return place(); }
    @fragment fn fragmentMain() -> @location(0) vec4f { return shade(); }`);
  expect(new Set(vertex.match(/place|shade|orphan|rows|neither/g))).toEqual(new Set(['place', 'rows']));
  expect(new Set(fragment.match(/place|shade|orphan|rows|neither/g))).toEqual(new Set(['shade']));
  expect([uniformBlocks, tables, textures].map(bindingsOf)).toEqual([['1 2'], ['2 0'], []]);
});

test.each([
  ['fn hook(place: vec2f) -> f32 { return 1; }', false],
  ['fn hook(place: vec2f) -> vec2f { return place; }', false],
  ['fn hook(place: vec2f) -> vec2f { return place * 2; }', true],
])('a function is written only if it does something: %s', (declaration, isWritten) => {
  expect(translate(withStatements('let result = hook(uv);', declaration)).fragment.includes('hook')).toBe(isWritten);
});

test('a function that only returns a constant is left out before another call too', () => {
  const declarations = 'fn hook() -> f32 { return 1; } fn twice(x: f32) -> f32 { return x * 2; }';
  expect(translate(withStatements('let result = hook() * twice(uv.x);', declarations)).fragment).not.toContain('hook');
});

test.each([
  ['clamp(uv.x, 0, 1)', true],
  ['clamp(uv.x, uv.y, 1)', false],
  ['clamp(i32(uv.x), 0, i32(uv.y))', false],
])("GLSL's clamp is used only where its bounds cannot cross: %s", (call, isUsed) => {
  const { fragment } = translate(withStatements(`let result = ${call};`));
  expect(/result = clamp/.test(fragment)).toBe(isUsed);
});

// Desktop GPUs ignore precision, so only the text can show this.
test("GLSL's mediump unpackHalf2x16 is never an operand", () => {
  const { fragment } = translate(withStatements('let result = unpack2x16float(u32(uv.x)) * 4096;'));
  expect(fragment.match(/.*unpackHalf2x16.*/g)).toEqual([expect.stringContaining('{ return unpackHalf2x16(a); }')]);
});

describe.each([
  'if (hasMap) { _ = readMap(); }',
  'if !hasMap {} else { _ = readMap(); }',
  'if hasMap && uv.x > 0 { _ = readMap(); }',
  'if uv.x > 0 {} else if hasMap { _ = readMap(); }',
  'if !hasMap { return; } _ = readMap();',
  'let isLit = !hasMap || readMap() > 0;',
  'if mapCount > 0 { _ = readMap(); }',
  'while hasMap { _ = readMap(); }',
])('%s', (statements) => {
  test.each([false, true])('keeps what only the branch reaches if and only if it can run (%s)', (hasMap) => {
    const { fragment, textures } = translate(
      withStatements(
        statements,
        `const hasMap = ${hasMap};
        const mapCount = u32(hasMap) * 2;
        fn readMap() -> f32 { return textureSampleLevel(image, linear, vec2f(), 0).x; }`,
      ),
    );
    expect(fragment.includes('readMap')).toBe(hasMap);
    expect(bindingsOf(textures)).toEqual(hasMap ? ['0 0 1'] : []);
  });
});

test.each([
  ['_ = textureDimensions(image);', ['0 0']],
  ['_ = textureDimensions(image); _ = textureSample(image, linear, uv);', ['0 0 1']],
  ['_ = textureSample(image, linear, uv); _ = textureSampleLevel(image, linear, uv, 1);', ['0 0 1']],
  ['_ = textureSample(image, linear, uv); _ = textureLoad(image, vec2(0), 0);', ['0 0 1', '0 0']],
])('a texture takes one unit for each way in which its texels are read: %s', (statements, expected) => {
  expect(bindingsOf(translate(withStatements(statements)).textures)).toEqual(expected);
});

test('constants and calls that double at each step do not double the text', () => {
  const steps = Array.from(
    { length: 40 },
    (_, step) => `const c${step + 1} = c${step} + c${step}; fn step${step + 1}() { step${step}(); step${step}(); }`,
  );
  const { fragment } = translate(
    withStatements('_ = c40; step40();', `const c0 = length(1e-9); fn step0() {} ${steps.join('\n')}`),
  );
  expect(fragment.length).toBeLessThan(10_000);
});

test('functions that shuffle their textures without end are refused', () => {
  const names = Array.from({ length: 24 }, (_, index) => `t${index}`);
  const parameters = names.map((name) => `${name}: texture_2d<f32>`);
  const steps = names.map(
    (_, step) =>
      `fn step${step + 1}(${parameters}) { step${step}(${names}); step${step}(${names.with(step, 'other')}); }`,
  );
  const declarations = `@group(1) @binding(0) var other: texture_2d<f32>; fn step0(${parameters}) {} ${steps.join('\n')}`;
  expect(() => translate(withStatements(`step24(${names.map(() => 'image')});`, declarations))).toThrow(
    'too many combinations',
  );
});

test.each(['development', 'production'])('in %s, broken shaders translate or are refused, and nothing else', (mode) => {
  vi.stubEnv('NODE_ENV', mode);
  const broken = [...invalidWgsl, ...outsideSubset].map(([marked]) => marked.replace('§', ''));
  const outcomes = new Set();
  for (const code of [...broken, ...mutants(2, 1500)]) {
    try {
      translate(code);
      outcomes.add('translated');
    } catch (error) {
      expect(error.message, code).toMatch(/^test\.wgsl:\d+:\d+: /);
      outcomes.add(error.code);
    }
  }
  expect(outcomes).toEqual(new Set(['translated', 'SHADER_INVALID']));
});
