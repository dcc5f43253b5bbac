// Builds `tickwork`, the package that a git URL installs: every package in one tree, so there is one copy of each module.
// It runs after a plain `npm install` of the root, where the workspace's packages cannot be imported by name.
import { execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'tsup';
import { sharedOptions } from '../../config/src/build-options.js';
import { listModules, listTypeReferences } from '../../config/src/module-tree.js';
import { BUNDLE_FOLDER, readPackages } from './workspace.js';

/**
 * The current folder must be the repository's root.
 * @returns {Promise<void>}
 */
export async function buildBundlePackage() {
  const packages = readPackages('.').map((each) => ({ ...each, sources: `packages/${each.name}/src` }));
  for (const { folder, manifest } of packages) {
    if (manifest.scripts?.prepare) execSync(manifest.scripts.prepare, { cwd: folder, stdio: 'inherit' });
  }

  const typeEntries = packages.flatMap(({ name, entries, sources }) =>
    entries.map((entry) => [`${name}/${entry}`, `${sources}/${entry}.ts`]),
  );
  await build({
    ...sharedOptions,
    entry: Object.assign({}, ...packages.map(({ name, sources }) => listModules(sources, name))),
    dts: { ...sharedOptions.dts, entry: Object.fromEntries(typeEntries) },
    outDir: BUNDLE_FOLDER,
    tsconfig: 'tsconfig.base.json',
    silent: true,
  });

  // A banner would give WebGPU's global types to those who import only core.
  for (const { name, sources } of packages) {
    const declarations = `${BUNDLE_FOLDER}/${name}/index.d.ts`;
    writeFileSync(declarations, [...listTypeReferences(sources), readFileSync(declarations, 'utf8')].join('\n'));
  }
}
