// Builds a page in a project with Vite, and opens it.
import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { preview } from 'vite';
import { expect, onTestFinished } from 'vitest';
import { run, VITE } from './project.js';

const PAGE = `<!doctype html>
<link rel="icon" href="data:," />
<canvas style="width: 320px; height: 240px"></canvas>
<script type="module" src="./main.ts"></script>`;

/** Builds `program` into `<name>/dist`, and gives each script's path, code and source files. */
export async function buildSite(project, name, program, NODE_ENV = 'production') {
  project.write(`${name}/index.html`, PAGE);
  project.write(`${name}/main.ts`, program);
  await run(project.path(name), process.execPath, [VITE, 'build', '--sourcemap', 'hidden'], { NODE_ENV });
  const files = project.listFiles(`${name}/dist`);
  const read = (path) => readFileSync(project.path(name, 'dist', path), 'utf8');
  const scripts = files
    .filter((path) => path.endsWith('.js'))
    .map((path) => ({
      path: `/${path}`,
      code: read(path),
      sources: files.includes(`${path}.map`) ? JSON.parse(read(`${path}.map`)).sources : [],
    }));
  return { root: project.path(name), scripts };
}

/** Opens a built site, whose program sets `globalThis.app`. An error on the page fails the test. */
export async function openSite(browser, { root, scripts }) {
  const server = await preview({
    root,
    configFile: false,
    logLevel: 'silent',
    preview: { host: '127.0.0.1', port: 0 },
  });
  const page = await browser.newPage();
  const [errors, requested] = [[], []];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));
  onTestFinished(async () => {
    await page.close();
    await server.close();
    expect(errors).toEqual([]);
  });
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForFunction(() => globalThis.app, null, { timeout: 90_000 });
  const fetchedSources = () => scripts.filter(({ path }) => requested.includes(path)).flatMap(({ sources }) => sources);
  return { page, fetchedSources };
}

/** How many of the canvas's pixels on the screen pass `matches(red, green, blue)`, and where their middle is. */
export async function findPixels(page, matches) {
  await page.evaluate(async () => {
    await app.renderer.prepare(app.scene, app.views);
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
  const { data, width, height, channels } = decode(await page.locator('canvas').screenshot());
  const found = Array.from({ length: width * height }, (_, index) => index).filter((index) =>
    matches(...data.subarray(index * channels, index * channels + 3)),
  );
  const mean = (read) => found.reduce((total, index) => total + read(index), 0) / found.length;
  return { count: found.length, x: mean((index) => index % width), y: mean((index) => Math.floor(index / width)) };
}
