// All in one file, so that the tests share one pack and one install of each kind. The packages must be built.

import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { launchChromium } from '@tickwork/testing/chromium';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { REPOSITORY_ROOT, readManifest, readPackages } from '../src/workspace.js';
import { copyAntialiasing } from './support/copy-antialiasing.js';
import { writeDracoTriangle } from './support/draco-triangle.js';
import { copyRepository, Project, readExamples, run, TSC } from './support/project.js';
import { buildSite, findPixels, openSite } from './support/site.js';

const PACKAGES = readPackages();
const VERSION = PACKAGES[0].manifest.version;
const BUNDLER_OPTIONS = { module: 'ESNext', moduleResolution: 'Bundler', noEmit: true };
const DEVELOPMENT_TEXTS = ['cpuFrameTime', 'is no option', 'Two copies', 'released here', 'no body is simulated'];

const outside = realpathSync(mkdtempSync(join(tmpdir(), 'tickwork-installs-')));
const tarball = (name) => join(outside, 'packs', `tickwork-${name}-${VERSION}.tgz`);
const readFixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
const projects = {};
const browsers = {};

async function installTarballs() {
  await run(outside, process.execPath, [join(REPOSITORY_ROOT, 'tooling/packaging/src/pack.js'), 'packs']);
  const all = readdirSync(join(outside, 'packs')).map((name) => join(outside, 'packs', name));
  projects.tarballs = await new Project(join(outside, 'tarballs')).install(...all);
}

async function installFromGit() {
  const repository = await copyRepository(join(outside, 'repository'));
  projects.git = await new Project(join(outside, 'git'), 'tickwork/').install(`git+${pathToFileURL(repository)}`);
}

beforeAll(async () => {
  await Promise.all([installTarballs(), installFromGit()]);
  browsers.webgpu = await launchChromium();
  browsers.webgl2 = await launchChromium([]);
}, 600_000);

afterAll(async () => {
  await Promise.all(Object.values(browsers).map((browser) => browser.close()));
  rmSync(outside, { recursive: true, force: true });
}, 120_000);

/** What publint and "Are the types wrong?" object to. The packages are ES modules, for Node 20 and bundlers. */
async function lintTarball(path) {
  const bytes = new Uint8Array(readFileSync(path));
  const { messages, pkg } = await publint({ pack: { tarball: bytes.buffer }, level: 'warning' });
  const { types, problems = [] } = await checkPackage(createPackageFromTarballData(bytes));
  const isSupported = ({ resolutionKind, resolutionOption }) =>
    !['node10', 'node16-cjs'].includes(resolutionKind ?? resolutionOption);
  return [
    ...messages.map((each) => formatMessage(each, pkg)),
    ...problems.filter(isSupported),
    ...(types ? [] : ['no types']),
  ];
}

function expectSourceMaps(project, folder) {
  const scripts = project.listFiles(folder).filter((path) => basename(path) === 'index.js');
  expect(scripts).not.toEqual([]);
  for (const path of scripts) {
    expect(readFileSync(project.path(folder, path), 'utf8')).toContain('sourceMappingURL=index.js.map');
    const { sources, sourcesContent = [] } = JSON.parse(readFileSync(project.path(folder, `${path}.map`), 'utf8'));
    expect(sourcesContent).toHaveLength(sources.length);
  }
}

describe('the tarballs', () => {
  test.each(PACKAGES)('$name passes publint and attw, and has a README, the licence and maps', async ({ name }) => {
    // All have one layout. These have a second entry, decoders and a command.
    if (IS_LONG || ['lifetime', 'assets', 'headless'].includes(name))
      expect(await lintTarball(tarball(name))).toEqual([]);
    const folder = `node_modules/@tickwork/${name}`;
    expect(projects.tarballs.listFiles(folder)).toEqual(expect.arrayContaining(['README.md', 'LICENSE']));
    expectSourceMaps(projects.tarballs, `${folder}/dist`);
  });

  test('installed together, give one copy of each package and of gl-matrix', () => {
    const installed = projects.tarballs.listInstalled().filter((path) => /@tickwork|gl-matrix/.test(path));
    expect(installed.sort()).toEqual([...PACKAGES.map(({ manifest }) => manifest.name), 'gl-matrix'].sort());
  });

  test.each([
    ['core', ['core'], '1\n2\n'],
    ['lifetime', ['core', 'lifetime'], 'freed\n'],
  ])('%s alone installs offline with nothing else, type-checks and runs', async (name, needed, output) => {
    const project = await new Project(join(outside, name)).install('--offline', ...needed.map(tarball));
    expect(project.listInstalled()).toEqual(needed.map((each) => `@tickwork/${each}`));
    project.write('main.ts', readExamples(`packages/${name}/README.md`)[0]);
    await project.compile(['main.ts'], { module: 'NodeNext' });
    expect(await project.node('main.js')).toEqual({ stdout: output, stderr: '' });
  });
});

