import { AssetManager } from '@tickwork/assets';
import { DestroyScope } from '@tickwork/core';
import { flushPendingDisposals, referenceCount } from '@tickwork/lifetime';
import { Scene } from '@tickwork/scene';
import { describe, expect, test, vi } from 'vitest';
import { keep, memory, NO_MEMORY, watchLeaksAndLog } from './support/checks.js';
import { meshesOf, PNG, PNG_MEMORY, TRIANGLE, toFiles, toGlb, triangleDocument, valuesOf } from './support/fixtures.js';
import { richDocument } from './support/rich-model.js';
import { holdBack, serve } from './support/server.js';

watchLeaksAndLog();
const ONE_MODEL = { buffer: 60, texture: PNG_MEMORY };

/** A manager on a server with a textured triangle, whose decoder makes bitmaps that count their closing. */
async function setUp(document = triangleDocument({ textured: true }).document) {
  const files = { ...(await toFiles(document)), 'model.glb': await toGlb(document) };
  const { url, requests } = await serve(files);
  const bitmaps = [];
  const decodeImage = async ({ width, height }) => bitmaps[bitmaps.push({ width, height, close: vi.fn() }) - 1];
  return { assets: new AssetManager({ baseUrl: url, decodeImage }), files, requests, bitmaps };
}

describe('sharing', () => {
  test.for([
    ['model.gltf', ['color.png', 'data.bin', 'model.gltf']],
    ['model.glb', ['model.glb']],
  ])('%s is downloaded, decoded and counted once while a result or an instance lives', async ([name, expected]) => {
    const { assets, requests, bitmaps } = await setUp();
    const [first, second] = await Promise.all([assets.fetchModel(name), assets.fetchModel(name)]);
    expect(second).not.toBe(first);
    const instance = second.instantiate();
    first.dispose();
    second.dispose();
    flushPendingDisposals();
    const third = await assets.fetchModel(name);
    expect([requests.toSorted(), bitmaps.length, memory()]).toEqual([expected, 1, ONE_MODEL]);
    expect(third.textures[0].image).toBe(meshesOf(instance)[0].material.colorMap.image);

    third.dispose();
    flushPendingDisposals();
    expect([memory(), bitmaps[0].close.mock.calls.length]).toEqual([ONE_MODEL, 0]);
    instance.dispose();
    flushPendingDisposals();
    expect([memory(), bitmaps[0].close.mock.calls.length]).toEqual([NO_MEMORY, 1]);
    keep(await assets.fetchModel(name));
    expect(requests).toHaveLength(expected.length * 2);
  });

  test('two models and a texture share the files that they have in common', async () => {
    const { assets, files, requests, bitmaps } = await setUp();
    files['twin.gltf'] = files['model.gltf'];
    const loads = [assets.fetchModel('model.gltf'), assets.fetchModel('twin.gltf'), assets.fetchTexture('./color.png')];
    for (const result of await Promise.all(loads)) keep(result);
    expect(requests.toSorted()).toEqual(['color.png', 'data.bin', 'model.gltf', 'twin.gltf']);
    expect([bitmaps.length, memory().texture]).toEqual([1, PNG_MEMORY]);
  });

  test('changing one result changes no other, nor a later one', async () => {
    const { document, node } = triangleDocument({ textured: true });
    node.setExtras({ loot: [1] });
    const { assets } = await setUp(document);
    const [changed, other] = await Promise.all([1, 2].map(() => assets.fetchModel('model.gltf').then(keep)));
    changed.materials[0].color = 'red';
    changed.textures[0].setSampling({ wrapU: 'mirror-repeat' });
    changed.textures[0].update({ data: new Uint8Array(4), width: 1, height: 1 });
    changed.primitives[0].update('position', [9, 9, 9]);
    changed.scenes[0].nodes[0].setScale(5).userData.loot.push(2);
    for (const model of [other, keep(await assets.fetchModel('model.gltf'))]) {
      const [mesh] = meshesOf(keep(model.instantiate()));
      expect(mesh.material.color).toEqual([1, 1, 1, 1]);
      expect([mesh.material.colorMap.sampling.wrapU, mesh.material.colorMap.width]).toEqual(['repeat', 4]);
      expect(valuesOf(mesh.primitive, 'position')).toEqual(TRIANGLE);
      expect([mesh.getScale(), mesh.userData]).toEqual([[1, 1, 1], { loot: [1] }]);
    }
  });

  test("disposing one caller's texture leaves another's whole", async () => {
    const { assets, bitmaps } = await setUp();
    const first = await assets.fetchTexture('color.png', { magFilter: 'nearest' });
    const second = keep(await assets.fetchTexture('color.png'));
    expect([first.sampling.magFilter, second.sampling.magFilter]).toEqual(['nearest', 'linear']);
    first.dispose();
    flushPendingDisposals();
    expect([second.image.disposed, referenceCount(second), bitmaps.length]).toEqual([false, 0, 1]);
  });

  test('removing part of an instance frees what only it used, and a new load brings it back', async () => {
    const { assets, requests } = await setUp(richDocument());
    const model = await assets.fetchModel('model.glb');
    const whole = memory();
    const root = keep(model.instantiate());
    model.dispose();
    root.find('triangle').removeFromParent();
    flushPendingDisposals();
    expect(memory().texture).toBe(0);
    expect(memory().buffer).toBeLessThan(whole.buffer);
    keep(await assets.fetchModel('model.glb'));
    expect([memory(), requests]).toEqual([whole, ['model.glb']]);
  });

  test('loading and removing a model 100 times leaves nothing', async () => {
    const { assets, bitmaps } = await setUp(richDocument());
    const scene = keep(new Scene());
    for (let round = 0; round < 100; round++) {
      const model = await assets.fetchModel('model.glb');
      const root = scene.add(model.instantiate());
      model.dispose();
      scene.remove(root);
      flushPendingDisposals();
    }
    expect(memory()).toEqual(NO_MEMORY);
    expect(bitmaps.map((bitmap) => bitmap.close.mock.calls.length)).toEqual(Array(200).fill(1));
  });

  test("a manager keeps none of a freed model's bytes", async () => {
    const { assets } = await setUp();
    const watch = async (name) => {
      const model = await assets.fetchModel(name);
      model.dispose();
      return new WeakRef(model.primitives[0].getAttribute('position').buffer.data.buffer);
    };
    const bytes = [await watch('model.glb'), await watch('model.gltf')];
    flushPendingDisposals();
    // In development, the trace of the latest release refers to what was released.
    await assets.fetchTexture('color.png').then((texture) => texture.dispose());
    flushPendingDisposals();
    await vi.waitFor(() => {
      gc();
      expect(bytes.map((reference) => reference.deref())).toEqual([undefined, undefined]);
    });
    expect(assets.pendingCount).toBe(0);
  });
});

