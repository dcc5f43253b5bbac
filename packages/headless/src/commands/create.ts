import { createProject } from '../starter/create-project.js';
import { findOwnPackage } from '../starter/installed-packages.js';
import { type Arguments, type Command, EXIT_SUCCESS, UsageError } from './command.js';
import type { Terminal } from './terminal.js';

function quoteForShell(path: string): string {
  if (/^[\w./@+:-]+$/.test(path)) return path;
  return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

async function run({ operands }: Arguments, terminal: Terminal): Promise<number> {
  const [folder] = operands;
  if (operands.length !== 1 || folder === '') throw new UsageError('name one folder, such as my-game.');
  const tickwork = findOwnPackage();
  await createProject(folder, tickwork);
  terminal.print([
    `Created ${folder} with Tickwork ${tickwork.manifest.version}. To play it:`,
    '',
    ...(folder === '.' ? [] : [`  cd ${quoteForShell(folder)}`]),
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