describe.each(['tarballs', 'git'])('installed from %s', (source) => {
  const [example] = readExamples('README.md');
  // Paused before its first frame, so that the test sees the crate where it starts.
  const program = `${example}\napp.pause();\nObject.assign(globalThis, { app, crate });`;
  // Both forms hold the same modules.
  const triesEverything = IS_LONG || source === 'tarballs';
  let project = null;
  let site = null;

  beforeAll(async () => {
    project = projects[source];
    site = await buildSite(project, 'readme', program);
  });

  test("the README's example and those of the packages type-check, and the types are not `any`", async () => {
    const examples = [
      example,
      ...PACKAGES.flatMap(({ name }) => readExamples(`packages/${name}/README.md`)),
      `import { Application } from '@tickwork/app';\n// @ts-expect-error\nnew Application().scene.add(1);`,
    ];
    for (const [index, code] of examples.entries()) project.write(`examples/${index}.ts`, code);
    await project.compile(
      examples.map((_, index) => `examples/${index}.ts`),
      BUNDLER_OPTIONS,
    );
  });

  test.runIf(triesEverything)('the production bundle holds no development-only text', async () => {
    const joinCode = ({ scripts }) => scripts.map(({ code }) => code).join('\n');
    const development = joinCode(await buildSite(project, 'development', program, 'development'));
    const production = joinCode(site);
    expect(DEVELOPMENT_TEXTS.filter((text) => !development.includes(text))).toEqual([]);
    expect([...DEVELOPMENT_TEXTS, 'NODE_ENV', '__DEV__'].filter((text) => production.includes(text))).toEqual([]);
  });

  test.each(byLength([source === 'git' ? 'webgl2' : 'webgpu'], ['webgpu', 'webgl2']))(
    "the README's example draws and simulates on %s, fetching only that",
    async (backend) => {
      const { page, fetchedSources } = await openSite(browsers[backend], site);
      const isCrate = (red, green, blue) => red > green && green > blue && red > blue + 40;
      const falling = await findPixels(page, isCrate);
      await page.evaluate(() => app.resume());
      await page.waitForFunction(() => app.time.simulationTime > 3, null, { timeout: 90_000 });
      const landed = await findPixels(page, isCrate);

      expect(falling.count).toBeGreaterThan(300);
      expect(landed.count).toBeGreaterThan(300);
      expect(landed.y - falling.y).toBeGreaterThan(60);
      // Half the floor and half the crate.
      expect(await page.evaluate(() => crate.y)).toBeCloseTo(0.6, 1);
      expect(await page.evaluate(() => [app.renderer.backend, app.stats])).toEqual([backend, null]);
      const fetched = (pattern) => [...new Set(fetchedSources().flatMap((path) => path.match(pattern) ?? []))];
      expect(fetched(/render-web\w+/)).toEqual([`render-${backend}`]);
      expect(fetched(/rapier3d-\w+/)).toHaveLength(1);
    },
  );

  test.runIf(triesEverything)(
    '`stats: true` gives null in production, and a page with no physics world or model fetches no library for them',
    async () => {
      const lean = await buildSite(
        project,
        'lean',
        `import { Application } from '@tickwork/app';
       import { AssetManager } from '@tickwork/assets';
       import { PhysicsWorld } from '@tickwork/physics';
       const app = new Application({ stats: true, assets: new AssetManager() });
       await app.initialize();
       Object.assign(globalThis, { app, PhysicsWorld });`,
      );
      const { page, fetchedSources } = await openSite(browsers.webgl2, lean);
      expect(await page.evaluate(() => app.stats)).toBe(null);
      const built = lean.scripts.flatMap(({ sources }) => sources);
      for (const onDemand of [
        /rapier3d-/,
        /render-web/,
        /gltf\/read-model/,
        /pbr-material/,
        /\/draco-[A-Z\d]+\.js/,
        /\/basis-[A-Z\d]+\.js/,
        /meshoptimizer/,
      ]) {
        expect(built).toContainEqual(expect.stringMatching(onDemand));
        expect(fetchedSources().filter((path) => onDemand.test(path))).toEqual([]);
      }
    },
  );

  test.runIf(triesEverything)('every entry imports in bare Node with no error, timer or new global', async () => {
    project.write('import-entry.js', readFixture('import-entry.js'));
    const specifiers = PACKAGES.flatMap(({ name, entries }) =>
      source === 'tarballs' && entries.includes('internal') ? [name, `${name}/internal`] : [name],
    );
    // Between them, these import most of the others. Each needs a process of its own.
    const isTried = (name) =>
      IS_LONG || /^(headless|physics|physics-2d|render-webgl2|sprites|audio|input|replay)$/.test(name);
    for (const specifier of specifiers.filter(isTried)) {
      const { stdout, stderr } = await project.node('import-entry.js', project.prefix + specifier);
      const { exports, ...effects } = JSON.parse(stdout);
      expect({ specifier, stderr, ...effects }).toEqual({ specifier, stderr: '', timers: [], newGlobals: [] });
      expect(exports, specifier).not.toHaveLength(0);
    }
  });

  test('exported classes keep their names, which errors and leak reports show', async () => {
    project.write(
      'names.js',
      `import { Material, SceneNode, Texture } from '@tickwork/scene';
      console.log(Material.name, SceneNode.name, Texture.name);`,
    );
    expect((await project.node('names.js')).stdout).toBe('Material SceneNode Texture\n');
  });

  test('the packages share one copy of core and of lifetime', async () => {
    project.write(
      'copies.js',
      `import { Application } from '@tickwork/app';
       import { Scheduler } from '@tickwork/core';
       import { Disposable } from '@tickwork/lifetime';
       const { scheduler, scene } = new Application();
       console.log(scheduler instanceof Scheduler, scene instanceof Disposable);`,
    );
    expect((await project.node('copies.js')).stdout).toBe('true true\n');
  });

  test('`tickwork inspect` reads a model, with the Draco decoder that the package carries', async () => {
    await writeDracoTriangle(project.path('triangle.glb'));
    const { stdout } = await project.npm('exec', '--no', '--', 'tickwork', 'inspect', 'triangle.glb', '--json');
    expect(JSON.parse(stdout)).toMatchObject({
      extensions: ['KHR_draco_mesh_compression'],
      triangles: 1,
      bounds: { size: [expect.closeTo(2), expect.closeTo(3), 0] },
    });
  });
});

