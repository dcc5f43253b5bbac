import { readFile } from 'node:fs/promises';
import { build } from 'tsup';
import { expandDevFlag, restoreClassNames, wgslToModule } from '../../../config/src/source-transforms.js';
import { keepModulesApart } from './module-tree.js';

/** @type {import('esbuild').Plugin} */
const engineSources = {
  name: 'tickwork-sources',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: expandDevFlag(await readFile(path, 'utf8')),
      loader: 'ts',
    }));
    onLoad({ filter: /\.wgsl$/ }, async ({ path }) => ({
      contents: wgslToModule(await readFile(path, 'utf8')),
      loader: 'js',
    }));
  },
};

const keepClassNames = {
  name: 'tickwork-class-names',
  renderChunk: (code, { path }) => (path.endsWith('.js') ? { code: restoreClassNames(code) } : null),
};

/**
 * Writes the JavaScript of some modules, with source maps.
 * @param {Record<string, string>} entry Each module's path, by the name of its output.
 * @param {string} outDir
 * @param {string[]} dependencies The packages that stay imports.
 * @returns {Promise<void>}
 */
export function buildScripts(entry, outDir, dependencies) {
  return build({
    entry,
    outDir,
    config: false,
    silent: true,
    tsconfig: 'tsconfig.base.json',
    format: 'esm',
    target: 'es2022',
    platform: 'neutral',
    splitting: true,
    sourcemap: true,
    removeNodeProtocol: false,
    external: [/^node:/, ...dependencies.map((name) => new RegExp(`^${name}(/|$)`))],
    esbuildPlugins: [keepModulesApart, engineSources],
    plugins: [keepClassNames],
  });
}
