import { AssetManager, filesFromDataTransfer } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { keep, refusal, watchLeaksAndLog } from './support/checks.js';

watchLeaksAndLog();

function chunk(type, data) {
  const body = [...new TextEncoder().encode(type), ...data];
  let checksum = ~0;
  for (const byte of body) {
    checksum ^= byte;
    for (let bit = 0; bit < 8; bit++) checksum = (checksum >>> 1) ^ (checksum & 1 ? 0xedb88320 : 0);
  }
  return [...word(data.length), ...body, ...word(~checksum)];
}
const word = (value) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

/** A PNG of one row, with a gamma that a browser would otherwise apply. A canvas could not write these pixels. */
async function makePng(pixels) {
  const row = new Blob([new Uint8Array([0, ...pixels])]).stream().pipeThrough(new CompressionStream('deflate'));
  return new Uint8Array([
    ...[0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10],
    ...chunk('IHDR', [...word(pixels.length / 4), ...word(1), 8, 6, 0, 0, 0]),
    ...chunk('gAMA', word(100_000)),
    ...chunk('IDAT', new Uint8Array(await new Response(row).arrayBuffer())),
    ...chunk('IEND', []),
  ]);
}

function pixelsOf(bitmap) {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  const pixels = new Uint8Array(bitmap.width * bitmap.height * 4);
  gl.readPixels(0, 0, bitmap.width, bitmap.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.getExtension('WEBGL_lose_context').loseContext();
  return [...pixels];
}

const PIXELS = [128, 64, 32, 255, 200, 100, 50, 3, 10, 20, 30, 0];
const PNG = await makePng(PIXELS);
const modelText = (uri) =>
  JSON.stringify({
    asset: { version: '2.0' },
    accessors: [{ type: 'VEC3', componentType: 5126, count: 3 }],
    images: [{ uri }],
    textures: [{ source: 0 }],
    materials: [{ normalTexture: { index: 0 } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    nodes: [{ mesh: 0 }],
  });

describe('images', () => {
  test('are decoded with no colour conversion and no premultiplication, and closed when freed', async () => {
    const texture = await new AssetManager().fetchTexture(new Blob([PNG]));
    const { source } = texture.image;
    expect(pixelsOf(source)).toEqual(PIXELS);
    // The browser's defaults do change this file.
    const converted = pixelsOf(await createImageBitmap(new Blob([PNG])));
    expect([converted[0] === PIXELS[0], converted[4] === PIXELS[4]]).toEqual([false, false]);
    texture.dispose();
    flushPendingDisposals();
    expect(source.width).toBe(0);
  });

  test.for(['image/jpeg', 'image/webp'])('of type %s load from an object URL', async (type) => {
    const canvas = new OffscreenCanvas(20, 10);
    canvas.getContext('2d').fillRect(0, 0, 5, 5);
    const url = URL.createObjectURL(await canvas.convertToBlob({ type }));
    onTestFinished(() => URL.revokeObjectURL(url));
    const { source } = keep(await new AssetManager().fetchTexture(url)).image;
    expect([source instanceof ImageBitmap, source.width, source.height]).toEqual([true, 20, 10]);
  });

  test('that the browser cannot decode are refused with their place in the model', async () => {
    const files = [new File([modelText('a.png')], 'a.gltf'), new File([PNG.slice(0, 40)], 'a.png')];
    const error = await refusal(new AssetManager().openModel(files, { textures: true }));
    expect(error).toMatchObject({ code: 'INVALID_IMAGE', url: 'a.gltf', pointer: '/images/0/uri' });
  });
});

describe('a drop', () => {
  test('of loose files loads, though the model expects a folder', async () => {
    const transfer = new DataTransfer();
    transfer.items.add('some text', 'text/plain');
    transfer.items.add(new File([PNG], '法线 #1.png'));
    transfer.items.add(new File([modelText('maps/法线 #1.png')], 'Ship.GLTF'));
    const model = keep(await new AssetManager().openModel(await filesFromDataTransfer(transfer)));
    expect(pixelsOf(model.textures[0].image.source)).toEqual(PIXELS);
  });

  test('of a folder lists every file below it, past the first hundred', async () => {
    // A script cannot put a folder in a DataTransfer, so this takes the browser's own entries from its sandbox.
    const call = (object, method, ...leading) =>
      new Promise((...callbacks) => object[method](...leading, ...callbacks));
    const { root } = await call(window, 'webkitRequestFileSystem', 0, 1e6);
    const folder = await call(root, 'getDirectory', 'ship', { create: true });
    onTestFinished(() => call(folder, 'removeRecursively'));
    await call(folder, 'getDirectory', 'maps', { create: true });
    const write = async (path, content) => {
      const writer = await call(await call(folder, 'getFile', path, { create: true }), 'createWriter');
      await new Promise((onwriteend) => Object.assign(writer, { onwriteend }).write(new Blob([content])));
    };
    const clutter = Array.from({ length: 120 }, (_, index) => write(`maps/${index}.txt`, 'x'));
    await Promise.all([...clutter, write('maps/a.png', PNG), write('ship.gltf', modelText('maps/a.png'))]);

    const files = await filesFromDataTransfer({ items: [{ webkitGetAsEntry: () => folder, getAsFile: () => null }] });
    expect(files).toHaveLength(122);
    const model = keep(await new AssetManager().openModel(files));
    expect([model.url, model.textures[0].name]).toEqual(['ship/ship.gltf', 'ship/maps/a.png']);
  });
});

test.skipIf(!inject('hasSamples'))('URLs start from the page, and two models share a bitmap', async () => {
  const assets = new AssetManager();
  const load = (name) => assets.fetchModel(`/samples/kenney/models/${name}.glb`).then(keep);
  const [coin, flag] = await Promise.all([load('coin'), load('flag')]);
  expect(coin.textures[0].image.source).toBeInstanceOf(ImageBitmap);
  expect(flag.textures[0].image).toBe(coin.textures[0].image);
});

test('a model at an object URL reaches no server, unless the caller allows it', async () => {
  const uri = new URL('/absent.bin', location.href).href;
  const json = { asset: { version: '2.0' }, buffers: [{ uri, byteLength: 4 }] };
  const url = URL.createObjectURL(new Blob([JSON.stringify(json)]));
  onTestFinished(() => URL.revokeObjectURL(url));
  const requested = [];
  const spy = (address, init) =>
    requested.push(address) && address === uri ? new Response('four') : fetch(address, init);
  expect(await refusal(new AssetManager({ fetch: spy }).fetchModel(url))).toMatchObject({ code: 'URI_NOT_ALLOWED' });
  expect(requested).toEqual([url]);
  keep(await new AssetManager({ fetch: spy, allowUri: () => true }).fetchModel(url));
  expect(requested).toEqual([url, url, uri]);
});
