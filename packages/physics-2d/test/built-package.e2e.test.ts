import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '@tickwork/testing/chromium';
import { build, preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

const outDir = mkdtempSync(join(tmpdir(), 'tickwork-physics-2d-'));
const config = {
  root: fileURLToPath(new URL('fixtures', import.meta.url)),
  configFile: false,
  logLevel: 'silent',
  define: { 'process.env.NODE_ENV': '"production"' },
  build: { outDir, emptyOutDir: true, reportCompressedSize: false },
};

beforeAll(() => build(config));
afterAll(() => rmSync(outDir, { recursive: true }));

async function runUnder(scriptSources) {
  const headers = { 'Content-Security-Policy': `default-src 'none'; img-src data:; script-src ${scriptSources}` };
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0, headers } });
  onTestFinished(() => server.close());
  const browser = await launchChromium([]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  return page.evaluate(() => globalThis.outcome);
}

test('the solver runs under a policy that allows WebAssembly, but neither eval nor connections', async () => {
  expect(await runUnder("'self' 'wasm-unsafe-eval'")).toEqual({ height: expect.closeTo(0.5, 1), mayEval: false });
});

test('under a policy that forbids WebAssembly, the error names what to allow', async () => {
  expect(await runUnder("'self'")).toEqual({
    code: 'SOLVER_UNAVAILABLE',
    message: expect.stringContaining("content security policy allows 'wasm-unsafe-eval'"),
  });
});
