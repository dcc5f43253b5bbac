import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AssetManager, findModelPaths } from '@tickwork/assets';
import { describe, expect, test } from 'vitest';
import { keep, refusal, watchLeaksAndLog } from './support/checks.js';
import {
  makeImage,
  PNG,
  toBlobs,
  toDataUri,
  toFiles,
  toGlb,
  triangleDocument,
  writeFolder,
} from './support/fixtures.js';
import { serve } from './support/server.js';

watchLeaksAndLog();
const { document } = triangleDocument({ textured: true });

/** The model's files, with its image referred to as `uri` and left out. */
async function referringTo(uri, folder = '') {
  const files = await toFiles(document, (json) => Object.assign(json.images[0], { uri }));
  return { [`${folder}model.gltf`]: files['model.gltf'], [`${folder}data.bin`]: files['data.bin'] };
}
const widthOf = async (loading) => keep(await loading).textures[0].width;

describe('odd file names', () => {
  const names = ['my color.png', '100%.png', 'a#1.png', '纹理.png', 'a+b&c=d.png', 'maps/50% #2 é.png'];
  const escaped = (name) => name.split('/').map(encodeURIComponent).join('/');
  const cases = [
    ...names.flatMap((name) => [
      [name, name],
      [name, escaped(name)],
    ]),
    ['a/b.png', '.\\a\\b.png'],
    ['a.png', 'a.png?v=2'],
  ];

  test.for(cases)('%s, written as %s, loads over HTTP, from disk and from a drop', async ([name, uri]) => {
    const folder = '100% 模型 #1/';
    const files = { ...(await referringTo(uri, folder)), [folder + name]: PNG };
    const path = join(writeFolder(files), folder, 'model.gltf');
    const { url } = await serve(files);
    const sources = [
      `${url}${escaped(folder)}model.gltf`,
      path,
      relative('.', path),
      pathToFileURL(path),
      pathToFileURL(path).href,
    ];
    for (const source of sources) expect(await widthOf(new AssetManager().fetchModel(source))).toBe(4);
    expect(await widthOf(new AssetManager().openModel(toBlobs(files)))).toBe(4);
  });
});

describe('in Node', () => {
  test('a path and its file URL are one file', async () => {
    const path = join(writeFolder({ 'a.png': PNG }), 'a.png');
    const assets = new AssetManager();
    const first = keep(await assets.fetchTexture(path));
    expect(keep(await assets.fetchTexture(pathToFileURL(path))).image).toBe(first.image);
  });

  test('a missing file, a folder and a file over the limit are each named', async () => {
    const folder = writeFolder({ 'a.png': PNG });
    const assets = new AssetManager({ baseUrl: folder, limits: { fileBytes: 10 } });
    expect(await refusal(assets.fetchModel('b.glb'))).toMatchObject({
      code: 'FILE_NOT_FOUND',
      url: join(folder, 'b.glb'),
    });
    expect(await refusal(assets.fetchModel(folder))).toMatchObject({ code: 'READ_FAILED', url: folder });
    expect(await refusal(assets.fetchTexture('a.png'))).toMatchObject({ code: 'LIMIT_EXCEEDED' });
  });

  test('a model reaches nothing outside its folder, unless the caller allows it', async () => {
    const root = writeFolder({ 'outside.png': PNG, 'model-twin/a.png': PNG, 'model/inside.png': PNG });
    const outside = join(root, 'outside.png');
    symlinkSync(outside, join(root, 'model/link.png'));
    symlinkSync(root, join(root, 'model/up'));
    const uris = [
      '../outside.png',
      '..\\outside.png',
      '%2e%2e/outside.png',
      '../model-twin/a.png',
      'link.png',
      'up/outside.png',
    ];
    for (const uri of [...uris, outside, pathToFileURL(outside).href]) {
      const files = await referringTo(uri);
      const options = { baseUrl: join(root, 'model'), files: toBlobs(files) };
      const assets = new AssetManager();
      // That the caller has loaded the file gives a model no right to it.
      keep(await assets.fetchTexture(outside));
      const error = await refusal(assets.parseModel(files['model.gltf'], options));
      expect(error, uri).toMatchObject({ code: 'URI_NOT_ALLOWED', pointer: '/images/0/uri' });
      const trusting = new AssetManager({ allowUri: (url) => url.href.startsWith(pathToFileURL(root).href) });
      expect(await widthOf(trusting.parseModel(files['model.gltf'], options))).toBe(4);
    }
  });

  test('a model loads through a link to its folder, and may step out and back in', async () => {
    const root = writeFolder({ ...(await referringTo('maps/../a.png', 'real/')), 'real/a.png': PNG });
    symlinkSync(join(root, 'real'), join(root, 'linked'));
    expect(await widthOf(new AssetManager().fetchModel(join(root, 'linked/model.gltf')))).toBe(4);
  });

  test('a local file reaches no network address, unless the caller allows it', async () => {
    const { url, requests } = await serve({ 'a.png': PNG });
    const files = await referringTo(`${url}a.png`);
    const path = join(writeFolder(files), 'model.gltf');
    const loads = [(assets) => assets.fetchModel(path), (assets) => assets.openModel(toBlobs(files))];
    for (const start of loads) expect((await refusal(start(new AssetManager()))).code).toBe('URI_NOT_ALLOWED');
    expect(requests).toEqual([]);
    for (const start of loads) expect(await widthOf(start(new AssetManager({ allowUri: () => true })))).toBe(4);
  });

  test('a remote model reaches no file, no other server and no other folder', async () => {
    const other = await serve({ 'models/a.png': PNG });
    const onDisk = pathToFileURL(join(writeFolder({ 'a.png': PNG }), 'a.png')).href;
    for (const uri of [onDisk, `${other.url}models/a.png`, '../a.png', '/a.png', '..%2Fa.png']) {
      const { url, requests } = await serve({ ...(await referringTo(uri, 'models/')), 'a.png': PNG });
      expect((await refusal(new AssetManager().fetchModel(`${url}models/model.gltf`))).code).toBe('URI_NOT_ALLOWED');
      expect([...requests, ...other.requests].filter((path) => path.endsWith('.png'))).toEqual([]);
    }
  });

  test('parseModel finds files only where it is told to', async () => {
    const files = await toFiles(document);
    const folder = writeFolder(files);
    const parse = (options) => new AssetManager({ baseUrl: folder }).parseModel(files['model.gltf'], options);
    expect((await refusal(parse())).message).toContain('baseUrl');
    for (const baseUrl of [folder, `${folder}/`, pathToFileURL(join(folder, 'model.gltf'))]) {
      expect(await widthOf(parse({ baseUrl }))).toBe(4);
    }
    expect(await widthOf(parse({ files: toBlobs(files) }))).toBe(4);
  });

  test('a model may itself be a data URI', async () => {
    expect(await widthOf(new AssetManager().fetchModel(toDataUri(await toGlb(document))))).toBe(4);
  });
});

