import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { REPOSITORY_ROOT, readPackages } from '../workspace.js';

/** @typedef {import('vite').Rolldown.OutputChunk} Chunk */

const ENTRY = '\0program';

/**
 * Builds a program against the built packages, as Vite does for production. Its exports are kept.
 * @param {string} program
 * @returns {Promise<Chunk[]>}
 */
export async function bundleProgram(program) {
  const { output } = await build({
    root: REPOSITORY_ROOT,
    configFile: false,
    logLevel: 'silent',
    plugins: [
      {
        name: 'program',
        resolveId: (id) => (id === 'program' ? ENTRY : null),
        load: (id) => (id === ENTRY ? program : null),
      },
    ],
    resolve: {
      alias: readPackages().map(({ folder, manifest }) => ({
        find: new RegExp(`^${manifest.name}$`),
        replacement: join(folder, 'dist/index.js'),
      })),
    },
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { write: false, rolldownOptions: { input: 'program', preserveEntrySignatures: 'exports-only' } },
  });
  return output.filter(({ type }) => type === 'chunk');
}

/**
 * The chunks that a page fetches: the entry, a backend, and what those two import statically. Other code that loads on
 * demand is left out, and a test in a browser holds that the measured pages ask for none of it.
 * @param {Chunk[]} chunks
 * @param {string} [backend] A package's folder name.
 * @returns {Chunk[]}
 */
export function findFetchedChunks(chunks, backend) {
  const named = (fileName) => chunks.find((chunk) => chunk.fileName === fileName);
  const isBackend = ({ facadeModuleId }) => facadeModuleId?.endsWith(`/packages/${backend}/dist/index.js`);
  const fetched = new Set(chunks.filter((chunk) => chunk.isEntry || isBackend(chunk)));
  for (const { imports } of fetched) for (const fileName of imports) fetched.add(named(fileName));
  return [...fetched];
}

/**
 * The bytes that cross the network, each file gzipped by itself.
 * @param {Chunk[]} chunks
 * @returns {number}
 */
export function gzippedSize(chunks) {
  return chunks.reduce((total, { code }) => total + gzipSync(code, { level: 9 }).length, 0);
}
