import { existsSync } from 'node:fs';
import { sharedOptions } from './build-options.js';
import { listModules, listTypeReferences } from './module-tree.js';

/** The build of the package in the current folder. @type {import('tsup').Options} */
export default {
  ...sharedOptions,
  entry: listModules('src'),
  dts: {
    entry: ['src/index.ts', 'src/internal.ts'].filter((entry) => existsSync(entry)),
    banner: [sharedOptions.dts.banner, ...listTypeReferences('src')].join('\n'),
    // Without the source paths, declarations refer to siblings' built declarations instead of reading their sources.
    compilerOptions: { ...sharedOptions.dts.compilerOptions, paths: {} },
  },
};
