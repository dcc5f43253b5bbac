import { mkdtempSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '@tickwork/testing/chromium';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../package.json';
import { readPng, squareModel } from './support/fixtures.js';
import { CLI, node, PACKAGE_FOLDER, run } from './support/installation.js';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tickwork-starter-')));
const game = join(folder, 'My Game');
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

async function succeed(running) {
  const result = await running;
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result;
}

beforeAll(async () => {
  await succeed(node([CLI, 'create', 'My Game'], folder));
  await succeed(run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund'], game));
  await succeed(run('npm', ['run', 'build'], game));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the project has one copy of each package, from its own vendor folder, and neither Dawn nor sharp', () => {
  const { name, packages } = readJson(game, 'package-lock.json');
  const engine = Object.entries(packages).filter(([path]) => path.includes('@tickwork/'));
  expect(name).toBe('my-game');
  expect(engine).toHaveLength(readdirSync(join(PACKAGE_FOLDER, '..')).length);
  for (const [path, { resolved }] of engine) {
    expect(`${path} ${resolved}`).toMatch(/^node_modules\/@tickwork\/[\w-]+ file:vendor\/[\w.-]+\.tgz$/);
  }
  expect(Object.keys(packages).filter((path) => /\/(webgpu|sharp)$/.test(path))).toEqual([]);
});

test.each(['development', 'production'])('the game can be played in %s', async (mode) => {
  const vite = await import(pathToFileURL(join(game, 'node_modules/vite/dist/node/index.js')).href);
  const address = { host: '127.0.0.1', port: 0 };
  const config = { root: game, logLevel: 'error', server: address, preview: address };
  const server = mode === 'production' ? await vite.preview(config) : await (await vite.createServer(config)).listen();
  onTestFinished(() => server.close());
  const browser = await launchChromium(mode === 'production' ? undefined : []);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));

  await page.goto(server.resolvedUrls.local[0]);
  await page.getByText('Coins: 0').waitFor({ timeout: 60_000 });
  await page.keyboard.down('ArrowRight');
  await page.getByText('Coins: 1').waitFor({ timeout: 60_000 });
  const { data } = await readPng(await page.screenshot());
  const ballPixels = data.filter(
    (red, at) => at % 4 === 0 && red > 120 && red > 1.8 * Math.max(data[at + 1], data[at + 2]),
  );
  expect(ballPixels.length).toBeGreaterThan(50);
  expect(errors).toEqual([]);
});

test('a program put in place of main.ts has the page to itself', () => {
  const [body] = /(?<=<body>).*(?=<\/body>)/s.exec(readFileSync(join(game, 'index.html'), 'utf8'));
  expect(body.replace(/<\/?(canvas|script)[^>]*>/g, '').trim()).toBe('');
});

describe('an installation without Dawn and sharp', () => {
  const cli = join(game, 'node_modules/@tickwork/headless/dist/cli.js');

  beforeAll(() => {
    writeFileSync(join(folder, 'a.gltf'), squareModel());
  });

  test('inspect works', async () => {
    const { stdout } = await succeed(node([cli, 'inspect', 'a.gltf', '--json'], folder));
    expect(JSON.parse(stdout).triangles).toBe(2);
  });

  test('render names the command that installs the right versions, once', async () => {
    const [webgpu, sharp] = ['webgpu', 'sharp'].map((name) => /\d+\.\d+/.exec(manifest.dependencies[name])[0]);
    const { code, stderr } = await node([cli, 'render', 'a.gltf', 'a.gltf'], folder);
    expect([code, stderr.trim().split('\n')]).toEqual([
      1,
      [expect.stringContaining(`not installed. Run "npm install webgpu@${webgpu} sharp@${sharp}".`)],
    ]);
  });

  test('create vendors the same packages from there, also one whose tarball was not installed', async () => {
    renameSync(join(game, 'node_modules/@tickwork/audio'), join(folder, 'audio'));
    expect((await succeed(node([cli, 'create', 'second'], folder))).stderr).toBe('');
    const { dependencies } = readJson(folder, 'second/package.json');
    expect(dependencies).toEqual(readJson(game, 'package.json').dependencies);
    for (const path of Object.values(dependencies).map((specifier) => specifier.replace('file:', ''))) {
      expect(readFileSync(join(folder, 'second', path)).equals(readFileSync(join(game, path))), path).toBe(true);
    }
  });

  test('create gives the command that adds a package which it finds nowhere', async () => {
    const tarball = `vendor/tickwork-levels-${manifest.version}.tgz`;
    for (const path of [tarball, 'node_modules/@tickwork/levels'])
      rmSync(join(game, path), { recursive: true, force: true });
    const { stderr } = await succeed(node([cli, 'create', 'third'], folder));
    expect(stderr).toContain(`lacks them: levels. To add them`);
    expect(stderr).toContain(`"npm install ./${tarball}"`);
  });
});
