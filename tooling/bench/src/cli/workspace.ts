import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { repositoryRoot } from '@tickwork/config/vite';
import { launchInBrowser } from '../hosts/browser.js';
import { launchOnDawn } from '../hosts/dawn.js';
import { buildFolder } from './bundle.js';
import { withOptions } from './options.js';
import { pack } from './pack.js';
import { runRows } from './run-rows.js';

/** Done here and not by the root script, so that `--sources`, `--help` and a mistyped option wait for no build. */
function buildPackages(): void {
  const { status } = spawnSync('pnpm -s run workspace:build', {
    shell: true,
    cwd: repositoryRoot,
    stdio: ['ignore', process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
}

/** The command in the repository: it bundles the engines, then runs or packs them. */
export function main(args: string[]): Promise<void> {
  return withOptions(args, async (options) => {
    if (!options.sources) buildPackages();
    const folder = mkdtempSync(join(tmpdir(), 'tickwork-bench-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
    console.error('Bundling the engines.');
    await buildFolder(folder, options);
    if (options.pack) {
      await pack(folder, options.pack);
      console.log(`Wrote ${options.pack}. Run it with Node; it takes the same options.`);
      return;
    }
    const command = ['npm run bench', ...(args.length > 0 ? ['--', ...args] : [])].join(' ');
    await runRows(folder, options, options.node ? launchOnDawn : launchInBrowser, command);
  });
}
