import { gzipSync } from 'node:zlib';
import { AssetManager, defineAssetType } from '@tickwork/assets';
import { withValue } from '@tickwork/testing/fuzz';
import { expect, test } from 'vitest';
import { refusal, watchLeaksAndLog } from './support/checks.js';
import { load, makeImage, PNG, toDataUri, toGlb, toJson, triangleDocument } from './support/fixtures.js';

const logged = watchLeaksAndLog();
const assets = new AssetManager();
const binary = (text) => Buffer.from(text.padEnd(64, '\0'), 'latin1');
const LFS = 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n';
const DATA = defineAssetType('data', (context) => context.readJson());
const textured = await toJson(triangleDocument({ textured: true }).document);

test.for([
  ['OpenEXR (.exr)', binary('v/1\x01\x02')],
  ['KTX 1', binary('\xabKTX 11\xbb\r\n\x1a\n')],
  ['DDS', binary('DDS |')],
  ['PSD', binary('8BPS\0\x01')],
  ['TIFF', await makeImage(4, 4, 'tiff')],
  ['TGA', binary('\0\0\x0a\0\0\0\0\0\0\0\0\0\x04\0\x04\0\x20\x08')],
  ['SVG', '<?xml version="1.0"?>\n<svg width="4"/>'],
  ['FBX', binary('Kaydara FBX Binary  \0\x1a')],
  ['FBX', '; FBX 7.4.0 project file\n'],
  ['OBJ', '# A box\no Box\nv 1.0 -1.0 1.0\n'],
  ['USDZ', binary(`${'PK\x03\x04'.padEnd(30, '\0')}scene.usdc`)],
  ['zip', binary(`${'PK\x03\x04'.padEnd(30, '\0')}scene.gltf`)],
  ['gzip', gzipSync('{}')],
  ['Git LFS', LFS],
  ['STL', binary('any header'), 'part.STL'],
])('%s is named by every loader', async ([name, content, path = 'download']) => {
  const file = new File([content], path);
  const loads = [
    assets.fetchModel(file),
    assets.openModel([file]),
    assets.fetchTexture(file),
    assets.fetchEnvironment(file),
    assets.fetch(DATA, file),
  ];
  for (const { message } of await Promise.all(loads.map(refusal))) expect(message).toContain(name);
  await load(withValue(textured, '/images/0/uri', path), {}, { files: [file] });
  expect(logged.splice(0)).toEqual([expect.stringContaining(name)]);
});

test("a Git LFS pointer is named as a model's buffer, and as the bytes for any loader", async () => {
  const buffer = withValue(textured, '/buffers/0', { uri: toDataUri(LFS), byteLength: 900 });
  const json = withValue(buffer, '/bufferViews/0/byteLength', 900);
  const BYTES = defineAssetType('bytes', (context) => context.readBytes());
  expect((await refusal(load(json))).message).toContain('git lfs pull');
  expect((await refusal(assets.fetch(BYTES, new Blob([LFS])))).message).toContain('git lfs pull');
});

test('a file for another call names that call', async () => {
  const glb = await toGlb(triangleDocument().document);
  expect((await refusal(assets.fetchTexture(new Blob([glb])))).message).toContain('fetchModel');
  expect((await refusal(assets.parseModel(PNG))).message).toContain('a PNG image. Load it with fetchTexture');
});

test.for([
  JSON.stringify({ asset: { version: '1.0' }, meshes: {} }),
  JSON.stringify({ asset: { version: 1 } }),
  JSON.stringify({ nodes: { root: {} }, meshes: {} }),
  binary('glTF\x01\0\0\0\x40'),
])('glTF 1 is named, however it is written: %#', async (data) => {
  const error = await refusal(assets.parseModel(data));
  expect(error).toMatchObject({ code: 'UNSUPPORTED_MODEL', message: expect.stringContaining('this is glTF 1') });
});
