import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '@tickwork/testing/chromium';
import { build, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';

const root = fileURLToPath(new URL('fixtures', import.meta.url));

test('the built package works in plain Node', () => {
  const script = `const { dropInTwoWorlds } = await import('./drop.js'); console.log(String(await dropInTwoWorlds()));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: root, encoding: 'utf8' });
  expect(output.trim()).toBe('-1,-2');
});

test('a production bundle downloads no solver until a world starts, and then only the chosen one, once', async () => {
  const outDir = mkdtempSync(join(tmpdir(), 'tickwork-physics-'));
  onTestFinished(() => rmSync(outDir, { recursive: true }));
  const config = {
    root,
    configFile: false,
    logLevel: 'silent',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: { outDir, emptyOutDir: true, reportCompressedSize: false },
    preview: { host: '127.0.0.1', port: 0 },
  };
  const { output } = await build(config);
  const solversIn = (file) =>
    ['deterministic', 'simd'].filter((solver) =>
      output
        .find(({ fileName }) => basename(fileName) === file)
        ?.moduleIds?.some((id) => id.includes(`rapier3d-${solver}`)),
    );
  const server = await preview(config);
  onTestFinished(() => server.close());
  const browser = await launchChromium([]);
  onTestFinished(() => browser.close());

  for (const solver of ['deterministic', 'simd']) {
    const page = await browser.newPage();
    const downloaded = [];
    page.on('request', (request) => downloaded.push(...solversIn(basename(request.url()))));
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction(() => 'dropInTwoWorlds' in globalThis);
    expect(downloaded).toEqual([]);
    expect(await page.evaluate((name) => globalThis.dropInTwoWorlds(name), solver)).toEqual([-1, -2]);
    expect(downloaded).toEqual([solver]);
  }
});
