import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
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

/** The build of the package in the current folder. @type {import('tsup').Options} */
export default {
  entry: ['src/index.ts', 'src/internal.ts'].filter((entry) => existsSync(entry)),
  format: 'esm',
  target: 'es2022',
  platform: 'neutral',
  splitting: true,
  sourcemap: true,
  clean: true,
  removeNodeProtocol: false,
  // Without the source paths, declarations refer to siblings' built declarations instead of checking them again.
  dts: { compilerOptions: { paths: {} } },
  esbuildPlugins: [engineSources],
};
