// Starting a process and loading the engine costs more than most files' tests, so files share one where they can.
import { readdirSync, readFileSync } from 'node:fs';
import { repositoryRoot } from '@tickwork/config/vite';

/** Their helpers assume nothing of what ran before. Those of assets, sprites and others count all live memory. */
const PACKAGES = [
  'app',
  'audio',
  'core',
  'input',
  'levels',
  'particles',
  'physics',
  'physics-2d',
  'render',
  'render-webgl2',
  'replay',
];

/** What looks at the whole process, or changes it. */
const NEEDS_OWN_PROCESS =
  /bytesAllocated|liveMemory|memoryUsage|\bgc\b|WeakRef|LeakFinder|WebAssembly|stats\b|vi\.(mock|doMock|resetModules|stubGlobal)/;

/**
 * The test files that may share a Node process.
 * @returns {string[]} Paths from the repository's root.
 */
export function listSharingFiles() {
  return PACKAGES.map((name) => `packages/${name}/test/`)
    .flatMap((folder) =>
      readdirSync(repositoryRoot + folder, { recursive: true }).map((path) => folder + path.replaceAll('\\', '/')),
    )
    .filter((path) => /(?<!\.browser|\.e2e)\.test\.ts$/.test(path))
    .filter((path) => !NEEDS_OWN_PROCESS.test(readFileSync(repositoryRoot + path, 'utf8')));
}
