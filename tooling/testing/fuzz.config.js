// `npm run fuzz`: the fuzz tests at full length, and the crafted files against the clock, in a small heap.
import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: repositoryRoot,
  plugins: [engineSources()],
  test: {
    include: ['packages/*/test/**/{fuzz,crafted}.test.ts'],
    env: { TICKWORK_FUZZ_RUNS: process.env.TICKWORK_FUZZ_RUNS ?? '20000' },
    execArgv: ['--expose-gc', '--max-old-space-size=512'],
    fileParallelism: false,
    testTimeout: 0,
  },
});
