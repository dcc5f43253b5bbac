// Builds `tickwork`, the package that a git URL installs: every package in one tree, so there is one copy of each module.
// It runs after a plain `npm install` of this folder, where the workspace's packages cannot be imported by name.
import { copyResources, listModules } from './tooling/config/src/module-tree.js';
import { sharedOptions } from './tooling/config/src/tsup.js';
import { BUNDLE_FOLDER, readPackages } from './tooling/packaging/src/workspace.js';

const packages = readPackages('.');
const typeEntries = packages.flatMap(({ name, entries }) =>
  entries.map((entry) => [`${name}/${entry}`, `packages/${name}/src/${entry}.ts`]),
);

/** @type {import('tsup').Options} */
export default {
  ...sharedOptions,
  entry: Object.assign({}, ...packages.map(({ name }) => listModules(`packages/${name}/src`, name))),
  outDir: BUNDLE_FOLDER,
  tsconfig: 'tsconfig.base.json',
  silent: true,
  dts: { entry: Object.fromEntries(typeEntries), compilerOptions: { noCheck: true } },
  async onSuccess() {
    for (const { name } of packages) copyResources(`packages/${name}/src`, `${BUNDLE_FOLDER}/${name}`);
  },
};
