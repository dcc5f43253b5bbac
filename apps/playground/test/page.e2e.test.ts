import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '@tickwork/testing/chromium';
import { expect, onTestFinished, test } from 'vitest';
import { EXAMPLES, ROOT, useSite, VITE } from './harness.js';

const site = useSite();
const SMALL_SWARM = 'example=swarm&meshes=1000';
const PATIENCE = { timeout: 30_000 };

test('the development server prints its URL, and runs an example with statistics', async () => {
  const env = { ...process.env, NODE_ENV: 'development', NO_COLOR: '1' };
  const server = spawn(process.execPath, [VITE, '--bypass-lock', '--port', '0'], { cwd: ROOT, env });
  onTestFinished(() => void server.kill());
  let output = '';
  server.stdout.on('data', (text) => {
    output += text;
  });
  await expect.poll(() => output, PATIENCE).toMatch(/http:\/\/localhost:\d+\//);

  const visit = await site.prepare();
  await visit.page.goto(`${/http:\S+/.exec(output)![0]}?${SMALL_SWARM}`);
  await visit.settle();
  expect((await visit.step()).triangles).toBeGreaterThan(1000);
  await visit.expectNoErrors();
});

test('every file is listed, and only the open example and its backend are downloaded', async () => {
  const { page } = await site.open(`${SMALL_SWARM}&backend=webgl2`);
  const links = await page.locator('#examples a').evaluateAll((anchors) => anchors.map(({ href }) => href));
  const names = links.map((link) => new URL(link).searchParams.get('example'));
  expect(names[0]).toBe('viewer');
  expect(names.toSorted()).toEqual(EXAMPLES.toSorted());

  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(urls.filter((url) => !url.startsWith(site.url))).toEqual([]);
  expect(urls.filter((url) => /swarm/.test(url))).toHaveLength(1);
  expect(urls.filter((url) => /viewer|orrery/.test(url))).toEqual([]);
  const scripts = urls.map((url) => readFileSync(join(site.folder, 'site', url.slice(site.url.length)), 'utf8'));
  expect(scripts.filter((script) => script.includes('drawElementsInstanced'))).toHaveLength(1);
  expect(scripts.filter((script) => script.includes('createCommandEncoder'))).toHaveLength(0);
});

test('the backend switch restarts the example on the other backend, with its controls as they were', async () => {
  const visit = await site.open(SMALL_SWARM);
  const note = () => visit.page.locator('#backend-note').textContent();
  await expect.poll(note, PATIENCE).toBe('Running on WebGPU');
  await visit.page.getByRole('slider').press('ArrowRight');

  await visit.chooseBackend('WebGL2');
  await expect.poll(note, PATIENCE).toBe('Running on WebGL2');
  expect(await visit.backend()).toBe('webgl2');
  expect(await visit.gpuObjects()).not.toHaveProperty('GPUDevice');
  expect(await visit.page.getByRole('slider').inputValue()).toBe('2000');
  expect(visit.page.url()).toContain('backend=webgl2');

  await visit.page.getByRole('radio', { name: 'WebGL2' }).press('ArrowLeft');
  await visit.settle();
  expect(await visit.backend()).toBe('webgpu');
  await visit.expectNoErrors();
});

test('without WebGPU, Auto runs WebGL2 and says why, and choosing WebGPU gives the reason', async () => {
  const browser = await launchChromium([]);
  onTestFinished(() => browser.close());
  const visit = await site.open(SMALL_SWARM, { browser });
  await expect
    .poll(() => visit.page.locator('#backend-note').textContent(), PATIENCE)
    .toBe('Running on WebGL2. WebGPU is unavailable: the browser offers no GPU adapter.');

  await visit.chooseBackend('WebGPU');
  expect(await visit.messages()).toEqual([expect.stringMatching(/WebGPU is unavailable.*adapter/)]);
  await visit.chooseBackend('Auto');
  expect(await visit.backend()).toBe('webgl2');
  expect(await visit.messages()).toEqual([]);
  await visit.expectNoErrors();
});

test('the menu works by keyboard on a narrow screen, and the back button returns', async () => {
  const visit = await site.open(SMALL_SWARM, { viewport: { width: 320, height: 560 } });
  const { page } = visit;
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const link = page.getByRole('link', { name: 'Model viewer' });
  expect(await link.isVisible()).toBe(false);
  await page.getByRole('button', { name: 'Examples' }).press('Enter');
  expect(await page.locator('a:focus').textContent()).toContain('Swarm');
  await link.press('Enter');
  await visit.settle();
  expect(await link.isVisible()).toBe(false);
  expect(new URL(page.url()).search).toBe('?example=viewer');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

  await page.goBack();
  await visit.settle();
  expect(await page.getByRole('slider').inputValue()).toBe('1000');
  await visit.expectNoErrors();
});

test('the source panel shows the very file, highlighted, and the statistics can be shown', async () => {
  const { page } = await site.open(SMALL_SWARM);
  await page.getByRole('button', { name: 'Source' }).click();
  await page.locator('#source .keyword').first().waitFor();
  expect(await page.locator('#source code').textContent()).toBe(
    readFileSync(join(ROOT, 'src/examples/swarm.ts'), 'utf8'),
  );

  expect(await page.locator('.tickwork-stats').isVisible()).toBe(false);
  await page.getByRole('button', { name: 'Stats' }).click();
  await page.evaluate(() => playground.app.start());
  await expect.poll(() => page.locator('.tickwork-stats').innerText(), PATIENCE).toMatch(/Draws\s+3/);
});

test('an address that makes no sense still opens, and says so as text', async () => {
  const visit = await site.open('example=<img src=x>&backend=metal&model=gone.glb');
  expect(await visit.messages()).toEqual(['There is no example named "<img src=x>".']);
  expect(await visit.status()).toBe('Orrery');
  await visit.expectNoErrors();
});

test('embedded, it hides the list, links to the full page, and rests while it is scrolled away', async () => {
  const { page } = await site.prepare({ viewport: { width: 1000, height: 300 } });
  await page.setContent(
    `<iframe width="960" height="200" src="${site.url}?${SMALL_SWARM}&embed"></iframe><div style="height: 3000px"></div>`,
  );
  const frame = page.frames()[1];
  const isRunning = () => frame.evaluate(() => playground.app?.running);
  await expect.poll(isRunning, PATIENCE).toBe(true);
  expect(await frame.locator('#examples').isVisible()).toBe(false);
  expect(await frame.getByRole('link', { name: 'Open in the playground' }).getAttribute('href')).toBe(
    `${site.url}?${SMALL_SWARM}`,
  );

  await page.evaluate(() => scrollTo(0, 2000));
  await expect.poll(isRunning, PATIENCE).toBe(false);
  await page.evaluate(() => scrollTo(0, 0));
  await expect.poll(isRunning, PATIENCE).toBe(true);
});
