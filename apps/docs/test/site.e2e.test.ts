import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { launchChromium } from '@tickwork/testing/chromium';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findExamples, findGuides, findPackages } from '../src/repository.js';
import { serve } from '../src/site/serve.js';
import { look, openPage } from './support.js';

const BUILD = fileURLToPath(new URL('../src/build.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'tickwork-docs-'));
let server;
let browser;
let home: string;

beforeAll(async () => {
  // A missing doc comment or a broken link fails here, with the list.
  await promisify(execFile)(process.execPath, [BUILD, '--out', folder]);
  server = await serve(folder, { base: '/some/folder/', port: 0 });
  home = server.resolvedUrls.local[0];
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  await server?.close();
  rmSync(folder, { recursive: true, force: true });
});

test('every package, guide and example has a page', () => {
  const pages = [
    ...findPackages().map(({ slug }) => `modules/${slug}.html`),
    ...findGuides().map(({ slug }) => `guides/${slug}.html`),
    ...findExamples().map(({ slug }) => `examples/${slug}.html`),
  ];
  expect(pages).toContain('modules/core.html');
  expect(pages.filter((page) => !existsSync(join(folder, page)))).toEqual([]);
});

test('searching for DRef leads to its page, and links go on to other packages', async () => {
  const { page, errors } = await openPage(browser, 1280, 720);
  await page.goto(home);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.locator('#tsd-search-input').fill('DRef');
  await page.locator('#tsd-search-results a').first().click();

  await page.waitForURL('**/classes/lifetime.DRef.html');
  expect(await page.locator('h1').textContent()).toContain('Class DRef');
  expect(await page.locator('.col-content').textContent()).toContain('toWeakRef');

  await page.goto(`${home}functions/lifetime.hold.html`);
  await page.locator('.col-content').getByRole('link', { name: 'DestroyScope' }).first().click();
  await page.waitForURL('**/classes/core.DestroyScope.html');
  expect(errors).toEqual([]);
});

test('an example that is opened from the sidebar runs in the page', async () => {
  const { page, errors } = await openPage(browser, 800, 520);
  await page.goto(home);
  await page.locator('.site-menu').getByRole('link', { name: 'Custom shader' }).click();
  const frame = await (await page.waitForSelector('iframe.example')).contentFrame();
  await frame.waitForFunction(() => globalThis.playground?.app?.stats.drawCalls > 0, null, { polling: 100 });
  const firstFrame = await frame.evaluate(() => playground.app.time.frame);
  await frame.waitForFunction((first) => playground.app.time.frame > first, firstFrame, { polling: 100 });
  await frame.evaluate(() => playground.app.stop());

  const colours = new Set((await look(page, frame.locator('canvas'))).map(String));
  expect(colours.size).toBeGreaterThan(1000);
  expect(errors).toEqual([]);
});
