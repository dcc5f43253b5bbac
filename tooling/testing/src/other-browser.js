// Runs the browser tests in a window of any browser. It cannot be driven, so tests that need real input fail there.
import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { defineBrowserProvider } from '@vitest/browser';

/**
 * @param {string} program Opens the address that it is given.
 * @returns {import('vitest/node').BrowserConfigOptions}
 */
export function otherBrowser(program) {
  const name = basename(program);
  let browser;
  const providerFactory = () => ({
    name,
    supportsParallelism: false,
    getCommandsContext: () => ({}),
    openPage: (_session, url) =>
      new Promise((resolve, reject) => {
        browser = spawn(program, [url], { stdio: 'ignore' }).on('spawn', resolve).on('error', reject);
      }),
    close: async () => browser?.kill(),
  });
  const provider = defineBrowserProvider({ name, providerFactory });
  return { provider, headless: false, ui: false, instances: [{ browser: name }] };
}
