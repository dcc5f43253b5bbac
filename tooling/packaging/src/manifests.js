// What the packages' manifests must have in common, and what the root's manifest takes from them.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { BUNDLE_FOLDER, readManifest, readPackages, SCOPE } from './workspace.js';

/** @typedef {import('./workspace.js').Package} Package */

/** Large native modules that only rendering in Node loads. `tickwork` leaves them to those who want that. */
const NATIVE_MODULES = ['sharp', 'webgpu'];

/**
 * @param {string} folder
 * @param {string} entry
 * @returns {{ types: string, default: string }}
 */
function describeEntry(folder, entry) {
  return { types: `./${folder}/${entry}.d.ts`, default: `./${folder}/${entry}.js` };
}

/**
 * @param {Package[]} packages
 * @returns {[name: string, range: string][]}
 */
function listLibraries(packages) {
  return packages
    .flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}))
    .filter(([name]) => !name.startsWith(SCOPE))
    .sort(([first], [second]) => (first < second ? -1 : Number(first > second)));
}

/**
 * The fields of the root's manifest that follow from the packages.
 * @param {Package[]} packages
 * @returns {Record<string, unknown>}
 */
export function deriveRootFields(packages) {
  const libraries = listLibraries(packages);
  const native = libraries.filter(([name]) => NATIVE_MODULES.includes(name));
  const commands = packages.flatMap(({ name, manifest }) =>
    Object.entries(manifest.bin ?? {}).map(([command, path]) => [
      command,
      posix.join(BUNDLE_FOLDER, name, posix.relative('dist', path)),
    ]),
  );
  return {
    version: packages[0].manifest.version,
    bin: Object.fromEntries(commands),
    exports: {
      ...Object.fromEntries(
        packages.map(({ name }) => [`./${name}`, describeEntry(`${BUNDLE_FOLDER}/${name}`, 'index')]),
      ),
      './package.json': './package.json',
    },
    dependencies: Object.fromEntries(libraries.filter((library) => !native.includes(library))),
    peerDependencies: Object.fromEntries(native),
    peerDependenciesMeta: Object.fromEntries(native.map(([name]) => [name, { optional: true }])),
  };
}

/**
 * @param {Record<string, unknown>} manifest
 * @param {Record<string, unknown>} expected
 * @returns {string[]}
 */
function differingFields(manifest, expected) {
  return Object.keys(expected).filter((field) => !isDeepStrictEqual(manifest[field], expected[field]));
}

/**
 * @param {Package} checked
 * @param {Package[]} packages
 * @param {Record<string, unknown>} rootManifest
 * @returns {string[]}
 */
function packageProblems({ name, folder, manifest, entries }, packages, { license, engines }) {
  const expected = {
    name: SCOPE + name,
    version: packages[0].manifest.version,
    license,
    engines,
    type: 'module',
    sideEffects: false,
    exports: Object.fromEntries(
      entries.map((entry) => [entry === 'index' ? '.' : `./${entry}`, describeEntry('dist', entry)]),
    ),
  };
  const problems = differingFields(manifest, expected).map(
    (field) => `"${field}" must be ${JSON.stringify(expected[field])}`,
  );
  if (!manifest.description) problems.push('it has no "description"');
  if (!manifest.files?.includes('dist')) problems.push('"files" must list "dist"');
  if (!existsSync(join(folder, 'README.md'))) problems.push('it has no README.md beside it');

  // One range for each dependency lets a package manager install one copy of it.
  const ranges = Object.fromEntries(listLibraries(packages));
  for (const [dependency, range] of Object.entries(manifest.dependencies ?? {})) {
    const shared = ranges[dependency] ?? 'workspace:^';
    if (range !== shared) problems.push(`${dependency} is "${range}" here and "${shared}" in other packages`);
  }
  return problems.map((problem) => `packages/${name}/package.json: ${problem}`);
}

/**
 * @param {string} root A repository's folder.
 * @returns {string[]} One "file: problem" for each.
 */
export function findManifestProblems(root) {
  const packages = readPackages(root);
  const rootManifest = readManifest(root);
  return [
    ...packages.flatMap((each) => packageProblems(each, packages, rootManifest)),
    ...differingFields(rootManifest, deriveRootFields(packages)).map(
      (field) => `package.json: "${field}" does not match the packages. Run "npm run sync".`,
    ),
  ];
}
