import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { launchOnDawn } from '../hosts/dawn.js';
import { UsageError, withOptions } from './options.js';
import { runRows } from './run-rows.js';

/** The command inside a packed file, whose bundles are already in `folder`. */
export function main(folder: string, args: string[]): Promise<void> {
  return withOptions(['--node', ...args], (options) => {
    if (options.sources || options.pack) throw new UsageError('--sources and --pack need the repository.');
    const missing = options.engines.find(({ id }) => !existsSync(join(folder, id)));
    if (missing) throw new UsageError(`This file was packed without ${missing.id}. Choose others with --engines.`);
    if (options.profile && !existsSync(join(folder, 'rows/index.js.map'))) {
      throw new UsageError('--profile: this file is minified. Pack it with --profile too.');
    }
    return runRows(folder, options, launchOnDawn, ['node', basename(process.argv[1]), ...args].join(' '));
  });
}
