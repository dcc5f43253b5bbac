import { readFile } from 'node:fs/promises';
import { keepModulesApart } from './module-tree.js';
import { expandDevFlag, restoreClassNames, wgslToModule } from './source-transforms.js';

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
  dts: {
    // Declarations name Symbol.dispose, which a user's `lib` setting need not have.
    banner: '/// <reference lib="esnext.disposable" />',
    // Checking is the typecheck script's job.
    compilerOptions: { noCheck: true },
  },
  esbuildPlugins: [keepModulesApart, engineSources],
  plugins: [
    {
      name: 'tickwork-class-names',
      renderChunk: (code, { path }) => (path.endsWith('.js') ? { code: restoreClassNames(code) } : null),
    },
  ],
};
