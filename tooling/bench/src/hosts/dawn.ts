import { fork } from 'node:child_process';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import type { Launch } from '../cli/run-rows.js';
import type { Outcome } from '../measure/plan.js';

/** Measures in a new Node process, on whatever GPU Dawn finds. */
export const launchOnDawn: Launch = (folder, plan, progress) =>
  new Promise((resolve, reject) => {
    const child = fork(join(folder, 'dawn/index.js'), {
      execArgv: [`--max-old-space-size=${Math.floor(totalmem() / 2 ** 21)}`],
      serialization: 'advanced',
      // The engines print banners, and standard output is for the report.
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    let outcome: Outcome | null = null;
    child.on('message', (message: string | Outcome) => {
      if (typeof message === 'string') return progress(message);
      outcome = message;
      child.kill();
    });
    child.on('error', reject);
    child.on('exit', (code, signal) =>
      outcome ? resolve(outcome) : reject(new Error(`The measuring process ended with ${signal ?? `code ${code}`}.`)),
    );
    child.send(plan);
  });
