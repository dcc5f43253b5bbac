import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tokenize } from '../../../packages/render/src/wgsl/syntax/lexer.js';
import { wgslToModule } from '../src/source-transforms.js';
import { repositoryRoot } from '../src/vite.js';

const shrink = (wgsl) => JSON.parse(wgslToModule(wgsl).replace(/^export default |;$/g, ''));
const listTokens = (wgsl) =>
  tokenize(wgsl).map(({ kind, text, at }) => `${wgsl.slice(0, at).split('\n').length} ${kind} ${text}`);

test('operators that would join keep a space between them', () => {
  expect(shrink('  let a: vec2<f32> = b - -c / *d + e[0] * 2.0; // why')).toBe('let a:vec2<f32> =b- -c/ *d+e[0]*2.0;');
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
