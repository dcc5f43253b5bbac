// Runs the guides' own code, as a reader who copies it would.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { engineSources } from '@tickwork/config/vite';
import { launchChromium } from '@tickwork/testing/chromium';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../src/site/serve.js';
import { codeOf, look, openPage, share } from './support.js';

// Inside the package, so that React resolves.
const scratch = fileURLToPath(new URL('../generated', import.meta.url));
mkdirSync(scratch, { recursive: true });
const root = mkdtempSync(join(scratch, 'guides-'));

const html = (body: string, script: string) =>
  `<link rel="icon" href="data:,"><body style="margin:0">${body}<script type="module" src="./${script}"></script>`;
const TREE = `
  import { StrictMode } from 'react';
  import { SpinningBox } from './spinning-box';
  const tree = (color) => <StrictMode><SpinningBox color={color} /></StrictMode>;`;

/** A white square that fills the middle of any view that frames it. */
function createSquareModel() {
  const corners = Buffer.from(new Float32Array([-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0]).buffer);
  return JSON.stringify({
    asset: { version: '2.0' },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 4, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 48 }],
    buffers: [{ byteLength: 48, uri: `data:application/octet-stream;base64,${corners.toString('base64')}` }],
  });
}

const FILES = {
  'viewer.tsx': `${codeOf('react.md')[1]}
    import { LeakFinder } from '@tickwork/diagnostics';
    import { liveMemory } from '@tickwork/lifetime';
    import { StrictMode } from 'react';
    import { createRoot } from 'react-dom/client';
    const root = createRoot(document.querySelector('main'));
    const show = (url) => root.render(<StrictMode><Viewer url={url} color="red" /></StrictMode>);
    Object.assign(window, { root, show, liveMemory, finder: new LeakFinder() });`,
  'viewer.html': html('<main></main>', 'viewer.tsx'),
  'spinning-box.tsx': codeOf('react.md')[0],
  'react-server.tsx': `${TREE}
    import { renderToString } from 'react-dom/server';
    process.stdout.write(renderToString(tree('red')));`,
  'react-client.tsx': `${TREE}
    import { Application } from '@tickwork/app';
    import { liveMemory } from '@tickwork/lifetime';
    import { hydrateRoot } from 'react-dom/client';
    const apps = [];
    const { initialize } = Application.prototype;
    Application.prototype.initialize = function () { apps.push(this); return initialize.call(this); };
    const root = hydrateRoot(document.querySelector('main'), tree('red'));
    Object.assign(window, { apps, root, liveMemory, paint: (color) => root.render(tree(color)) });`,
  'game.ts': `${codeOf('getting-started.md').join('')}\nObject.assign(window, { app });`,
  'game.html': html('<canvas style="width:240px;height:180px"></canvas>', 'game.ts'),
  'rooms.ts': `${codeOf('servers.md').slice(0, 3).join('')}
    const broken = await openRoom('broken');
    broken.on('update', () => { throw new Error('on purpose'); });
    lobby.on('update', () => {
      if (!broken.disposed || tickTimes.count < 5) return;
      console.log(JSON.stringify({ stats: lobby.stats, ...readMetrics() }));
      lobby.disposeAll();
    });`,
};

function bundle(input: string[], outDir: string, ssr: boolean) {
  return build({
    configFile: false,
    root,
    logLevel: 'error',
    plugins: [engineSources()],
    // StrictMode does nothing in React's production build.
    define: ssr ? {} : { 'process.env.NODE_ENV': '"development"' },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    ssr: { noExternal: [/@dimforge/] },
    build: {
      ssr,
      outDir,
      minify: false,
      target: 'es2022',
      rolldownOptions: { input: input.map((file) => join(root, file)) },
    },
  });
}

async function runInNode(script: string) {
  const env = { ...process.env, NODE_ENV: 'production' };
  return (await promisify(execFile)(process.execPath, [join(root, 'node', script)], { env })).stdout;
}

let server;
let browser;
let markup: string;

