import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatManifest, REPOSITORY_ROOT, SCOPE } from './workspace.js';

/**
 * Lays a built package out as it is published: with the licence, with siblings at real versions, and without what only
 * the workspace can resolve or run.
 * @param {import('./workspace.js').Package} staged
 * @param {string} target A folder, which is made.
 * @returns {void}
 */
export function stagePackage({ folder, manifest }, target) {
  if (!existsSync(join(folder, 'dist/index.d.ts')))
    throw new Error(`${manifest.name} is not built. Run "npm run pack".`);
  const { scripts: _scripts, devDependencies: _devDependencies, ...published } = structuredClone(manifest);
  for (const name of Object.keys(published.dependencies ?? {})) {
    if (name.startsWith(SCOPE)) published.dependencies[name] = `^${manifest.version}`;
  }

  mkdirSync(target, { recursive: true });
  writeFileSync(join(target, 'package.json'), formatManifest(published));
  cpSync(join(REPOSITORY_ROOT, 'LICENSE'), join(target, 'LICENSE'));
  for (const path of ['README.md', ...manifest.files])
    cpSync(join(folder, path), join(target, path), { recursive: true });
}