describe('aborting', () => {
  test.for(['model.gltf', 'data.bin', 'color.png'])(
    'in the download of %s closes it and leaks nothing',
    async (name) => {
      const { assets, files } = await setUp();
      const content = files[name];
      files[name] = holdBack(content);
      const controller = new AbortController();
      const loading = assets.fetchModel('model.gltf', { signal: controller.signal });
      await files[name].started;
      if (name === 'color.png') await vi.waitFor(() => expect(memory().buffer).toBe(60));
      controller.abort();
      await expect(loading).rejects.toBe(controller.signal.reason);
      await files[name].closed;
      expect(memory()).toEqual(NO_MEMORY);
      files[name] = content;
      expect(keep(await assets.fetchModel('model.gltf')).textures).toHaveLength(1);
    },
  );

  test.for([0, 1])('caller %i of a shared download harms no other', async (aborted) => {
    const { assets, files, requests } = await setUp();
    const file = holdBack(files['model.glb']);
    files['model.glb'] = file;
    const controllers = [new AbortController(), new AbortController()];
    const loads = controllers.map(({ signal }) => assets.fetchModel('model.glb', { signal }));
    await file.started;
    controllers[aborted].abort();
    await expect(loads[aborted]).rejects.toMatchObject({ name: 'AbortError' });
    file.finish();
    keep(await loads[1 - aborted]);
    expect([requests, memory()]).toEqual([['model.glb'], ONE_MODEL]);
  });

  test('does not wait for the decoder, and closes the bitmap that comes late', async () => {
    const controller = new AbortController();
    let deliver = null;
    const decodeImage = () =>
      new Promise((resolve) => {
        deliver = resolve;
        controller.abort();
      });
    const loading = new AssetManager({ decodeImage }).fetchTexture(new Blob([PNG]), { signal: controller.signal });
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    const close = vi.fn();
    deliver({ width: 4, height: 4, close });
    await vi.waitFor(() => expect(close).toHaveBeenCalledOnce());
    expect(memory()).toEqual(NO_MEMORY);
  });

  test.for([
    ['model.gltf', false],
    ['model.gltf', true],
    ['model.glb', false],
    ['model.glb', true],
  ])('at every await of %s leaks nothing (beside another load: %s)', async ([name, hasCompany]) => {
    const files = { ...(await toFiles(richDocument())), 'model.glb': await toGlb(richDocument()) };
    let openBitmaps = 0;
    const assets = new AssetManager({
      baseUrl: 'test://files/',
      fetch: async (url) => new Response(files[url.split('/').at(-1)]),
      decodeImage: async ({ width, height }) => ++openBitmaps && { width, height, close: () => openBitmaps-- },
    });
    // A step is a microtask, and now and then a turn of the event loop.
    const step = (count) => (count % 100 === 99 ? new Promise(setImmediate) : null);
    const loadedAtAbort = new Set();
    for (let steps = 0, outcome = null; outcome !== 'loaded'; steps++) {
      const controller = new AbortController();
      const loading = assets.fetchModel(name, { signal: controller.signal }).then(
        (model) => model.dispose() ?? 'loaded',
        (error) => error.name,
      );
      const company = hasCompany ? assets.fetchModel(name) : null;
      for (let count = 0; count < steps; count++) {
        await step(count);
        flushPendingDisposals();
      }
      loadedAtAbort.add(JSON.stringify(memory()));
      controller.abort();
      outcome = await loading;
      expect(['loaded', 'AbortError']).toContain(outcome);
      const model = await company;
      flushPendingDisposals();
      if (model) expect(model.textures.map((texture) => texture.image.disposed)).toEqual([false, false]);
      model?.dispose();
      await new Promise(setImmediate);
      flushPendingDisposals();
      expect([memory(), openBitmaps, assets.pendingCount]).toEqual([NO_MEMORY, 0, 0]);
    }
    // Nothing made, part made and all made.
    expect(loadedAtAbort.size).toBeGreaterThanOrEqual(3);
  });

  test('from inside onProgress works at every call', async () => {
    const { assets } = await setUp();
    for (let calls = 1, wasLast = false; !wasLast; calls++) {
      const controller = new AbortController();
      const onProgress = vi.fn(({ fraction }) => {
        wasLast = fraction === 1;
        if (wasLast || onProgress.mock.calls.length === calls) controller.abort();
      });
      await expect(assets.fetchModel('model.gltf', { signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
      await new Promise(setImmediate);
      flushPendingDisposals();
      expect(memory()).toEqual(NO_MEMORY);
      expect(onProgress.mock.calls.length).toBeLessThanOrEqual(calls);
    }
  });

  test('before the start asks for nothing', async () => {
    const { assets, requests } = await setUp();
    const scope = new DestroyScope();
    scope.destroy();
    await expect(assets.fetchModel('model.glb', { signal: AbortSignal.abort('why') })).rejects.toBe('why');
    await expect(assets.fetchTexture('color.png', { scope })).rejects.toMatchObject({ name: 'AbortError' });
    keep(await assets.fetchTexture('color.png'));
    expect(requests).toEqual(['color.png']);
  });

  test('a scope aborts a load, or releases its result', async () => {
    const { assets } = await setUp();
    const scope = new DestroyScope();
    const [released, adopted] = await Promise.all([1, 2].map(() => assets.fetchModel('model.glb', { scope })));
    keep(new Scene()).keep(adopted);
    expect(scope.size).toBe(2);
    const loading = assets.fetchModel('model.gltf', { scope });
    scope.destroy();
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    flushPendingDisposals();
    expect([released.disposed, adopted.disposed]).toEqual([true, false]);
  });

  test('disposing the manager aborts its loads, refuses new ones and leaves results alone', async () => {
    const { assets } = await setUp();
    const model = keep(await assets.fetchModel('model.glb'));
    const loading = assets.fetchModel('model.gltf');
    assets.dispose();
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    await expect(assets.fetchTexture('color.png')).rejects.toMatchObject({ code: 'DISPOSED' });
    flushPendingDisposals();
    expect([model.disposed, memory()]).toEqual([false, ONE_MODEL]);
  });
});
