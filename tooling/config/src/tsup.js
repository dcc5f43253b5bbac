import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { copyResources, keepModulesApart, listModules } from './module-tree.js';
import { expandDevFlag, wgslToModule } from './source-transforms.js';

/** @type {import('esbuild').Plugin} */
const engineSources = {
  name: 'tickwork-sources',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: expandDevFlag(await readFile(path, 'utf8')),
      loader: 'ts',
    }));
    build.onLoad({ filter: /\.wgsl$/ }, async ({ path }) => ({
      contents: wgslToModule(await readFile(path, 'utf8')),
      loader: 'js',
    }));
  },
};

/** What a package's build shares with the build of all packages together. @type {import('tsup').Options} */
export const sharedOptions = {
  format: 'esm',
  target: 'es2022',
  platform: 'neutral',
  splitting: true,
  sourcemap: true,
  clean: true,
  removeNodeProtocol: false,
  external: [/^node:/],
  esbuildPlugins: [keepModulesApart, engineSources],
};

/** The build of the package in the current folder. @type {import('tsup').Options} */
export default {
  ...sharedOptions,
  entry: existsSync('src') ? listModules('src') : {},
  dts: {
    entry: ['src/index.ts', 'src/internal.ts'].filter((entry) => existsSync(entry)),
    // Checking is the typecheck script's job. Without the source paths, siblings' built declarations are referred to.
    compilerOptions: { noCheck: true, paths: {} },
  },
  onSuccess: async () => copyResources('src', 'dist'),
};
