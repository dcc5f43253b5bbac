// The root's `prepare` and `prepack` scripts. They build `tickwork` once when another project installs it from git, or
// when it is packed, and do nothing while someone works in the repository.
import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { REPOSITORY_ROOT } from './workspace.js';

/**
 * @param {NodeJS.ProcessEnv} environment What the package manager says about this run.
 * @returns {boolean}
 */
function isBuildWanted({ npm_lifecycle_event: script, npm_command: command, npm_config_user_agent: agent, INIT_CWD }) {
  // pnpm builds a git dependency through `prepack`. So would `npm run pack`, by the accident of its name.
  if (script === 'prepack') return !command?.startsWith('run');
  // npm runs `prepare` twice for a git dependency: in an install within the clone, then from the user's project.
  const startedInside = `${realpathSync(INIT_CWD ?? '.')}${sep}`.startsWith(`${realpathSync(REPOSITORY_ROOT)}${sep}`);
  return !startedInside && !agent?.startsWith('pnpm/');
}

if (isBuildWanted(process.env)) {
  // Loading the compilers would slow every install of the workspace.
  const { buildBundlePackage } = await import('./build/layouts.js');
  await buildBundlePackage();
}
