// Builds each source file into a file of its own. An application's bundler drops and splits code by the module, so a
// package joined into one file would put all that any lazy chunk uses, and all that might have an effect, in the first.
import { readdirSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';

/**
 * tsup's entries for a source folder: each module's path, by the name of its output.
 * @param {string} folder
 * @param {string} [prefix] A folder within the output.
 * @returns {Record<string, string>}
 */
export function listModules(folder, prefix = '') {
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => /(?<!\.d)\.ts$|\.wgsl$/.test(path))
    .map((path) => path.replaceAll('\\', '/'))
    .sort();
  return Object.fromEntries(paths.map((path) => [posix.join(prefix, path.replace(/\.ts$/, '')), `${folder}/${path}`]));
}

/**
 * Leaves an import of another named entry as an import of its output. What is no entry is bundled in as usual.
 * @type {import('esbuild').Plugin}
 */
export const keepModulesApart = {
  name: 'tickwork-module-tree',
  setup(build) {
    const { entryPoints } = build.initialOptions;
    if (Array.isArray(entryPoints)) return;
    const outputs = new Map(Object.entries(entryPoints).map(([name, path]) => [resolve(path), `/${name}.js`]));

    build.onResolve({ filter: /^(\.|@tickwork\/)/ }, ({ path, importer, kind }) => {
      if (kind === 'entry-point' || !outputs.has(importer)) return undefined;
      const [, sibling, entry = 'index'] = path.split('/');
      // A sibling is among the entries only in the build of all packages together, which runs in the repository's root.
      const source = path.startsWith('.')
        ? resolve(dirname(importer), path.replace(/\.js$/, '.ts'))
        : resolve(`packages/${sibling}/src/${entry}.ts`);
      if (!outputs.has(source)) return undefined;
      const relative = posix.relative(posix.dirname(outputs.get(importer)), outputs.get(source));
      return { path: relative.startsWith('.') ? relative : `./${relative}`, external: true };
    });
  },
};
