import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { engineSources } from '@tickwork/config/vite';
import { launchChromium } from '@tickwork/testing/chromium';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const outDir = mkdtempSync(join(tmpdir(), 'tickwork-app-'));
const config = {
  root: fileURLToPath(new URL('fixtures', import.meta.url)),
  configFile: false,
  logLevel: 'silent',
  plugins: [engineSources()],
  define: { 'process.env.NODE_ENV': '"production"' },
  build: { outDir, emptyOutDir: true },
  preview: { host: '127.0.0.1', port: 0 },
};
let chunks = [];
let server = null;

beforeAll(async () => {
  chunks = (await build(config)).output.filter(({ type }) => type === 'chunk');
  server = await preview(config);
});

afterAll(async () => {
  await server?.close();
  rmSync(outDir, { recursive: true });
});

/** Opens the page, and lists the backends whose code it fetched. Any error on it fails the test. */
async function openPage(browser, options = {}) {
  const page = await browser.newPage(options);
  const [errors, files] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => files.push(basename(request.url())));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForFunction(() => globalThis.app?.time.frame > 0);
  const modules = chunks.filter(({ fileName }) => files.includes(basename(fileName))).flatMap((each) => each.moduleIds);
  const fetched = ['webgpu', 'webgl2'].filter((name) => modules.some((id) => id.includes(`/render-${name}/`)));
  return { page, fetched };
}

function waitFrames(page, count) {
  return page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, count);
}

test('a production bundle holds neither the statistics nor the checks of options', () => {
  const code = chunks.map((chunk) => chunk.code).join('');
  expect(code).toContain('Application.resize');
  for (const text of ['cpuFrameTime', 'beginPhysicsStep', 'is no option']) expect(code).not.toContain(text);
});

describe.each([
  ['with a WebGPU adapter', undefined, 'webgpu', []],
  ['with no WebGPU adapter', [], 'webgl2', [['webgpu', 'webgl2', 'BACKEND_UNAVAILABLE']]],
])('in a browser %s', (_, flags, backend, expectedFallbacks) => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium(flags);
    return () => browser.close();
  });

  test(`"auto" draws with ${backend}, fetches only its code, and stats is null`, async () => {
    const { page, fetched } = await openPage(browser);
    const state = await page.evaluate(async () => {
      const pixels = await app.renderer.readPixels();
      const middle = (75 * 300 + 150) * 4;
      const [corner, [red, , blue]] = [[...pixels.slice(0, 3)], pixels.slice(middle)];
      return { backend: app.renderer.backend, stats: app.stats, fallbacks, corner, isOrange: red > blue + 50 };
    });
    expect(fetched).toEqual([backend]);
    expect(state).toEqual({ backend, stats: null, fallbacks: expectedFallbacks, corner: [17, 34, 51], isOrange: true });
  });

  test('an unstyled canvas keeps its size at pixel ratio 2, and its buffer follows 1, 1.25 and 3', async () => {
    const { page } = await openPage(browser, { deviceScaleFactor: 2, viewport: { width: 400, height: 300 } });
    const session = await page.context().newCDPSession(page);
    const sizes = () => page.evaluate(() => [app.width, app.canvas.clientWidth, app.resolution, app.canvas.width]);
    await waitFrames(page, 6);
    expect(await sizes()).toEqual([300, 300, 2, 600]);

    for (const [index, deviceScaleFactor] of [1, 1.25, 3].entries()) {
      const metrics = { width: 401 + index, height: 300, mobile: false, deviceScaleFactor };
      await session.send('Emulation.setDeviceMetricsOverride', metrics);
      await page.waitForFunction((ratio) => devicePixelRatio === ratio, deviceScaleFactor);
      await waitFrames(page, 2);
      expect(await sizes()).toEqual([300, 300, deviceScaleFactor, 300 * deviceScaleFactor]);
    }
  });

  test('prefersReducedMotion follows the setting of the browser', async () => {
    const { page } = await openPage(browser, { reducedMotion: 'reduce' });
    expect(await page.evaluate(() => app.reducedMotion)).toBe(true);
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    expect(await page.evaluate(() => app.reducedMotion)).toBe(false);
  });
});

/** Opens the page in a tab that Playwright does not manage, since it keeps its own pages visible. */
async function openRealTab(session) {
  const { targetId } = await session.send('Target.createTarget', { url: server.resolvedUrls.local[0] });
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const evaluate = async (expression) => {
    const reply = new Promise((resolve) => session.once('Target.receivedMessageFromTarget', resolve));
    const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression, returnByValue: true } });
    await session.send('Target.sendMessageToTarget', { sessionId, message });
    return JSON.parse((await reply).message).result?.result.value;
  };
  const until = (expression) => expect.poll(() => evaluate(expression), { timeout: 60_000 }).toBe(true);
  return { targetId, evaluate, until };
}

test('the frame driver runs no frame and counts no time while the page is hidden', async () => {
  const browser = await launchChromium([]);
  onTestFinished(() => browser.close());
  const session = await browser.newBrowserCDPSession();
  const tab = await openRealTab(session);
  await tab.until('globalThis.app?.time.frame > 2');

  const { windowId } = await session.send('Browser.getWindowForTarget', { targetId: tab.targetId });
  const setWindow = (windowState) => session.send('Browser.setWindowBounds', { windowId, bounds: { windowState } });
  await setWindow('minimized');
  await tab.until('document.hidden');
  await tab.evaluate('globalThis.deltas = []; app.on("update", (time) => deltas.push(time.unscaledDeltaTime))');
  await new Promise((resolve) => setTimeout(resolve, 300));
  expect(await tab.evaluate('deltas')).toEqual([]);

  await setWindow('normal');
  await tab.until('deltas.length > 2');
  const [first, ...later] = await tab.evaluate('deltas');
  expect(first).toBe(0);
  expect(Math.max(...later)).toBeGreaterThan(0);
});
