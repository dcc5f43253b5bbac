import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findViolations } from '../src/import-rules.js';

const dependingOn = (...names) => ({ dependencies: Object.fromEntries(names.map((name) => [name, '*'])) });

/** A repository of one package with one source file. */
function repository(name, code, manifest = {}, folder = 'src/deep') {
  const root = mkdtempSync(join(tmpdir(), 'tickwork-imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'packages', name, folder), { recursive: true });
  writeFileSync(join(root, 'packages', name, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(root, 'packages', name, folder, 'file.ts'), code);
  return root;
}

const check = (name, code, manifest?) => findViolations(repository(name, code, manifest));

describe('the table', () => {
  const base = ['core', 'lifetime', 'scene'];
  const features = ['input', 'audio', 'sprites', 'particles', 'replay'];
  const physics = ['physics-core', 'physics', 'physics-2d'];
  const belowFeatures = [...base, 'diagnostics', 'render', ...physics, 'animation', 'assets'];
  const allowed = {
    core: [],
    lifetime: ['core'],
    diagnostics: ['core', 'lifetime'],
    scene: ['core', 'lifetime'],
    render: base,
    'render-webgl2': [...base, 'render'],
    'render-webgpu': [...base, 'render'],
    'physics-core': base,
    physics: [...base, 'physics-core'],
    'physics-2d': [...base, 'physics-core'],
    animation: base,
    assets: [...base, 'animation'],
    ...Object.fromEntries(features.map((feature) => [feature, belowFeatures])),
    app: [...base, 'diagnostics'],
    headless: [...belowFeatures, ...features, 'render-webgl2', 'render-webgpu', 'app'],
  };
  const all = Object.keys(allowed);

  test.each(all)('%s may import exactly its row', (name) => {
    const code = all.map((sibling) => `import '@tickwork/${sibling}';`).join('\n');
    const violations = check(name, code, dependingOn(...allowed[name].map((sibling) => `@tickwork/${sibling}`)));
    const passed = all.filter((_, index) => !violations.some((text) => text.includes(`:${index + 1}: ${name} may`)));
    expect(passed.sort()).toEqual([...allowed[name]].sort());
    expect(violations).toHaveLength(all.length - passed.length);
  });

  test('the device layer knows nothing of scenes or of the renderer', () => {
    const code = ['@tickwork/core', './handles.js', '@tickwork/scene', '../faults.js'].map(
      (name) => `import '${name}';`,
    );
    const root = repository('render', code.join('\n'), dependingOn('@tickwork/core', '@tickwork/scene'), 'src/device');
    expect(findViolations(root)).toEqual([
      expect.stringContaining(':3: the device'),
      expect.stringContaining(':4: the device'),
    ]);
  });

  test('a package without a row fails', () => {
    expect(check('terrain', '')).toEqual([expect.stringContaining('terrain has no row')]);
  });

  test('a dependency against the table fails even if nothing imports it', () => {
    expect(check('core', '', dependingOn('@tickwork/app'))).toEqual([
      'packages/core/package.json: core may not depend on @tickwork/app',
    ]);
  });
});

test.each([
  `import { a } from '@tickwork/scene';`,
  `import type { A } from '@tickwork/scene';`,
  `export * from '@tickwork/scene';`,
  `export type { A } from '@tickwork/scene';`,
  `async function load() { await import('@tickwork/scene'); }`,
  'import(`@tickwork/scene`);',
  `import(\`@tickwork/scene/\${part}\`);`,
  `type A = import('@tickwork/scene').A;`,
  `import scene = require('@tickwork/scene');`,
  `const scene = require('@tickwork/scene');`,
  `declare module '@tickwork/scene' {}`,
])('an upward import fails when written as %s', (code) => {
  expect(check('core', `\n${code}`)).toEqual(['packages/core/src/deep/file.ts:2: core may not import @tickwork/scene']);
});

test('comments and strings are not imports', () => {
  expect(check('core', `// import '@tickwork/app';\nconst text = "import '@tickwork/app'";`)).toEqual([]);
});

describe('app', () => {
  const manifest = dependingOn('@tickwork/render', '@tickwork/render-webgpu');

  test('may import the types of render, and a backend dynamically', () => {
    const code = `import type { A } from '@tickwork/render'; import('@tickwork/render-webgpu');`;
    expect(check('app', code, manifest)).toEqual([]);
  });

  test.each([
    [`import { a } from '@tickwork/render';`, 'only with "import type"'],
    [`import { type A } from '@tickwork/render';`, 'only with "import type"'],
    [`import('@tickwork/render');`, 'only with "import type"'],
    [`export { a } from '@tickwork/render-webgpu';`, 'only with a dynamic import()'],
    [`import type { A } from '@tickwork/physics';`, 'may not import'],
  ])('fails on %s', (code, problem) => {
    expect(check('app', code, manifest)).toEqual([expect.stringContaining(problem)]);
  });
});

test('internal entries are open to the engine and closed to features', () => {
  const code = `import '@tickwork/scene/internal';`;
  expect(check('render', code, dependingOn('@tickwork/scene'))).toEqual([]);
  expect(check('input', code, dependingOn('@tickwork/scene'))).toEqual([expect.stringContaining('only public API')]);
});

test("reaching into a sibling's files fails", () => {
  expect(check('scene', `import '@tickwork/core/src/log.js';`, dependingOn('@tickwork/core'))).toEqual([
    expect.stringContaining('is not an entry'),
  ]);
});

test.each([
  `import '../../../core/src/index.js';`,
  `import '../../../scene-extras/index.js';`,
  `import '../../node_modules/@tickwork/app/src/index.js';`,
  `/// <reference path="../../../core/src/index.ts" />`,
])('a relative import out of the package fails: %s', (code) => {
  expect(check('scene', `${code}\nimport '../other.js';`)).toEqual([expect.stringContaining('leaves the package')]);
});

test('an imported package must be a declared dependency', () => {
  const code = `import '@tickwork/core'; import 'gl-matrix/esm/mat4.js'; import('@scope/name/part'); import('node:fs');`;
  const names = ['@tickwork/core', 'gl-matrix', '@scope/name'];
  expect(check('scene', code, dependingOn(...names))).toEqual([]);
  expect(check('scene', code, { devDependencies: dependingOn(...names).dependencies })).toEqual(
    names.map((name) => expect.stringContaining(`${name} is not among the dependencies`)),
  );
});

test("a development dependency is enough for a library's types", () => {
  expect(check('scene', `import type { A } from 'library';`, { devDependencies: { library: '*' } })).toEqual([]);
});

test('the command exits with 1 and lists the violations, or with 0', () => {
  const script = fileURLToPath(new URL('../src/check-imports.js', import.meta.url));
  const run = (code) => spawnSync(process.execPath, [script, repository('core', code)], { encoding: 'utf8' });
  expect(run(`import '@tickwork/app';`)).toMatchObject({ status: 1, stderr: expect.stringContaining('file.ts:1') });
  expect(run('')).toMatchObject({ status: 0, stderr: '' });
});
