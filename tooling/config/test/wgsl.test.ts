import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tokenize } from '../../../packages/render/src/wgsl/syntax/lexer.js';
import { shrinkWgsl as shrink } from '../src/shrink-wgsl.js';
import { repositoryRoot } from '../src/vite.js';

const listTokens = (wgsl) =>
  tokenize(wgsl).map(
    ({ kind, text, at }) => `${wgsl.slice(0, at).split('\n').length} ${kind === 'word' ? kind : text}`,
  );

test('operators that would join keep a space between them', () => {
  expect(shrink('  let a: vec2<f32> = b - -c / *d + e[0] * 2.0; // why')).toBe('let a:vec2<f32> =b- -c/ *d+e[0]*2.0;');
});

test('parameters and locals get short names, and all that another chunk can see keeps its name', () => {
  expect(
    shrink(`struct Hit { depth: f32 } const depth = 1;
      fn find(@builtin(position) position: vec4f, hit: Hit) -> @builtin(position) vec4f {
        var<function> depth = hit.depth + depth; return position * depth; }`),
  ).toBe(`struct Hit{depth:f32}const depth=1;
fn find(@builtin(position)e:vec4f,t:Hit)-> @builtin(position)vec4f{
var<function>n=t.depth+depth;return e*n;}`);
});

test('a short name lasts as long as its scope, and never hides a name that the file uses', () => {
  expect(shrink('fn f() { for (var step = e; step < 2; step++) { let step = step; g(step); } g(step); }')).toBe(
    'fn f(){for(var t=e;t<2;t++){let n=t;g(n);}g(step);}',
  );
});

test("shrinking leaves every token of the engine's shaders, on its line", () => {
  const packages = join(repositoryRoot, 'packages');
  const shaders = readdirSync(packages).flatMap((name) =>
    readdirSync(join(packages, name, 'src'), { recursive: true })
      .filter((path) => path.endsWith('.wgsl'))
      .map((path) => readFileSync(join(packages, name, 'src', path), 'utf8')),
  );
  expect(shaders.length).toBeGreaterThan(20);
  for (const wgsl of shaders) expect(listTokens(shrink(wgsl))).toEqual(listTokens(wgsl));
});
