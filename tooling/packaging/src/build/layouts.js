// The two forms that the engine is built in. The current folder must be the repository's root. A git install runs this
// after a plain `npm install` of the root, where the workspace's packages cannot be imported by name.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { BUNDLE_FOLDER, readManifest, readPackages } from '../workspace.js';
import { emitDeclarations } from './declarations.js';
import { listModules } from './module-tree.js';
import { buildScripts } from './scripts.js';

const listDependencies = (manifest) => Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** @returns {import('../workspace.js').Package[]} */
function preparePackages() {
  const packages = readPackages('.');
  for (const { folder, manifest } of packages) {
    if (manifest.scripts?.prepare) execSync(manifest.scripts.prepare, { cwd: folder, stdio: 'inherit' });
  }
  return packages;
}

/**
 * @param {string} path
 * @param {string} text
 * @returns {void}
 */
function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/**
 * Builds each package into its own `dist`.
 * @returns {Promise<void>}
 */
export async function buildPackages() {
  for (const { name, manifest } of preparePackages()) {
    rmSync(`packages/${name}/dist`, { recursive: true, force: true });
    await buildScripts(listModules(`packages/${name}/src`), `packages/${name}/dist`, listDependencies(manifest));
  }
  for (const { name, path, text } of emitDeclarations()) write(`packages/${name}/dist/${path}`, text);
}

/**
 * Builds `tickwork`, the package that a git URL installs: every package in one tree, with one copy of each module.
 * @returns {Promise<void>}
 */
export async function buildBundlePackage() {
  const modules = preparePackages().map(({ name }) => listModules(`packages/${name}/src`, name));
  rmSync(BUNDLE_FOLDER, { recursive: true, force: true });
  await buildScripts(Object.assign({}, ...modules), BUNDLE_FOLDER, listDependencies(readManifest('.')));
  for (const { name, path, text } of emitDeclarations()) {
    const toRoot = posix.relative(posix.dirname(`/${name}/${path}`), '/');
    const linked = text.replace(
      /(?<=from |import\(|^import )(['"])@tickwork\/([\w-]+)(?:\/(internal))?\1/gm,
      (_, _quote, sibling, entry = 'index') => `'${toRoot}/${sibling}/${entry}.js'`,
    );
    write(`${BUNDLE_FOLDER}/${name}/${path}`, linked);
  }
  // For `tickwork create`, which takes the tree apart again. A package.json would change how its modules resolve.
  for (const { name, folder } of readPackages('.')) {
    cpSync(`${folder}/package.json`, `${BUNDLE_FOLDER}/${name}/manifest.json`);
    cpSync(`${folder}/README.md`, `${BUNDLE_FOLDER}/${name}/README.md`);
  }
}
