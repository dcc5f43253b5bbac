// Usage: node run-tests.js [--long] [package, app or tool | part of a path | option of vitest]...
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '@tickwork/config/vite';
import { parseCLI, startVitest } from 'vitest/node';

/**
 * A name stands for that folder alone: as part of a path, `physics` would also match `physics-2d`.
 * @param {string} filter
 * @returns {string}
 */
function resolveFilter(filter) {
  const name = filter.replace(/^@tickwork\//, '');
  const folders = ['packages', 'apps', 'tooling'].map((parent) => `${parent}/${name}/test/`);
  return folders.find((folder) => existsSync(join(repositoryRoot, folder))) ?? filter;
}

const given = process.argv.slice(2);
if (given.includes('--long')) process.env.TICKWORK_LONG = '1';
const { filter, options } = parseCLI(['vitest', 'run', ...given.filter((each) => each !== '--long')]);
const config = join(repositoryRoot, 'tooling/testing/vitest.config.js');
const vitest = await startVitest('test', filter.map(resolveFilter), { ...options, config });
await vitest.exit();
