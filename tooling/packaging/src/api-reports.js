// The public API of each built package, as text that is committed: a change to it then shows in review.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';

/**
 * @param {import('./workspace.js').Package} target
 * @returns {string}
 */
export function reportPathOf({ folder }) {
  return join(folder, 'api.md');
}

/**
 * @param {import('./workspace.js').Package} target
 * @param {string} scratch
 * @returns {ExtractorConfig}
 */
function configure({ name, folder }, scratch) {
  const compilerOptions = { target: 'ES2022', module: 'ESNext', moduleResolution: 'Bundler', skipLibCheck: true };
  return ExtractorConfig.prepare({
    packageJsonFullPath: join(folder, 'package.json'),
    configObjectFullPath: undefined,
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: join(folder, 'dist/index.d.ts'),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: { compilerOptions: { ...compilerOptions, types: [] }, files: ['dist/index.d.ts'] },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportVariants: ['public'],
        reportFolder: scratch,
        reportTempFolder: join(scratch, 'temporary'),
      },
    },
  });
}

/**
 * @param {import('./workspace.js').Package[]} packages
 * @returns {string[]} Each one's report.
 */
export function extractReports(packages) {
  const scratch = mkdtempSync(join(tmpdir(), 'tickwork-api-'));
  try {
    const configs = packages.map((target) => configure(target, scratch));
    const additionalEntryPoints = configs.map((config) => config.mainEntryPointFilePath);
    const compilerState = CompilerState.create(configs[0], { additionalEntryPoints });
    return configs.map((config, index) => {
      const messageCallback = (message) => Object.assign(message, { handled: true });
      Extractor.invoke(config, { compilerState, localBuild: true, messageCallback });
      const report = readFileSync(join(scratch, `${packages[index].name}.public.api.md`), 'utf8');
      // Everything is public, and the docs site checks the comments.
      return report.replaceAll(/^ *\/\/ (@public|\(undocumented\)|\(No @package).*\n/gm, '');
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
