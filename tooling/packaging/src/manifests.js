// What the packages' manifests must have in common, and what the root's manifest and Changesets take from them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { BUNDLE_FOLDER, formatManifest, readManifest, readPackages, SCOPE } from './workspace.js';

/** @typedef {import('./workspace.js').Package} Package */

/** Large native modules that only rendering in Node loads. `tickwork` leaves them to those who want that. */
const NATIVE_MODULES = ['sharp', 'webgpu'];
/** What the packages' `prepare` scripts take files from. A git install has only the root's dependencies to offer them. */
const PREPARE_INPUTS = ['draco3d', 'three'];

const byName = ([first], [second]) => (first < second ? -1 : Number(first > second));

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
    .sort(byName);
}

/**
 * The fields of the root's manifest that follow from the packages.
 * @param {Package[]} packages
 * @param {Record<string, any>} rootManifest
 * @returns {Record<string, unknown>}
 */
function deriveRootFields(packages, rootManifest) {
  const prepareInputs = packages
    .filter(({ manifest }) => manifest.scripts?.prepare)
    .flatMap(({ manifest }) => Object.entries(manifest.devDependencies ?? {}))
    .filter(([name]) => PREPARE_INPUTS.includes(name));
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
    devDependencies: Object.fromEntries(
      [...Object.entries(rootManifest.devDependencies), ...prepareInputs].sort(byName),
    ),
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
 * Each file that has fields which follow from the packages.
 * @param {string} root
 * @returns {{ path: string, current: Record<string, unknown>, derived: Record<string, unknown> }[]}
 */
function readDerivedFiles(root) {
  const packages = readPackages(root);
  const derivedByPath = {
    'package.json': deriveRootFields(packages, readManifest(root)),
    // A pattern would also match the private tools and apps, which have no version, and Changesets fails on those.
    '.changeset/config.json': { fixed: [packages.map(({ manifest }) => manifest.name)] },
  };
  return Object.entries(derivedByPath).map(([path, derived]) => ({
    path,
    current: JSON.parse(readFileSync(join(root, path), 'utf8')),
    derived,
  }));
}

/**
 * Rewrites the fields that follow from the packages.
 * @param {string} root A repository's folder.
 * @returns {void}
 */
export function syncDerivedFiles(root) {
  for (const { path, current, derived } of readDerivedFiles(root)) {
    writeFileSync(join(root, path), formatManifest({ ...current, ...derived }));
  }
}

/**
 * @param {string} root A repository's folder.
 * @returns {string[]} One "file: problem" for each.
 */
export function findManifestProblems(root) {
  const packages = readPackages(root);
  return [
    ...packages.flatMap((each) => packageProblems(each, packages, readManifest(root))),
    ...readDerivedFiles(root).flatMap(({ path, current, derived }) =>
      differingFields(current, derived).map(
        (field) => `${path}: "${field}" does not match the packages. Run "npm run sync".`,
      ),
    ),
  ];
}
