import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { AssetManager } from '@tickwork/assets';
import { describe, expect, test, vi } from 'vitest';
import { keep, memory, NO_MEMORY, refusal, watchLeaksAndLog } from './support/checks.js';
import { PNG, toFiles, toGlb, triangleDocument } from './support/fixtures.js';
import { holdBack, serve } from './support/server.js';

const logged = watchLeaksAndLog();
const { document } = triangleDocument({ textured: true });
const PAGE = '<!DOCTYPE html>\n<html><body>app</body></html>';

describe('failures', () => {
  const failures = {
    404: [(response) => response.writeHead(404).end(PAGE), 'FILE_NOT_FOUND', '404'],
    500: [(response) => response.writeHead(500).end(), 'READ_FAILED', '500'],
    'HTML with status 200': [PAGE, 'UNEXPECTED_HTML', 'HTML'],
    'a fragment of HTML': [
      (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<script src="/app.js"></script>'),
      'UNEXPECTED_HTML',
      'HTML',
    ],
    'a refused request': [(response) => response.destroy(), 'READ_FAILED', 'download failed'],
    'a dropped connection': [
      (response) => response.writeHead(200, { 'content-length': 999 }).write('abc', () => response.destroy()),
      'READ_FAILED',
      'download failed',
    ],
    'a size over the limit': [
      (response) => response.writeHead(200, { 'content-length': 2 ** 40 }).write('abc'),
      'LIMIT_EXCEEDED',
      'fileBytes',
    ],
    'the wrong bytes': ['abc', expect.stringMatching(/^INVALID_/), ''],
  };
  const places = { 'model.gltf': '', 'data.bin': '/buffers/0/', 'color.png': '/images/0/uri' };
  const cases = Object.keys(failures).flatMap((kind) => Object.keys(places).map((name) => [kind, name]));

  test.for(cases)('%s for %s names the URL, leaks nothing, and a retry works', async ([kind, name]) => {
    const [answer, code, words] = failures[kind];
    const good = await toFiles(document);
    const files = { ...good, [name]: answer };
    const { url } = await serve(files);
    const assets = new AssetManager({ baseUrl: url });
    const error = await refusal(assets.fetchModel('model.gltf', kind === 'the wrong bytes' ? { textures: true } : {}));
    expect(error).toMatchObject({ code, url: `${url}model.gltf`, pointer: expect.stringContaining(places[name]) });
    expect(error.message).toContain(url + name);
    expect(error.message).toContain(words);
    expect([memory(), assets.pendingCount]).toEqual([NO_MEMORY, 0]);
    Object.assign(files, good);
    expect(keep(await assets.fetchModel('model.gltf')).textures).toHaveLength(1);
  });

  test('a stall is an error, closes the connection, and a retry works', async () => {
    const stalled = holdBack(PNG);
    const files = { 'a.png': stalled };
    const { url } = await serve(files);
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    try {
      const assets = new AssetManager();
      const seen = vi.fn();
      const failure = refusal(assets.fetchTexture(`${url}a.png`, { onProgress: ({ loaded }) => loaded && seen() }));
      while (seen.mock.calls.length === 0) await new Promise(setImmediate);
      await vi.advanceTimersByTimeAsync(59_000);
      expect(assets.pendingCount).toBe(1);
      await vi.advanceTimersByTimeAsync(16_000);
      expect((await failure).message).toContain('stalled');
      await stalled.closed;
      expect(vi.getTimerCount()).toBe(0);
      files['a.png'] = PNG;
      expect(keep(await assets.fetchTexture(`${url}a.png`)).width).toBe(4);
    } finally {
      vi.useRealTimers();
    }
  });

  test('a body that decompresses past the limit is cut off', async () => {
    const bomb = (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(5e6)));
    const { url } = await serve({ 'a.glb': bomb });
    const error = await refusal(new AssetManager({ limits: { fileBytes: 100_000 } }).fetchModel(`${url}a.glb`));
    expect(error.code).toBe('LIMIT_EXCEEDED');
  });

  test('a file that is merely labelled as HTML loads', async () => {
    const { url } = await serve({ a: (response) => response.writeHead(200, { 'content-type': 'text/html' }).end(PNG) });
    expect(keep(await new AssetManager().fetchTexture(`${url}a`)).width).toBe(4);
  });
});

