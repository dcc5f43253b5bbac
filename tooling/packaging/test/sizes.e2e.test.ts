// Production bundles of the built packages.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { launchChromium } from '@tickwork/testing/chromium';
import { IS_LONG } from '@tickwork/testing/long';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUDGETS, cubeProgram, spriteProgram } from '../src/sizes/budgets.js';
import { bundleProgram, findFetchedChunks } from '../src/sizes/bundle.js';
import { reportSizes } from '../src/sizes/report.js';
import { REPOSITORY_ROOT } from '../src/workspace.js';
import { run } from './support/project.js';
import { findPixels } from './support/site.js';

/** The modules that leave code in what a WebGPU page fetches. */
async function listFetchedModules(program) {
  const chunks = findFetchedChunks(await bundleProgram(program), 'render-webgpu');
  return chunks.flatMap(({ modules }) => Object.keys(modules).filter((id) => modules[id].renderedLength > 0));
}

test('no bundle is over its ceiling', async () => {
  const { stdout } = await run(REPOSITORY_ROOT, process.execPath, ['tooling/packaging/src/check-sizes.js']);
  process.stdout.write(`\n${stdout}\n`);
  expect(stdout).toMatch(/^core .* its target of 5,000\nlifetime .* meets its target of 2,000$/m);
});

test.each(BUDGETS.filter(({ backend }) => backend).filter((_, index) => IS_LONG || index % 3 === 0))(
  '$name: the files that are counted are those that a browser fetches to draw it',
  async ({ program, backend }) => {
    const chunks = await bundleProgram(program);
    const entry = chunks.find(({ isEntry }) => isEntry).fileName;
    const html = `<canvas></canvas><script type="module" src="/${entry}"></script>`;
    const requested = new Set();
    const server = createServer(({ url }, response) => {
      const chunk = chunks.find(({ fileName }) => url === `/${fileName}`);
      if (chunk) requested.add(chunk.fileName);
      response.setHeader('Content-Type', chunk ? 'text/javascript' : 'text/html').end(chunk?.code ?? html);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const browser = await launchChromium();
    onTestFinished(async () => {
      await browser.close();
      server.close();
    });
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.waitForFunction(() => globalThis.app);

    const background = await findPixels(page, (red) => red < 20);
    const cube = await findPixels(page, (red) => red > 60);
    expect(Math.min(background.count, cube.count)).toBeGreaterThan(1000);
    expect(requested).toEqual(new Set(findFetchedChunks(chunks, backend).map(({ fileName }) => fileName)));
  },
);

test('a missed target is stated, and only a size over the ceiling fails', () => {
  const report = (size) => reportSizes([{ name: 'core', size, target: 5_000, ceiling: 6_000 }]);
  expect(report(5_000)).toEqual({ table: expect.stringMatching(/meets its target of 5,000$/), passes: true });
  expect(report(6_000)).toEqual({ table: expect.stringMatching(/MISSES its target of 5,000$/), passes: true });
  expect(report(6_001)).toEqual({ table: expect.stringMatching(/FAILS: 1 over its ceiling$/), passes: false });
});

describe('a program holds only the features that it imports', () => {
  const PBR = [/pbr-material/, /microfacet\.wgsl/, /lights\.wgsl/];
  const EXTRAS = [
    /clustered-lights\.wgsl/,
    /features\/shadows\//,
    /features\/effects\//,
    /features\/environment\//,
    /features\/fog\//,
    /features\/transmission\//,
    /materials\/physical\//,
    /materials\/custom\//,
    /\/picking\//,
    /\/controls\//,
    /packages\/animation\//,
    /packages\/diagnostics\//,
  ];
  const findPresent = (patterns, modules) => patterns.filter((pattern) => modules.some((id) => pattern.test(id)));

  test('each pattern finds its feature in a bundle of everything', async () => {
    const names = ['scene', 'animation', 'diagnostics'];
    const modules = await listFetchedModules(names.map((name) => `export * from '@tickwork/${name}';`).join(''));
    expect(findPresent([...PBR, ...EXTRAS], modules)).toEqual([...PBR, ...EXTRAS]);
  });

  test.each(['PointLight', 'SpotLight'])('importing %s brings the code that lights its scene', async (name) => {
    const modules = await listFetchedModules(`export { ${name} } from '@tickwork/scene';`);
    expect(findPresent(EXTRAS, modules)).toEqual([/clustered-lights\.wgsl/]);
  });

  test('an unlit cube has no PBR code', async () => {
    const modules = await listFetchedModules(cubeProgram({ renderer: 'webgpu', lit: false }));
    expect(findPresent([/unlit\.wgsl/, ...PBR, ...EXTRAS], modules)).toEqual([/unlit\.wgsl/]);
  });

  test('a 2D page has no PBR code, and none for tile maps or files unless it asks', async () => {
    const modules = await listFetchedModules(spriteProgram('webgpu'));
    const [sprites, tiles, assets] = [/shade-quad\.wgsl/, /sprites\/.*\/tile/, /asset-manager/];
    expect(findPresent([sprites, tiles, assets, ...PBR, ...EXTRAS], modules)).toEqual([sprites]);
  });

  test('a lit cube has no shadow, effect, picking or animation code, and on WebGPU no shader translator', async () => {
    const modules = await listFetchedModules(cubeProgram({ renderer: 'webgpu', lit: true }));
    const [backend, parser] = [/webgpu-device/, /wgsl\/syntax\//];
    expect(findPresent([...PBR, backend, parser, ...EXTRAS], modules)).toEqual([...PBR, backend]);
  });
});
