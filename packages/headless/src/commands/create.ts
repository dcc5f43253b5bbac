import { normalize, resolve } from 'node:path';
import { createProject } from '../starter/create-project.js';
import { PACKAGE_NAMES, readEnginePackages } from '../starter/engine-packages.js';
import { findOwnPackage, SCOPE } from '../starter/installed-packages.js';
import { tarballName } from '../starter/pack-package.js';
import { type Arguments, type Command, EXIT_SUCCESS, UsageError } from './command.js';
import type { Terminal } from './terminal.js';

function quoteForShell(path: string): string {
  if (/^[\w./@+:-]+$/.test(path)) return path;
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

async function run({ operands }: Arguments, terminal: Terminal): Promise<number> {
  if (operands.length !== 1 || operands[0] === '') throw new UsageError('name one folder, such as my-game.');
  // To cd, a leading hyphen would start an option.
  const folder = normalize(operands[0]).replace(/^-/, './-');
  const tickwork = findOwnPackage();
  const included = await createProject(folder, () => readEnginePackages(tickwork));
  const absent = PACKAGE_NAMES.filter((name) => !included.includes(SCOPE + name));
  if (absent.length > 0) {
    const { version } = tickwork.manifest;
    const tarballs = absent.map((name) => `./vendor/${tarballName({ name: SCOPE + name, version })}`);
    terminal.note(
      `warning: these packages are neither installed here nor beside the tarballs that are, so the project lacks them: ${absent.join(', ')}. To add them, run "npm run pack" in a clone of Tickwork ${version}, copy their tarballs from dist/packs to the project's vendor folder, and there run "npm install ${tarballs.join(' ')}".`,
    );
  }
  terminal.print([
    `Created ${folder} with Tickwork ${tickwork.manifest.version}. To play it:`,
    '',
    ...(resolve(folder) === process.cwd() ? [] : [`  cd ${quoteForShell(folder)}`]),
    '  npm install',
    '  npm run dev',
  ]);
  return EXIT_SUCCESS;
}

export const createCommand: Command = {
  usage: '<folder>',
  summary: 'Start a Vite and TypeScript game in a new or empty folder',
  options: {},
  examples: ['my-game'],
  run,
};