beforeAll(async () => {
  for (const [file, text] of Object.entries(FILES)) writeFileSync(join(root, file), text);
  await bundle(['react-server.tsx', 'rooms.ts'], 'node', true);
  markup = await runInNode('react-server.js');
  writeFileSync(join(root, 'react.html'), html(`<main>${markup}</main>`, 'react-client.tsx'));
  await bundle(['react.html', 'viewer.html', 'game.html'], 'web', false);
  writeFileSync(join(root, 'web/square.gltf'), createSquareModel());
  writeFileSync(join(root, 'web/cut.gltf'), createSquareModel().slice(0, 50));
  server = await serve(join(root, 'web'), { port: 0 });
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  await server?.close();
  rmSync(root, { recursive: true, force: true });
});

test('the React component renders on a server, hydrates in StrictMode with one loop, follows its prop and frees all', async () => {
  expect(markup).toMatch(/^<canvas [^>]*><\/canvas>$/);
  const { page, errors } = await openPage(browser, 240, 300);
  await page.goto(`${server.resolvedUrls.local[0]}react.html`);
  const shareOf = async (channel: number) =>
    share(await look(page, page.locator('canvas')), (pixel) => pixel[channel] > 2 * pixel[1] + 40);

  await expect.poll(() => shareOf(0), { timeout: 90_000 }).toBeGreaterThan(0.1);
  await page.evaluate(() => paint('blue'));
  await expect.poll(() => shareOf(2), { timeout: 90_000 }).toBeGreaterThan(0.1);
  expect(await page.evaluate(() => apps.map(({ running, disposed }) => ({ running, disposed })))).toEqual([
    { running: false, disposed: true },
    { running: true, disposed: false },
  ]);

  await page.evaluate(() => root.unmount());
  expect(await page.evaluate(() => [apps[1].disposed, liveMemory('buffer')])).toEqual([true, 0]);
  expect(errors).toEqual([]);
});

test('the viewer shows an error, then the next model, paints a clicked part, and leaves nothing when unmounted', async () => {
  const { page, errors } = await openPage(browser, 240, 400);
  await page.goto(`${server.resolvedUrls.local[0]}viewer.html`);
  await page.evaluate(() => show('cut.gltf'));
  expect(await page.getByRole('alert').textContent()).toContain('cut.gltf');

  await page.evaluate(() => show('square.gltf'));
  const clickAndLook = async () => {
    await page.mouse.click(110, 140);
    return share(await look(page, page.locator('canvas')), ([red, green]) => red > 2 * green + 40);
  };
  await expect.poll(clickAndLook, { timeout: 90_000 }).toBeGreaterThan(0.1);
  expect(await page.locator('progress, [role=alert]').count()).toBe(0);

  await page.evaluate(() => root.unmount());
  // `count`, unlike a report, does not flush.
  expect(await page.evaluate(() => [finder.count, liveMemory('buffer'), liveMemory('texture')])).toEqual([0, 0, 0]);
  expect(errors).toEqual([]);
});

test('in the first game a crate falls on the floor, and a click removes it', async () => {
  const { page, errors } = await openPage(browser, 240, 180);
  await page.goto(`${server.resolvedUrls.local[0]}game.html`);
  await page.waitForFunction(() => globalThis.app?.time.simulationStep > 130, null, { polling: 100 });
  const countNodes = () => page.evaluate(() => app.scene.children.length);
  await page.evaluate(() => app.pause());

  const pixels = await look(page, page.locator('canvas'));
  const crate = pixels.flatMap(([red, , blue], at) => (red > blue + 40 ? at : []));
  expect(crate.length).toBeGreaterThan(100);
  const isWellInside = (at: number) => [-3, 3, -3 * 240, 3 * 240].every((offset) => crate.includes(at + offset));
  const lowest = crate.findLast(isWellInside);
  const [x, y] = [lowest % 240, Math.floor(lowest / 240)];
  expect(y).toBeGreaterThan(80);

  const before = await countNodes();
  await page.mouse.click(x, y);
  expect(await countNodes()).toBe(before - 1);
  expect(errors).toEqual([]);
});

test("the server's rooms are timed in production, outlive a room that throws, and let the process exit", async () => {
  const metrics = JSON.parse(await runInNode('rooms.js'));
  expect(metrics.stats).toBeNull();
  expect(metrics.slowTickMilliseconds).toBeGreaterThan(0);
  expect(metrics.meanPhysicsMilliseconds).toBeGreaterThan(0);
});
