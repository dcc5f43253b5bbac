// A production build of ./page, served under a strict content security policy with models to load.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { engineSources } from '@tickwork/config/vite';
import { launchChromium } from '@tickwork/testing/chromium';
import { injectProbes } from '@tickwork/testing/vitals';
import { build, preview } from 'vite';
import { afterAll, beforeAll, vi } from 'vitest';
import { compressedSheets, compressingIo } from '../../../../packages/assets/test/support/compressed-models.js';
import { richDocument } from '../../../../packages/assets/test/support/rich-model.js';

export const BACKENDS = ['webgpu', 'webgl2'];

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Call it at the top of a test file. */
export function useSite() {
  const folder = mkdtempSync(join(tmpdir(), 'tickwork-endurance-'));
  let server;

  beforeAll(async () => {
    vi.stubEnv('NODE_ENV', 'production');
    const config = {
      root: join(import.meta.dirname, 'page'),
      configFile: false,
      logLevel: 'error',
      appType: 'mpa',
      plugins: [engineSources()],
      worker: { format: 'es', plugins: () => [engineSources()] },
      // Stack traces stay readable.
      build: { outDir: folder, emptyOutDir: true, minify: false },
    };
    await build(config);
    const models = { ...(await compressedSheets()), rich: await compressingIo.writeBinary(richDocument()) };
    for (const [name, bytes] of Object.entries(models)) writeFileSync(join(folder, `${name}.glb`), bytes);
    writeFileSync(join(folder, 'cut.glb'), models.plain.subarray(0, 500));
    writeFileSync(join(folder, 'favicon.ico'), '');
    const headers = { 'Content-Security-Policy': POLICY };
    server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0, headers } });
  });
  afterAll(async () => {
    await server?.close();
    rmSync(folder, { recursive: true });
  });

  /** Runs `use(page)` in a browser of its own, and then fails on anything uncaught, refused or invalid. */
  return async function visit(expect, use) {
    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ viewport: { width: 200, height: 200 } });
      const problems = [];
      page.on('pageerror', (error) => problems.push(error.stack));
      page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
      await injectProbes(page);
      await page.goto(server.resolvedUrls.local[0]);
      await use(page).finally(() => expect(problems).toEqual([]));
      expect(await page.evaluate(() => gpuProbe.takeErrors())).toEqual([]);
    } finally {
      await browser.close();
    }
  };
}
