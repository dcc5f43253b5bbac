// Node 20 cannot run TypeScript, so Vite loads the command.
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

const { module } = await runnerImport(fileURLToPath(new URL('cli/workspace.ts', import.meta.url)));
await module.main(process.argv.slice(2));
