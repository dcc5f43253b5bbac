import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { playwright } from '@vitest/browser-playwright';
import sirv from 'sirv';
import { defineConfig } from 'vitest/config';
import { chromiumLaunchOptions } from './src/chromium.js';
import { otherBrowser } from './src/other-browser.js';
import { samplesFolder } from './src/samples.js';

const TEST_FOLDERS = '{packages,apps,tooling}/*/test/**';

/** Serves the sample files to browser tests under /samples/. */
const serveSamples = {
  name: 'tickwork-samples',
  configureServer(server) {
    if (samplesFolder) server.middlewares.use('/samples', sirv(samplesFolder, { dev: true }));
  },
};

function chooseBrowser() {
  if (process.env.TICKWORK_BROWSER) return otherBrowser(process.env.TICKWORK_BROWSER);
  const provider = playwright({ launchOptions: chromiumLaunchOptions() });
  return { provider, headless: true, instances: [{ browser: 'chromium' }] };
}

export default defineConfig({
  root: repositoryRoot,
  test: {
    projects: [
      {
        root: repositoryRoot,
        plugins: [engineSources()],
        test: {
          name: 'node',
          include: [`${TEST_FOLDERS}/*.test.ts`],
          exclude: ['**/node_modules/**', '**/*.{browser,e2e}.test.ts'],
          execArgv: ['--expose-gc'],
          maxWorkers: '100%',
          testTimeout: 60_000,
          sequence: { groupOrder: 0 },
        },
      },
      {
        root: repositoryRoot,
        plugins: [engineSources(), serveSamples],
        // A dependency found in mid-run would reload the page under a test.
        optimizeDeps: { noDiscovery: true },
        test: {
          name: 'browser',
          include: [`${TEST_FOLDERS}/*.browser.test.ts`],
          provide: {
            hasSamples: samplesFolder !== undefined,
            comparesEverything: process.env.TICKWORK_COMPARE === 'all',
          },
          testTimeout: 120_000,
          hookTimeout: 120_000,
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          browser: { enabled: true, screenshotFailures: false, ...chooseBrowser() },
        },
      },
      {
        root: repositoryRoot,
        test: {
          name: 'e2e',
          include: [`${TEST_FOLDERS}/*.e2e.test.ts`],
          testTimeout: 180_000,
          hookTimeout: 300_000,
          fileParallelism: false,
          // Beside the browser tests: each mostly waits for one thread, such as a shader's compilation or npm.
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
