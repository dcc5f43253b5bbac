import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launchChromium } from '@tickwork/testing/chromium';
import { byLength } from '@tickwork/testing/long';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { compressedSheets } from '../../../../packages/assets/test/support/compressed-models.js';

const folder = mkdtempSync(join(tmpdir(), 'tickwork-compressed-'));
const warnings = [];
let chunks;
let browser;
let server;

beforeAll(async () => {
  vi.stubEnv('NODE_ENV', 'production');
  const note = (message) => warnings.push(message);
  const customLogger = { info() {}, clearScreen() {}, warn: note, warnOnce: note, error: note };
  const config = {
    root: join(import.meta.dirname, 'page'),
    configFile: false,
    customLogger,
    // The solvers are over the size that Vite warns of. The decoders are held to it below.
    build: { outDir: folder, emptyOutDir: true, chunkSizeWarningLimit: Infinity },
  };
  chunks = (await build(config)).output;
  for (const [name, bytes] of Object.entries(await compressedSheets()))
    writeFileSync(join(folder, `${name}.glb`), bytes);
  server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  await server?.close();
  rmSync(folder, { recursive: true });
});

/** The mean difference of a channel, over the pixels that either picture covers. */
function meanDifference(first, second) {
  const covered = [...first.keys()].filter((at) => at % 4 < 3 && first[at] + second[at] > 0);
  expect(covered.length).toBeGreaterThan(first.length / 4);
  return covered.reduce((sum, at) => sum + Math.abs(first[at] - second[at]), 0) / covered.length;
}

test('the decoders need no configuration to bundle', () => {
  expect(warnings).toEqual([]);
  const large = chunks.filter(({ code = '' }) => code.length > 500_000).map(({ name }) => name);
  expect(large.filter((name) => !/rapier/.test(name))).toEqual([]);
});

// Each backend's own tests upload every compressed format.
describe.each(byLength(['webgl2'], ['webgpu', 'webgl2']))('from a production bundle on %s', (backend) => {
  const requests = [];
  const problems = [];
  let page;
  let plain;
  const draw = (name, offered = '') =>
    page.evaluate((values) => globalThis.draw(...values), [backend, `${name}.glb`, offered]);

  beforeAll(async () => {
    page = await browser.newPage();
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    await page.goto(server.resolvedUrls.local[0]);
    plain = await draw('plain');
  });
  afterAll(() => page.close());

  test('the plain model fetches no decoder', () => {
    expect(requests.filter((url) => /draco|meshopt|basis|ktx2|rig/.test(url))).toEqual([]);
  });

  test.for([
    ['draco', '', [], 0.2],
    ['meshopt', '', [], 0.2],
    ['uastc', '', ['astc-4x4-unorm'], 0.3],
    ['uastc', 'bc', ['bc7-rgba-unorm'], 0.3],
    ['uastc', 'none', ['rgba8unorm'], 0.3],
    ['etc1s', '', ['etc2-rgb8unorm', 'etc2-rgba8unorm'], 2],
    ['etc1s', 'bc[13]', ['bc1-rgba-unorm', 'bc3-rgba-unorm'], 2],
  ])(
    '%s, given formats /%s/, matches the plain model, after a lost GPU too',
    async ([name, offered, formats, tolerance]) => {
      const drawn = await draw(name, offered);
      expect([...drawn.errors, ...problems]).toEqual([]);
      expect(drawn.formats).toEqual(formats);
      expect(meanDifference(drawn.before, plain.before)).toBeLessThan(tolerance);
      expect(meanDifference(drawn.before, drawn.after)).toBe(0);
      expect(requests.filter((url) => /^http/.test(url) && !url.startsWith(server.resolvedUrls.local[0]))).toEqual([]);
    },
  );
});

test.for(['simd', 'deterministic'])("the %s solver runs under the page's policy too", async (solver) => {
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  const result = await page.evaluate((name) => globalThis.drop(name), solver);
  expect(result).toEqual({ fall: expect.closeTo(4.9, 0), mayEval: false });
  await page.close();
});

test('every version loads in plain Node without eval, and Node gains no global', () => {
  const program = `
    import { AssetManager } from '@tickwork/assets';
    // Node makes some globals of its own on the first use of these.
    new Response();
    const globals = new Set(Reflect.ownKeys(globalThis));
    const found = [];
    for (const name of ['draco', 'meshopt', 'uastc', 'etc1s']) {
      const { primitives, textures } = await new AssetManager().fetchModel(process.argv[1] + '/' + name + '.glb');
      found.push([primitives[0].triangleCount, textures.some(({ image }) => image.source.transcode?.([], 1))]);
    }
    console.log(JSON.stringify([found, Reflect.ownKeys(globalThis).filter((key) => !globals.has(key)).map(String)]));`;
  const flags = ['--input-type=module', '--disallow-code-generation-from-strings'];
  const output = execFileSync(process.execPath, [...flags, '-e', program, folder], {
    cwd: import.meta.dirname,
  });
  expect(JSON.parse(output)).toEqual([
    [
      [722, false],
      [722, false],
      [722, true],
      [722, true],
    ],
    [],
  ]);
});
