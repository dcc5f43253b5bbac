import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findManifestProblems, syncDerivedFiles } from '../src/manifests.js';
import { formatManifest, REPOSITORY_ROOT, readManifest, readPackages } from '../src/workspace.js';
import { copyRepository, run } from './support/project.js';

const CHECK = join(REPOSITORY_ROOT, 'tooling/packaging/src/check-manifests.js');

function createFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tickwork-manifests-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A copy of what the check reads. */
function copyManifests() {
  const root = createFolder();
  const paths = readPackages().flatMap(({ name, entries }) =>
    ['package.json', 'README.md', ...entries.map((entry) => `src/${entry}.ts`)].map(
      (path) => `packages/${name}/${path}`,
    ),
  );
  for (const path of ['package.json', '.changeset/config.json', ...paths]) {
    cpSync(join(REPOSITORY_ROOT, path), join(root, path));
  }
  syncDerivedFiles(root);
  return root;
}

function edit(folder, change) {
  const manifest = readManifest(folder);
  change(manifest);
  writeFileSync(join(folder, 'package.json'), formatManifest(manifest));
}

test.each([
  ['a library that the root lacks', 'scene', (json) => (json.dependencies.earcut = '^3'), '"dependencies" does not'],
  ['another version of Dawn', 'headless', (json) => (json.dependencies.webgpu = '^9'), '"peerDependencies" does not'],
  [
    'another source of a decoder',
    'assets',
    (json) => (json.devDependencies.draco3d = '9.0.0'),
    '"devDependencies" does not',
  ],
  ['a command that moved', 'headless', (json) => (json.bin.tickwork = './dist/main.js'), '"bin" does not'],
  ['two ranges of a library', 'assets', (json) => (json.dependencies['gl-matrix'] = '^2'), 'gl-matrix is "^2" here'],
  ['a pinned sibling', 'scene', (json) => (json.dependencies['@tickwork/core'] = '0.0.1'), 'core is "0.0.1" here'],
  ['a version out of step', 'scene', (json) => (json.version = '9.0.0'), '"version" must be'],
  ['an entry that is not exported', 'scene', (json) => delete json.exports['./internal'], '"exports" must be'],
  ['side effects', 'core', (json) => delete json.sideEffects, '"sideEffects" must be false'],
])('the check finds %s', (_, name, change, problem) => {
  const root = copyManifests();
  expect(findManifestProblems(root)).toEqual([]);
  edit(join(root, 'packages', name), change);
  expect(findManifestProblems(root)).toContainEqual(expect.stringContaining(problem));
});

test('a new package fails the check until it has a README and the root is synced', async () => {
  const root = copyManifests();
  const folder = join(root, 'packages/weather');
  cpSync(join(root, 'packages/core'), folder, { recursive: true, filter: (path) => !path.endsWith('.md') });
  edit(folder, (manifest) => (manifest.name = '@tickwork/weather'));
  await expect(run(root, process.execPath, [CHECK, root])).rejects.toThrow(
    /no README\.md.*"exports" does not match.*"fixed" does not match/s,
  );

  writeFileSync(join(folder, 'README.md'), '# Weather\n');
  await run(root, process.execPath, [CHECK, '--write', root]);
  expect(readManifest(root).exports['./weather'].default).toBe('./dist/lib/weather/index.js');
});

test('a changeset for one package moves all of them, and then the root, to one version', async () => {
  const root = await copyRepository(createFolder());
  writeFileSync(join(root, '.changeset/test.md'), '---\n"@tickwork/physics": major\n---\n\nA change.\n');
  await run(root, process.execPath, [join(REPOSITORY_ROOT, 'node_modules/@changesets/cli/bin.js'), 'version']);
  await run(root, process.execPath, [CHECK, '--write', root]);

  const next = `${Number.parseInt(readManifest(REPOSITORY_ROOT).version, 10) + 1}.0.0`;
  const manifests = [readManifest(root), ...readPackages(root).map(({ manifest }) => manifest)];
  expect([...new Set(manifests.map(({ version }) => version))]).toEqual([next]);
});
