import { ASSETS, AssetManager, defineAssetType } from '@tickwork/assets';
import { DestroyScope, PluginHost } from '@tickwork/core';
import { DRef, flushPendingDisposals } from '@tickwork/lifetime';
import { DataBuffer, SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { keep, memory, NO_MEMORY, refusal, watchLeaksAndLog } from './support/checks.js';
import { PNG, toGlb, triangleDocument } from './support/fixtures.js';
import { holdBack, serve } from './support/server.js';

const logged = watchLeaksAndLog();
const TEXT = defineAssetType<string, { upper: boolean }>('text');
const LEVEL = defineAssetType<SceneNode>('level');
const SOUND = defineAssetType<DRef<DataBuffer>>('sound');

async function setUp() {
  const files = {
    'levels/one.json': JSON.stringify({ model: 'crate.glb', sky: 'sky.png', title: 'title.txt' }),
    'levels/crate.glb': await toGlb(triangleDocument().document),
    'levels/sky.png': PNG,
    'levels/title.txt': 'Docks',
  };
  const { url, requests } = await serve(files);
  const assets = new AssetManager({ baseUrl: url });
  assets.registerLoader(TEXT, async (context, { upper }) => {
    const text = await context.readText();
    return upper ? text.toUpperCase() : text;
  });
  assets.registerLoader(LEVEL, async (context) => {
    const json = await context.readJson();
    const level = context.own(new SceneNode());
    level.add(level.keep(await context.fetchModel(json.model)).instantiate());
    level.keep(await context.fetchTexture(json.sky));
    level.name = await context.fetch(TEXT, json.title, { upper: true });
    return level;
  });
  return { assets, files, requests };
}

test('a loader gets its options, and loads other files relative to its own under one progress', async () => {
  const { assets, files } = await setUp();
  const onProgress = vi.fn();
  const level = keep(await assets.fetch(LEVEL, 'levels/one.json', { onProgress }));
  expect([level.name, level.find('triangle').name]).toEqual(['DOCKS', 'triangle']);
  const size = Object.values(files).reduce((sum, content) => sum + content.length, 0);
  expect(onProgress).toHaveBeenLastCalledWith({ loaded: size, total: size, fraction: 1 });
  expect(await assets.fetch(TEXT, 'levels/title.txt')).toBe('Docks');
});

test('the files of a result that is a node or a resource are downloaded once while it lives', async () => {
  const { assets, requests } = await setUp();
  const count = () => requests.filter((path) => path === 'levels/one.json').length;
  const scope = new DestroyScope();
  await assets.fetch(LEVEL, 'levels/one.json', { scope });
  await assets.fetch(LEVEL, 'levels/one.json', { scope });
  expect(count()).toBe(1);
  scope.destroy();
  flushPendingDisposals();
  keep(await assets.fetch(LEVEL, 'levels/one.json'));
  expect(count()).toBe(2);
});

test('all that a loader has loaded is freed when it fails or is aborted', async () => {
  const { assets, files } = await setUp();
  files['levels/title.txt'] = undefined;
  expect((await refusal(assets.fetch(LEVEL, 'levels/one.json'))).url).toMatch(/title\.txt$/);
  flushPendingDisposals();
  expect(memory()).toEqual(NO_MEMORY);

  const title = holdBack('Docks');
  files['levels/title.txt'] = title;
  const controller = new AbortController();
  const loading = assets.fetch(LEVEL, 'levels/one.json', { signal: controller.signal });
  await title.started;
  expect(memory().texture).toBeGreaterThan(0);
  controller.abort();
  await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
  await title.closed;
});

test('a result that arrives after an abort is disposed', async () => {
  const assets = new AssetManager();
  const controller = new AbortController();
  const result = { dispose: vi.fn() };
  assets.registerLoader(SOUND, async () => controller.abort() ?? result);
  await expect(assets.fetch(SOUND, new Blob(), { signal: controller.signal })).rejects.toThrow(/abort/);
  expect(result.dispose).toHaveBeenCalledOnce();
});

test('a disposer that throws is logged, and the rest is freed', async () => {
  const assets = new AssetManager();
  assets.registerLoader(SOUND, (context) => {
    context.own({ dispose: () => JSON.parse('') });
    context.own(new DataBuffer(new Uint8Array(4)));
    throw new Error('undecodable');
  });
  await expect(assets.fetch(SOUND, new Blob())).rejects.toThrow('undecodable');
  expect([memory(), logged.splice(0).length]).toEqual([NO_MEMORY, 1]);
});

test('a loader may go on without a file that failed, and may change the bytes that it reads', async () => {
  const { assets } = await setUp();
  const FORGIVING = defineAssetType<number>('forgiving');
  assets.registerLoader(FORGIVING, async (context) => {
    await context.fetchModel('absent.glb').catch(() => null);
    const bytes = await context.readBytes();
    const first = bytes[0];
    bytes.fill(0);
    return first;
  });
  expect(await Promise.all([1, 2].map(() => assets.fetch(FORGIVING, 'levels/title.txt')))).toEqual([68, 68]);
});

test('share decodes once for as long as a result holds what it made', async () => {
  const { assets, requests } = await setUp();
  const decode = vi.fn(async (context) => new DataBuffer(await context.readBytes(), { readOnly: true }));
  assets.registerLoader(SOUND, async (context) => new DRef(await context.share(decode)));
  const controller = new AbortController();
  const aborted = assets.fetch(SOUND, 'levels/title.txt', { signal: controller.signal });
  const loading = assets.fetch(SOUND, 'levels/title.txt');
  controller.abort();
  await expect(aborted).rejects.toThrow(/abort/);
  const [first, second] = [keep(await loading), keep(await assets.fetch(SOUND, 'levels/title.txt'))];
  expect(second.get()).toBe(first.get());
  expect([decode.mock.calls.length, requests.length, memory().buffer]).toEqual([1, 1, 5]);
});

test('malformed JSON, an unknown type and a second loader are refused by name', async () => {
  const { assets } = await setUp();
  expect(await refusal(assets.fetch(LEVEL, 'levels/title.txt'))).toMatchObject({ code: 'INVALID_FILE' });
  expect((await refusal(assets.fetch(SOUND, 'a.ogg'))).message).toContain('"sound" has no loader');
  expect(() => assets.registerLoader(defineAssetType('text'), () => '')).toThrow(/"text" has a loader/);
});

test('a plugin registers a loader through ASSETS, for as long as it is installed', async () => {
  const assets = new AssetManager();
  const install = (context) => {
    context.scope.track(context.require(ASSETS).registerLoader(TEXT, (load) => load.readText()));
  };
  const host = new PluginHost([{ name: 'text', install }]);
  host.provide(ASSETS, assets);
  await host.install();
  expect(await assets.fetch(TEXT, new Blob(['hello']))).toBe('hello');
  host.destroy();
  expect(assets.hasLoader(TEXT)).toBe(false);
});
