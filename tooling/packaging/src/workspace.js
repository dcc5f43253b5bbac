// Reads the packages' manifests. A git install runs this before anything is built, so it imports only from Node.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY_ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const SCOPE = '@tickwork/';
/** Where the all-in-one `tickwork` package is built. */
export const BUNDLE_FOLDER = 'dist/lib';

/**
 * @typedef {object} Package
 * @property {string} name The folder's name, such as `core`.
 * @property {string} folder
 * @property {Record<string, any>} manifest
 * @property {string[]} entries `index`, and `internal` if it has that.
 */

/**
 * @param {string} folder
 * @returns {Record<string, any>}
 */
export function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/**
 * @param {object} manifest
 * @returns {string}
 */
export function formatManifest(manifest) {
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/**
 * @param {string} [root]
 * @returns {Package[]}
 */
export function readPackages(root = REPOSITORY_ROOT) {
  return readdirSync(join(root, 'packages'))
    .sort()
    .map((name) => ({ name, folder: join(root, 'packages', name) }))
    .filter(({ folder }) => existsSync(join(folder, 'package.json')))
    .map(({ name, folder }) => ({
      name,
      folder,
      manifest: readManifest(folder),
      entries: ['index', 'internal'].filter((entry) => existsSync(join(folder, `src/${entry}.ts`))),
    }));
}