describe('dropped and picked files', () => {
  const open = (files, options) => new AssetManager().openModel(toBlobs(files), options);

  test.for(['Textures/Color.PNG', 'C:\\Users\\artist\\color.png', '../../maps/color.png'])(
    'a flat list serves %s by its name',
    async (uri) => {
      const files = { ...(await referringTo(uri)), 'color.png': PNG };
      const list = Object.entries(files).map(([name, content]) => new File([content], name));
      expect(await widthOf(new AssetManager().openModel(list))).toBe(4);
    },
  );

  test('the exact path wins, then the nearest, and a tie is refused', async () => {
    const model = await referringTo('maps/color.png', 'ship/');
    const wide = await makeImage(8, 4);
    expect(await widthOf(open({ ...model, 'ship/MAPS/color.png': PNG, 'ship/maps/color.png': wide }))).toBe(8);
    expect(await widthOf(open({ ...model, 'old/color.png': PNG, 'other/maps/color.png': wide }))).toBe(8);
    const tie = await refusal(open({ ...model, 'a/color.png': PNG, 'b/color.png': wide }));
    expect(tie.message).toMatch(/ship\/maps\/color.png.*a\/color.png, b\/color.png/);
  });

  test('accents match however the system composes them', async () => {
    expect(await widthOf(open({ ...(await referringTo('\u00e9.png')), 'e\u0301.png': PNG }))).toBe(4);
  });

  test('the error says which file is missing', async () => {
    const error = await refusal(open(await referringTo('maps/my%20color.png', 'ship/')));
    expect(error).toMatchObject({ code: 'FILE_NOT_FOUND', url: 'ship/model.gltf' });
    expect(error.cause.url).toBe('ship/maps/my color.png');
    expect((await refusal(open({ 'a.png': PNG, 'b.obj': '' }))).message).toMatch(/no .glb or .gltf.*b\.obj/);
  });

  test('the first model is opened unless another is named, and one with no extension is found', async () => {
    const glb = await toGlb(document);
    const files = { 'a/deep.glb': glb, 'z.GLB': glb, '._z.GLB': 'junk', 'b.glb': glb, 'notes.txt': '' };
    expect(findModelPaths(toBlobs(files))).toEqual(['b.glb', 'z.GLB', 'a/deep.glb']);
    expect(keep(await open(files)).url).toBe('b.glb');
    expect(keep(await open(files, { path: 'a/deep.glb' })).url).toBe('a/deep.glb');
    expect(keep(await open({ 'notes.txt': '', download: glb })).url).toBe('download');
  });

  test('models of one drop share an image', async () => {
    const files = await toFiles(document);
    const blobs = toBlobs({ ...files, 'twin.gltf': files['model.gltf'] });
    const assets = new AssetManager();
    const [first, second] = await Promise.all(
      findModelPaths(blobs).map((path) => assets.openModel(blobs, { path }).then(keep)),
    );
    expect(second.textures[0].image).toBe(first.textures[0].image);
  });
});

test('a wrong argument is refused with the name of the call', async () => {
  const assets = new AssetManager();
  for (const call of ['fetchModel', 'fetchTexture', 'parseModel', 'openModel']) {
    for (const argument of [undefined, 7, {}, [3]]) {
      const error = await refusal(assets[call](argument));
      expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(call) });
    }
  }
});
