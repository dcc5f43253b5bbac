// Builds the playground, serves it from a folder that it was not told of, and drives it in Chromium.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { launchChromium } from '@tickwork/testing/chromium';
import { injectProbes } from '@tickwork/testing/vitals';
import { decode } from 'fast-png';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const VITE = join(ROOT, 'node_modules/vite/bin/vite.js');
export const BACKENDS = ['webgpu', 'webgl2'];
export const EXAMPLES = readdirSync(join(ROOT, 'src/examples'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -'.ts'.length));

/** The files of one run share a build. Two that start together may both build it, and the first to finish is kept. */
async function buildOnce() {
  const shared = join(inject('runFolder'), 'playground');
  if (existsSync(shared)) return shared;
  const own = mkdtempSync(`${shared}-`);
  const env = { ...process.env, NODE_ENV: 'production' };
  await promisify(execFile)(process.execPath, [VITE, 'build', '--bypass-lock', '--outDir', own], { cwd: ROOT, env });
  if (!existsSync(shared)) renameSync(own, shared);
  return shared;
}

/** Call it at the top of a test file. `site.open(query)` gives a {@link Visit}, which closes with the test. */
export function useSite() {
  const site = {
    url: '',
    folder: '',
    browser: undefined,
    async open(query, options) {
      const visit = await site.prepare(options);
      await visit.page.goto(`${site.url}?${query}`);
      await visit.settle();
      return visit;
    },
    /** A visit that has not gone anywhere yet. */
    async prepare({ browser = site.browser, outlivesTest = false, ...options } = {}) {
      const page = await browser.newPage({ viewport: { width: 420, height: 420 }, ...options });
      if (!outlivesTest) onTestFinished(() => page.close());
      page.setDefaultTimeout(60_000);
      await injectProbes(page);
      return new Visit(page);
    },
  };
  let server: Awaited<ReturnType<typeof preview>>;

  beforeAll(async () => {
    site.folder = mkdtempSync(join(tmpdir(), 'tickwork-playground-'));
    const outDir = join(site.folder, 'site');
    cpSync(await buildOnce(), outDir, { recursive: true });
    server = await preview({
      configFile: false,
      root: site.folder,
      base: '/some/folder/',
      appType: 'mpa',
      build: { outDir },
      preview: { port: 0 },
    });
    site.url = server.resolvedUrls!.local[0];
    site.browser = await launchChromium();
  });
  afterAll(async () => {
    await site.browser?.close();
    await server?.close();
    rmSync(site.folder, { recursive: true, force: true });
  });
  return site;
}

/** One page. Its application moves only when stepped, since a software GPU makes every frame dear. */
export class Visit {
  readonly page;
  readonly consoleErrors: string[] = [];

  constructor(page) {
    this.page = page;
    page.on('console', (message) => message.type() === 'error' && this.consoleErrors.push(message.text()));
    page.on('pageerror', (error) => this.consoleErrors.push(String(error.stack)));
  }

  settle() {
    return this.page.evaluate(async () => {
      const stop = () => playground.app?.stop();
      const timer = setInterval(stop);
      await playground.settled();
      clearInterval(timer);
      stop();
    });
  }

  /** Runs one frame, and returns its statistics. */
  step(seconds = 0) {
    return this.page.evaluate((elapsed) => {
      const { app } = playground;
      app.start();
      // This takes over from the frame driver. Stopped, the application would ignore keys.
      app.step(elapsed);
      return { ...app.stats };
    }, seconds);
  }

  /** Loses the GPU, and waits until the renderer has drawn on a new one. */
  loseGpu() {
    return this.page.evaluate(async () => {
      const { renderer } = playground.app;
      await Promise.all([new Promise((resolve) => renderer.onRestored.once(resolve)), gpuProbe.loseGpu()]);
      await new Promise(requestAnimationFrame);
      await renderer.finish();
    });
  }

  /** What the canvas shows the user, without what lies over it. */
  async look() {
    const style = '.overlay, .tickwork-stats, #backend-note { visibility: hidden !important } canvas { outline: none }';
    const clip = await this.page.locator('canvas').boundingBox();
    return new Picture(await this.page.screenshot({ clip, style, animations: 'disabled' }));
  }

  /** Drops files and folders from the disk, as the operating system would. */
  async drop(...files: string[]) {
    const session = await this.page.context().newCDPSession(this.page);
    const drag = (type) =>
      session.send('Input.dispatchDragEvent', {
        type,
        x: 200,
        y: 200,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    await drag('dragEnter');
    await drag('dragOver');
    await this.page.locator('.drop-target').waitFor();
    await drag('drop');
    await this.page.locator('.drop-target').waitFor({ state: 'hidden' });
    await this.settle();
  }

  async pick(button: string, files: string | string[]) {
    const chooser = this.page.waitForEvent('filechooser');
    await this.page.getByRole('button', { name: button }).click();
    await (await chooser).setFiles(files);
    await this.settle();
  }

  async chooseBackend(label: string) {
    await this.page.locator('#backends label', { hasText: label }).click();
    await this.settle();
  }

  backend() {
    return this.page.evaluate(() => playground.app.renderer.backend);
  }

  status() {
    return this.page.locator('.status').textContent();
  }

  messages() {
    return this.page.locator('.message p').allTextContents();
  }

  /** The GPU objects that are alive, by kind; kinds with none are left out. */
  async gpuObjects() {
    const counts = await this.page.evaluate(() => gpuProbe.settle().then(gpuProbe.liveObjects));
    return Object.fromEntries(Object.entries(counts).filter(([, count]) => count !== 0));
  }

  async expectNoErrors() {
    expect(await this.page.evaluate(() => gpuProbe.takeErrors())).toEqual([]);
    expect(this.consoleErrors).toEqual([]);
  }
}

export class Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: number[][];

  constructor(png: Uint8Array) {
    const { width, height, channels, data } = decode(png);
    this.width = width;
    this.height = height;
    this.pixels = Array.from({ length: width * height }, (_, at) => [
      ...data.subarray(at * channels, at * channels + 3),
    ]);
  }

  /** The share of pixels that pass a test. */
  share(test: (pixel: number[], index: number) => boolean) {
    return this.pixels.filter(test).length / this.pixels.length;
  }

  /** The share of pixels that are not the colour of the top left corner. */
  get coverage() {
    return this.share((pixel) => differ(pixel, this.pixels[0]));
  }

  /** Whether anything but the background reaches an edge. */
  get isCropped() {
    const { width, height, pixels } = this;
    const isEdge = (index) => index < width || index >= width * (height - 1) || (index + 1) % width <= 1;
    return pixels.some((pixel, index) => isEdge(index) && differ(pixel, pixels[0]));
  }

  differenceFrom(other: Picture, tolerance?: number) {
    return this.share((pixel, index) => differ(pixel, other.pixels[index], tolerance));
  }
}

function differ(one: number[], other: number[], tolerance = 3) {
  return one.some((channel, index) => Math.abs(channel - other[index]) > tolerance);
}
