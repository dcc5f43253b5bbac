import { join } from 'node:path';
import { expect, test } from 'vitest';
import { middleHue, readPng, squareModel, temporaryFolder } from './support/fixtures.js';
import { CLI, node } from './support/installation.js';

const runScript = (script) => node(['--expose-gc', '--input-type=module', '--eval', script]);

const DRAW = `
  const { capturePng, createHeadlessApplication } = await import('@tickwork/headless');
  const { timerDriver } = await import('@tickwork/app');
  const { createBox, createFullscreenViewport, Mesh, PerspectiveCamera, UnlitMaterial } = await import('@tickwork/scene');
  async function start() {
    const app = await createHeadlessApplication({ width: 16, height: 16, driver: timerDriver(20) });
    app.views.push(createFullscreenViewport(app.scene.add(new PerspectiveCamera())));
    app.scene.add(new Mesh(createBox(), new UnlitMaterial())).z = -3;
    app.start();
    await new Promise((resolve) => app.once('render', resolve));
    return app;
  }
`;

test('the process exits by itself once its applications are disposed', async () => {
  const result = await runScript(`${DRAW}
    for (let round = 0; round < 2; round++) {
      const apps = await Promise.all([start(), start()]);
      for (const png of await Promise.all(apps.map(capturePng))) console.log(String(png.subarray(1, 4)));
      globalThis.kept = apps;
      for (const app of apps) app.disposeAll();
      gc();
    }
  `);
  expect(result).toMatchObject({ code: 0, signal: null, stdout: 'PNG\n'.repeat(4) });
});

test('the process exits by itself after disposal in mid-capture', async () => {
  const result = await runScript(`${DRAW}
    const app = await start();
    await capturePng(app);
    const reading = app.renderer.readPixels();
    app.disposeAll();
    await reading.catch((error) => console.log(error.code));
  `);
  expect(result).toMatchObject({ code: 0, signal: null, stdout: 'DISPOSED\n' });
});

test('importing the package loads neither Dawn nor sharp', async () => {
  const result = await runScript(`
    const countNative = () => process.report.getReport().sharedObjects.filter((path) => path.endsWith('.node')).length;
    const { requestGpu } = await import('@tickwork/headless');
    console.log(countNative());
    await requestGpu();
    console.log(countNative());
  `);
  expect(result.stdout).toBe('0\n1\n');
});

test('the command renders, and exits with its own code', async () => {
  const folder = temporaryFolder({ 'a.gltf': squareModel() });
  const result = await node([CLI, 'render', 'none.glb', 'a.gltf', '-s', '16'], folder);
  expect(result).toMatchObject({ code: 1, signal: null });
  expect(middleHue(await readPng(join(folder, 'a.png')))).toBe('red');
});