describe('the `tickwork` package', () => {
  test('brings neither Dawn nor sharp, nor any tool that built it', () => {
    const libraries = Object.keys(readManifest(REPOSITORY_ROOT).dependencies);
    const installed = projects.git.listInstalled();
    expect(installed).toEqual(expect.arrayContaining(['tickwork', ...libraries]));
    expect(installed.filter((name) => /^(webgpu|sharp|@img\/.*|@tickwork\/.*|tsup|typescript)$/.test(name))).toEqual(
      [],
    );
    expectSourceMaps(projects.git, 'node_modules/tickwork/dist');
  });

  test.runIf(IS_LONG)('passes publint and attw', async () => {
    await run(projects.git.path('node_modules'), 'tar', ['-czf', '../tickwork.tgz', 'tickwork']);
    expect(await lintTarball(projects.git.path('tickwork.tgz'))).toEqual([]);
  });

  test('`tickwork create` writes a project of the separate packages, in which a guide and a plugin work', async () => {
    await projects.git.npm('exec', '--no', '--', 'tickwork', 'create', '../created');
    const game = join(outside, 'created');
    expect(Object.keys(readManifest(game).dependencies)).toEqual(PACKAGES.map(({ manifest }) => manifest.name));
    expect(await lintTarball(join(game, `vendor/tickwork-assets-${VERSION}.tgz`))).toEqual([]);
    const plugin = new Project(join(game, 'plugin'));
    const peerDependencies = { '@tickwork/scene': `>=${VERSION}` };
    plugin.write(
      'package.json',
      JSON.stringify({ name: 'plugin', version: '1.0.0', type: 'module', peerDependencies }),
    );
    plugin.write('index.js', "export { SceneNode } from '@tickwork/scene';");
    await run(game, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', '--install-links', './plugin']);
    const check = `import { Application } from '@tickwork/app';
      import { SceneNode } from 'plugin/index.js';
      console.log(new Application().scene instanceof SceneNode);`;
    expect((await run(game, process.execPath, ['--input-type=module', '--eval', check])).stdout).toBe('true\n');
    writeFileSync(join(game, 'src/main.ts'), readExamples('docs/getting-started.md').join(''));
    await run(game, 'npm', ['run', 'build']);
    expect(existsSync(join(game, 'dist/index.html'))).toBe(true);
  });
});

describe('the example plugins, built against the tarballs', () => {
  let project = null;
  let site = null;

  beforeAll(async () => {
    project = projects.tarballs;
    for (const name of ['wind', 'meadow']) {
      const folder = project.path('plugins', name);
      for (const path of ['package.json', 'tsconfig.json', 'src']) {
        cpSync(join(REPOSITORY_ROOT, 'apps/example-plugins', name, path), join(folder, path), { recursive: true });
      }
      await run(folder, process.execPath, [TSC]);
      await run(folder, 'npm', ['pack', '--ignore-scripts']);
      await project.install(join(folder, `tickwork-plugin-${name}-1.0.0.tgz`));
    }
    project.write('meadow/public/lawn.json', JSON.stringify({ radius: 1, blades: 600, color: '#6a3' }));
    site = await buildSite(project, 'meadow', readFixture('meadow-game.ts'));
  });

  test("install in dependency order, pass the wind's capability on, and leave nothing behind", async () => {
    project.write('meadow-server.js', readFixture('meadow-server.js'));
    const report = JSON.parse((await project.node('meadow-server.js')).stdout);
    expect(report).toMatchObject({
      withoutWind: 'MISSING_DEPENDENCY',
      order: ['wind', 'meadows'],
      blades: 50,
      materialWind: report.airflow,
      badFile: 'INVALID_MEADOW',
      bytesAfterRemoval: 0,
      loadAfterTeardown: 'UNKNOWN_LOADER',
    });
    expect(report.airflow[0]).toBeGreaterThan(4);
    expect(report.bytesWhileShown).toBeGreaterThan(0);
  });

  test.each(byLength(['webgl2'], ['webgpu', 'webgl2']))(
    'draw grass that leans with the wind on %s',
    async (backend) => {
      const { page } = await openSite(browsers[backend], site);
      const findGrass = async (speed) => {
        await page.evaluate(async (given) => {
          wind.speed = given;
          await app.renderer.prepare(app.scene, app.views);
          app.step(1 / 30);
        }, speed);
        return findPixels(page, (red, green, blue) => green > red && green > blue + 10);
      };
      const [calm, windy] = [await findGrass(0), await findGrass(10)];
      expect(await page.evaluate(() => app.renderer.backend)).toBe(backend);
      expect(calm.count).toBeGreaterThan(3000);
      expect(Math.abs(calm.x - 160)).toBeLessThan(3);
      expect(windy.x - calm.x).toBeGreaterThan(8);
    },
  );
});

describe.runIf(IS_LONG)('the source of temporal antialiasing, built as a plugin against the tarballs', () => {
  let site = null;

  beforeAll(async () => {
    const project = projects.tarballs;
    const folder = project.path('plugins', 'antialiasing');
    cpSync(join(REPOSITORY_ROOT, 'apps/example-plugins/antialiasing'), folder, { recursive: true });
    copyAntialiasing(join(folder, 'src'));
    await run(folder, process.execPath, [TSC]);
    await run(folder, 'npm', ['pack', '--ignore-scripts']);
    await project.install(join(folder, 'tickwork-plugin-antialiasing-1.0.0.tgz'));
    site = await buildSite(project, 'antialiased', readFixture('antialiased-game.ts'));
  });

  test.each(['webgpu', 'webgl2'])('smooths edges beside Bloom and leaves no trail on %s', async (backend) => {
    const { page } = await openSite(browsers[backend], site);
    const play = (enabled, speed) =>
      page.evaluate(
        (given) => {
          antialiasing.enabled = given.enabled;
          for (let frame = 0; frame < 16; frame++) {
            pane.x += given.speed;
            app.step(1 / 60);
          }
        },
        { enabled, speed },
      );
    const countEdge = async () => (await findPixels(page, (red, green) => red < 9 && green > 20 && green < 220)).count;
    await play(false, 0);
    expect(await countEdge()).toBe(0);
    await play(true, 0);
    expect(await countEdge()).toBeGreaterThan(200);
    expect((await findPixels(page, (red, green) => red > 20 && red < 200 && green < 20)).count).toBeGreaterThan(200);
    // An edge of 96 pixels on each side: a trail would be many times as much.
    await play(true, 0.03);
    expect(await countEdge()).toBeLessThan(600);
    expect(await page.evaluate(() => app.renderer.backend)).toBe(backend);
  });
});
