import { readFileSync } from 'node:fs';
import { AssetError } from '@tickwork/assets';
import { PhysicsWorld } from '@tickwork/physics';
import { Random } from '@tickwork/replay';
import { byLength } from '@tickwork/testing/long';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, fileOf } from './support.js';

const FIXTURE = readFileSync(new URL('fixtures/version-1.scene.json', import.meta.url), 'utf8');
const RUNS = Number(process.env.TICKWORK_FUZZ_RUNS ?? byLength(150, 3000));
const BOX = { id: 'box', make: 'createBox' };
const ROOT = { id: 'root' };

test.each([
  ['', { nodes: [] }],
  ['/version', { ...fileOf([ROOT]), version: 2 }],
  ['/nodes/1/id', fileOf([ROOT, ROOT])],
  ['/nodes/1/parent', fileOf([ROOT, { id: 'child', parent: 'child' }])],
  ['/nodes/0/properties/range', fileOf([{ ...ROOT, type: 'PointLight', properties: { range: -1 } }], [BOX])],
  ['/nodes/0/properties/target', fileOf([{ ...ROOT, type: 'Follow', properties: { target: 'nobody' } }])],
  ['/nodes/0/body', fileOf([{ ...ROOT, body: {} }])],
  ['/resources/1/url', fileOf([ROOT], [BOX, { id: 'lost', asset: 'model', url: 'lost.glb' }])],
  ['/resources/1/options', fileOf([ROOT], [BOX, { id: 'huge', make: 'createSphere', options: { segments: 1e5 } }])],
  ['/resources/0/url', fileOf([ROOT], [{ id: 'self', asset: 'scene', url: 'bad.json' }])],
])('a fault at "%s" is named', async (pointer, file) => {
  await expect(createProject({ 'bad.json': file }).load('bad.json')).rejects.toMatchObject({ pointer });
});

test.each(['nodes', 'files'])('prefabs that multiply are refused by limits.%s', async (limit) => {
  const ten = (make) => Array.from({ length: 10 }, (_, index) => make(`n${index}`));
  const files = { '0.json': fileOf([ROOT]) };
  for (let depth = 1; depth <= 12; depth++) {
    const prefab = (id) => ({ id, asset: 'scene', url: `${depth - 1}.json` });
    files[`${depth}.json`] =
      limit === 'files'
        ? fileOf([ROOT], ten(prefab))
        : fileOf([ROOT, ...ten((id) => ({ id, instance: 'inner' }))], [prefab('inner')]);
  }
  const loading = createProject(files, { limits: { files: 200 } }).fetch('12.json');
  await expect(loading).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining(`limits.${limit}`),
  });
});

test('a load that is aborted at any moment leaves nothing behind', async () => {
  const { fetch, assets } = createProject({ 'stored.json': FIXTURE });
  for (const turns of [0, 5, 20, 60, 120, 300]) {
    const controller = new AbortController();
    const loading = fetch('stored.json', { signal: controller.signal }).catch((error) =>
      expect(error.name).toBe('AbortError'),
    );
    for (let turn = 0; turn < turns; turn++) await null;
    controller.abort();
    await loading;
    expect(assets.pendingCount).toBe(0);
  }
});

test('a damaged file loads, or gets an AssetError, and leaks nothing', async () => {
  const { fetch, keep } = createProject();
  const physics = new PhysicsWorld();
  onTestFinished(() => physics.dispose());
  await physics.initialize();
  const random = new Random(1);
  const junk = [
    null,
    undefined,
    -1,
    1e300,
    '',
    'root',
    'car',
    'wood',
    'taxi/Body',
    'constructor',
    '__proto__',
    'Scene',
    [],
    [[]],
    {},
    { $ref: 'box' },
    true,
  ];
  const placesIn = (holder) =>
    Object.entries(holder).flatMap(([key, value]) => [
      [holder, key],
      ...(typeof value === 'object' ? placesIn(value) : []),
    ]);
  let refused = 0;
  for (let run = 0; run < RUNS; run++) {
    const json = JSON.parse(FIXTURE);
    const [holder, key] = random.pick(placesIn(json));
    holder[key] = random.pick(junk);
    const text = JSON.stringify(json);
    try {
      keep((await fetch('stored.json', { text })).instantiate({ physics })).dispose();
    } catch (error) {
      expect(error, text).toBeInstanceOf(AssetError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(RUNS / 4);
  expect(refused).toBeLessThan(RUNS);
});
