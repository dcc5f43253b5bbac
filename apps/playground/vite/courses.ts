import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import type { Plugin } from 'vite';

/** Scene files name their assets by relative URLs, so they and those assets go into the site under their own paths. */
export function copyCourses(): Plugin {
  let root = '';
  return {
    name: 'playground-courses',
    configResolved: (config) => {
      root = config.root;
    },
    generateBundle(): void {
      const names = readdirSync(join(root, 'courses'), { recursive: true, encoding: 'utf8' });
      const paths = new Set(
        names.filter((name) => name.endsWith('.json')).map((name) => `courses/${name.replaceAll(sep, '/')}`),
      );
      for (const path of paths) {
        const source = readFileSync(join(root, path));
        this.emitFile({ type: 'asset', fileName: path, source });
        const resources: { url?: string }[] = path.endsWith('.json')
          ? (JSON.parse(String(source)).resources ?? [])
          : [];
        for (const { url } of resources) if (url) paths.add(posix.join(path, '..', url));
      }
    },
  };
}
