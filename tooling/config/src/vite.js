import { existsSync } from 'node:fs';
import { normalize } from 'node:path/posix';
import { fileURLToPath } from 'node:url';
import { expandDevFlag, wgslToModule } from './source-transforms.js';

/** The repository's folder, with forward slashes as Vite writes module ids. */
export const repositoryRoot = normalize(fileURLToPath(new URL('../../..', import.meta.url)).replaceAll('\\', '/'));

/**
 * Makes `@tickwork/*` resolve to sources, so that tests see an edit without a build.
 * @returns {import('vite').Plugin}
 */
export function engineSources() {
  return {
    name: 'tickwork-sources',
    enforce: 'pre',
    resolveId(id) {
      const [, name, entry = 'index'] = /^@tickwork\/([\w-]+)(?:\/(internal))?$/.exec(id) ?? [];
      const source = `${repositoryRoot}packages/${name}/src/${entry}.ts`;
      return name && existsSync(source) ? source : null;
    },
    transform(code, id) {
      const [path, query = ''] = id.split('?');
      if (query.includes('raw')) return null;
      if (path.endsWith('.wgsl')) return { code: wgslToModule(code), map: null };
      const isEngineSource = path.startsWith(`${repositoryRoot}packages/`) && path.endsWith('.ts');
      return isEngineSource ? { code: expandDevFlag(code), map: null } : null;
    },
  };
}