describe('addresses', () => {
  test.for(['MODEL.GLB', 'model.glb?version=2#top', 'model', '100%.glb', 'my 模型.glb'])('%s loads', async (name) => {
    const { url } = await serve({ [name.split('?')[0]]: await toGlb(document) });
    expect(keep(await new AssetManager().fetchModel(url + name)).textures).toHaveLength(1);
  });

  test('references start from where a redirect led', async () => {
    const files = Object.entries(await toFiles(document)).map(([name, content]) => [`v2/${name}`, content]);
    const latest = (response) => response.writeHead(302, { location: '/v2/model.gltf' }).end();
    const { url } = await serve({ ...Object.fromEntries(files), latest });
    expect(keep(await new AssetManager().fetchModel(`${url}latest`)).textures).toHaveLength(1);
  });

  test('the fetch option carries every request', async () => {
    const files = await toFiles(document);
    const guarded = (content) => (response, request) =>
      request.headers.authorization === 'test' ? response.end(content) : response.writeHead(401).end();
    const { url } = await serve(Object.fromEntries(Object.entries(files).map(([name, each]) => [name, guarded(each)])));
    const withHeader = (address, init) => fetch(address, { ...init, headers: { authorization: 'test' } });
    expect(keep(await new AssetManager({ fetch: withHeader }).fetchModel(`${url}model.gltf`)).textures).toHaveLength(1);
  });

  test('hundreds of loads on one signal all finish, with at most 64 requests open', async () => {
    const open = { now: 0, most: 0 };
    const countingFetch = async () => {
      open.most = Math.max(open.most, ++open.now);
      await new Promise((resolve) => setTimeout(resolve));
      open.now--;
      return new Response(PNG);
    };
    const assets = new AssetManager({ fetch: countingFetch, baseUrl: 'test://files/' });
    const { signal } = new AbortController();
    const listen = vi.spyOn(signal, 'addEventListener');
    const unlisten = vi.spyOn(signal, 'removeEventListener');
    await Promise.all(
      Array.from({ length: 300 }, (_, index) => assets.fetchTexture(`${index}.png`, { signal }).then(keep)),
    );
    expect([open.most, listen.mock.calls.length, unlisten.mock.calls.length]).toEqual([64, 1, 1]);
  });
});

describe('progress', () => {
  function largeDocument() {
    const { document, primitive, accessor } = triangleDocument({ textured: true });
    const noise = Float32Array.from(randomBytes(300_000));
    primitive.setAttribute('POSITION', accessor('VEC3', noise));
    primitive.setAttribute('TEXCOORD_0', accessor('VEC2', noise.slice(0, 200_000)));
    return document;
  }
  const packed = (bytes) => {
    const body = gzipSync(bytes);
    return (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip', 'content-length': body.length }).end(body);
  };
  const deliveries = {
    'a Content-Length': (bytes) => bytes,
    'no Content-Length': (bytes) => (response) => response.write(bytes, () => response.end()),
    'a compressed Content-Length': packed,
    'a compressed Content-Length whose encoding is hidden': packed,
  };
  // As a browser does for another origin.
  const hidingEncoding = async (url, init) => {
    const { body, headers } = await fetch(url, init);
    return new Response(body, { headers: { 'content-length': headers.get('content-length') } });
  };

  const cases = Object.keys(deliveries).flatMap((kind) => ['model.gltf', 'model.glb'].map((name) => [kind, name]));
  test.for(cases)('with %s, it follows the bytes of %s and all its files', async ([kind, name]) => {
    const files = name.endsWith('glb') ? { [name]: await toGlb(largeDocument()) } : await toFiles(largeDocument());
    const size = Object.values(files).reduce((sum, content) => sum + Buffer.byteLength(content), 0);
    const served = Object.entries(files).map(([path, content]) => [path, deliveries[kind](content)]);
    const { url } = await serve(Object.fromEntries(served));
    const assets = new AssetManager({ fetch: kind.includes('hidden') ? hidingEncoding : undefined });
    const reports = [];
    keep(await assets.fetchModel(url + name, { onProgress: (progress) => reports.push(progress) }));

    expect(reports.pop()).toEqual({ loaded: size, total: size, fraction: 1 });
    expect(reports.length).toBeGreaterThan(5);
    for (const [index, { loaded, total, fraction }] of reports.entries()) {
      expect(loaded > total).toBe(false);
      expect(fraction).toBeGreaterThanOrEqual(reports[index - 1]?.fraction ?? 0);
      expect(fraction).toBeLessThan(1);
      expect(fraction).toBeLessThan(loaded / size + 0.01);
      // A file of unknown size is guessed at 500 KB, a fifth of the whole here.
      expect(fraction).toBeGreaterThan(loaded / size - 0.25);
    }
  });

  test('the total is NaN while a size is unknown', async () => {
    const { url } = await serve({ 'a.png': deliveries['no Content-Length'](PNG) });
    const totals = [];
    keep(await new AssetManager().fetchTexture(`${url}a.png`, { onProgress: ({ total }) => totals.push(total) }));
    expect([...new Set(totals)]).toEqual([Number.NaN, PNG.length]);
  });

  test('a caller who joins late hears where the download is, and a listener that throws harms nobody', async () => {
    const file = holdBack(PNG);
    const { url } = await serve({ 'a.png': file });
    const assets = new AssetManager();
    const failing = vi.fn(({ loaded }) => {
      if (loaded > 0) throw new Error('listener');
    });
    const first = assets.fetchTexture(`${url}a.png`, { onProgress: failing });
    await vi.waitFor(() => expect(logged).toHaveLength(1));
    const late = vi.fn();
    const second = assets.fetchTexture(`${url}a.png`, { onProgress: late });
    expect(late).toHaveBeenCalledWith(expect.objectContaining({ loaded: PNG.length >> 1, total: PNG.length }));
    file.finish();
    expect([keep(await first).width, keep(await second).width]).toEqual([4, 4]);
    expect(new Set(logged.splice(0))).toEqual(new Set(['AssetManager: onProgress threw.']));
  });
});
