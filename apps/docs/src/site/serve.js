import { dirname } from 'node:path';
import { preview } from 'vite';

/**
 * Serves a built site to this machine, on the next free port from `port` on.
 * @param {string} folder
 * @param {{ base?: string, port?: number }} [options]
 */
export function serve(folder, { base = '/', port = 4180 } = {}) {
  return preview({
    configFile: false,
    root: dirname(folder),
    base,
    appType: 'mpa',
    build: { outDir: folder },
    preview: { port },
  });
}
