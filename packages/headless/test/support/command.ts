// Runs the command in this process.
import { onTestFinished } from 'vitest';
import { runCommandLine } from '../../src/commands/command-line.js';
import { temporaryFolder } from './fixtures.js';

export function enterFolder(files = {}) {
  const before = process.cwd();
  process.chdir(temporaryFolder(files));
  onTestFinished(() => process.chdir(before));
}

export async function tickwork(...args) {
  const result = { stdout: '', stderr: '', code: -1 };
  const stream = (name) => ({ write: (text) => (result[name] += text) });
  result.code = await runCommandLine(args, { stdout: stream('stdout'), stderr: stream('stderr') });
  return result;
}
