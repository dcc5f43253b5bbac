import { launchChromium, SOFTWARE_GPU_FLAGS } from '@tickwork/testing/chromium';
import { preview } from 'vite';
import type { Launch } from '../cli/run-rows.js';
import type { Outcome } from '../measure/plan.js';

/** These unlock the browser's finest timers. */
const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** An unclamped frame of a large scene takes the software GPU long enough to look like a hang. */
const FLAGS = [...SOFTWARE_GPU_FLAGS, '--disable-gpu-watchdog'];

/** Measures in a new browser, so that no heap, compiled code or shader cache is left from the row before. */
export const launchInBrowser: Launch = async (folder, plan, progress) => {
  const server = await preview({
    configFile: false,
    logLevel: 'error',
    root: folder,
    appType: 'mpa',
    build: { outDir: '.' },
    preview: { host: '127.0.0.1', port: 0, headers: ISOLATION_HEADERS },
  });
  try {
    const browser = await launchChromium(FLAGS);
    try {
      const page = await browser.newPage();
      const session = await page.context().newCDPSession(page);
      await page.exposeFunction('inspect', session.send.bind(session));
      await page.exposeFunction('progress', progress);
      page.on('pageerror', (error) => progress(`the page threw ${error.stack}`));
      page.on('console', (message) => message.type() === 'error' && progress(`the page logged ${message.text()}`));
      await page.goto(server.resolvedUrls?.local[0] ?? '');
      const parameters = JSON.stringify([plan, `Chromium ${browser.version()}`]);
      return await page.evaluate<Outcome>(`import('/page/index.js').then(({ measure }) => measure(...${parameters}))`);
    } finally {
      await browser.close();
    }
  } finally {
    await server.close();
  }
};
