// Runs the built package in other processes.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const PACKAGE_FOLDER = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Resolves when the program has ended. One that does not end by itself is killed, and has a `signal`. */
export function run(program, args, cwd) {
  // The test runner sets these, and they would change what is built and where modules are found.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|NODE_PATH)$/.test(name)));
  return new Promise((resolve) => {
    const options = { cwd, env, timeout: 150_000, shell: program === 'npm' && process.platform === 'win32' };
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, signal: error?.signal ?? null, stdout, stderr }),
    );
  });
}

export function node(args, cwd = PACKAGE_FOLDER) {
  return run(process.execPath, args, cwd);
}
