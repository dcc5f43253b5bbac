import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { playwright } from '@vitest/browser-playwright';
import sirv from 'sirv';
import { defineConfig } from 'vitest/config';
import { chromiumLaunchOptions } from './src/chromium.js';
import { otherBrowser } from './src/other-browser.js';
import { samplesFolder } from './src/samples.js';
import { listSharingFiles } from './src/sharing-files.js';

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

const isLong = process.env.TICKWORK_LONG !== undefined;
const provide = { isLong, hasSamples: samplesFolder !== undefined };
const exclude = ['**/node_modules/**', ...(isLong ? [] : ['**/*.long.*'])];

const nodeProject = (name, include, others, isolate) => ({
  root: repositoryRoot,
  plugins: [engineSources()],
  test: {
    name,
    include,
    exclude: [...exclude, '**/*.{browser,e2e}.test.ts', ...others],
    isolate,
    provide,
    execArgv: ['--expose-gc'],
    testTimeout: isLong ? 600_000 : 120_000,
    hookTimeout: 120_000,
  },
});
const sharingFiles = listSharingFiles();

// The projects run side by side, so that no core waits for the end of a group.
export default defineConfig({
  root: repositoryRoot,
  test: {
    maxWorkers: '100%',
    projects: [
      nodeProject('node', [`${TEST_FOLDERS}/*.test.ts`], sharingFiles, true),
      nodeProject('node-shared', sharingFiles, [], false),
      {
        root: repositoryRoot,
        plugins: [engineSources(), serveSamples],
        // A dependency found in mid-run would reload the page under a test.
        optimizeDeps: { noDiscovery: true },
        test: {
          name: 'browser',
          include: [`${TEST_FOLDERS}/*.browser.test.ts`],
          exclude,
          provide,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          // One page for all files: fetching the engine's modules takes longer than most files' tests.
          isolate: false,
          // Set for the project instead, `fileParallelism` would put it in a group of its own.
          browser: { enabled: true, fileParallelism: false, screenshotFailures: false, ...chooseBrowser() },
        },
      },
      {
        root: repositoryRoot,
        test: {
          name: 'e2e',
          include: [`${TEST_FOLDERS}/*.e2e.test.ts`],
          exclude,
          provide,
          globalSetup: 'tooling/testing/src/run-folder.js',
          testTimeout: 240_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
