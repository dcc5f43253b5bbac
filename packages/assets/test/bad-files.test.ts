import { AssetManager } from '@tickwork/assets';
import { LeakFinder } from '@tickwork/diagnostics';
import { withValue } from '@tickwork/testing/fuzz';
import { describe, expect, test, vi } from 'vitest';
import { memory, NO_MEMORY, refusal, watchLeaksAndLog } from './support/checks.js';
import { load, PNG, toDataUri, toGlb, toJson, triangleDocument } from './support/fixtures.js';
import { richDocument } from './support/rich-model.js';

const logged = watchLeaksAndLog();
const rich = await toJson(richDocument());
const asset = { version: '2.0' };
const { attributes, indices } = rich.meshes[0].primitives[0];
const PRIMITIVE = '/meshes/0/primitives/0';
const POSITION = `/accessors/${attributes.POSITION}`;
const VIEW = `/bufferViews/${rich.accessors[attributes.POSITION].bufferView}`;

async function expectRefusal(loading, pointer, code = 'INVALID_MODEL') {
  const error = await refusal(loading);
  expect(error).toMatchObject({ code, url: 'test.gltf', pointer });
  expect(error.message).toContain(pointer ? `test.gltf at ${pointer}: ` : 'test.gltf: ');
  // At once: no frame has to run first.
  expect(memory()).toEqual(NO_MEMORY);
  return error;
}

describe('a bad file is refused with its place, and leaks nothing', () => {
  test.for(['{ "asset"', 'glTF'])('one that cannot be parsed leaves nothing for a leak finder: %s', async (text) => {
    const finder = new LeakFinder();
    await refusal(new AssetManager().parseModel(new TextEncoder().encode(text)));
    const report = String(finder.report());
    finder.dispose();
    expect(report).toBe('Nothing is alive since the mark.');
  });

  test('the file that these cases break is good', async () => {
    const model = await load(rich);
    expect([model.primitives.length, model.materials.length, model.textures.length]).toEqual([3, 4, 2]);
  });

  test.for([
    ['/asset', undefined],
    ['/asset/version', 'two'],
    ['/scenes/0/nodes/0', -1],
    ['/nodes', {}],
    ['/nodes/0', 7],
    ['/nodes/0/mesh', 9],
    ['/nodes/0/mesh', 0.5],
    ['/nodes/0/children', [0], '/nodes/0/children'],
    ['/nodes/2/children', [1], '/nodes/1/children'],
    [`${PRIMITIVE}/mode`, 7],
    [`${PRIMITIVE}/attributes`, undefined],
    [`${POSITION}/type`, 'VEC2'],
    [`${POSITION}/componentType`, 5124],
    [`${POSITION}/count`, 1e9, POSITION],
    [`${POSITION}/byteOffset`, 4096, POSITION],
    [`/accessors/${indices}/componentType`, 5126],
    [`${VIEW}/byteStride`, 4],
    ['/buffers/0/uri', undefined, '/buffers/0'],
    ['/buffers/0/uri', 'data:;base64,***'],
    ['/images/0/uri', 'absent.png', undefined, 'FILE_NOT_FOUND'],
    ['/asset/version', '1.0', undefined, 'UNSUPPORTED_MODEL'],
    ['/asset/minVersion', '2.1', undefined, 'UNSUPPORTED_MODEL'],
  ])('%s is %j', async ([pointer, value, blamed = pointer, code]) => {
    await expectRefusal(load(withValue(rich, pointer, value)), blamed, code);
  });

  const parse = (data) => new AssetManager().parseModel(data, { name: 'test.gltf' });

  test.for([
    ['', 'empty'],
    ['{"asset": {', 'malformed'],
    ['[]', 'expected an object'],
    ['Not Found', 'starts with "Not Found"'],
  ])('the text %j', async ([text, words]) => {
    expect((await expectRefusal(parse(text), '')).message).toContain(words);
  });

  test('a GLB cut at any byte, or of version 1', async () => {
    const glb = await toGlb(triangleDocument().document);
    for (let length = 0; length < glb.length; length++) await expectRefusal(parse(glb.subarray(0, length)), '');
    await expectRefusal(parse(glb.with(4, 1)), '', 'UNSUPPORTED_MODEL');
  });

  test('text from the file cannot steer a terminal', async () => {
    const name = '\u001b[2J\u202e\n';
    await load({ asset, extensionsUsed: [name] });
    const { message } = await refusal(load({ asset, extensionsRequired: [name] }));
    for (const text of [message, logged.pop()]) expect(text).toContain('"\\u001b[2J\\u202e\\u000a"');
  });
});

describe('limits', () => {
  const expectLimit = async (loading, pointer, name) =>
    expect((await expectRefusal(loading, pointer, 'LIMIT_EXCEEDED')).message).toContain(`limits.${name}`);
  const zeros = (count, primitives = [{ attributes: { POSITION: 0 } }]) => ({
    asset,
    accessors: [{ type: 'VEC3', componentType: 5126, count }],
    meshes: [{ primitives }],
    nodes: [{ mesh: 0 }],
  });

  test('a count that promises gigabytes is refused before anything is allocated', async () => {
    await expectLimit(load(zeros(2 ** 40)), '/accessors/0/count', 'decodedBytes');
    await expectLimit(load(withValue(rich, '/buffers/0/byteLength', 2 ** 40)), '/buffers/0/byteLength', 'fileBytes');
  });

  test('an image that promises gigabytes is refused before it is decoded', async () => {
    const huge = Buffer.from(PNG);
    huge.writeUInt32BE(100_000, 16);
    const decodeImage = vi.fn();
    const json = await toJson(triangleDocument({ textured: true }).document);
    await expectLimit(
      load(withValue(json, '/images/0/uri', toDataUri(huge)), { decodeImage }),
      '/images/0/uri',
      'imageSize',
    );
    await expectLimit(load(json, { decodeImage, limits: { textureBytes: 63 } }), '/images/0', 'textureBytes');
    expect(decodeImage).not.toHaveBeenCalled();
  });

  test('a PNG that is too short for its size is refused before it is decoded', async () => {
    const short = Buffer.from(PNG);
    for (const at of [16, 20]) short.writeUInt32BE(16_000, at);
    const decodeImage = vi.fn();
    const error = await refusal(new AssetManager({ decodeImage }).fetchTexture(new Blob([short])));
    expect(error.message).toContain('too few for 16000 x 16000 pixels');
    expect(decodeImage).not.toHaveBeenCalled();
  });

  test('buffers count as long as they are, whatever they state', async () => {
    const buffers = [0, 1].map((index) => ({ uri: `${index}.bin`, byteLength: 1 }));
    const files = buffers.map(({ uri }) => new File([new Uint8Array(600)], uri));
    const loading = load({ asset, buffers }, { limits: { fileBytes: 1000 } }, { files });
    expect((await refusal(loading)).message).toContain('needs 1200, but limits.fileBytes is 1000');
  });

  test('geometry is counted once, and again for each primitive that must scan it', async () => {
    const limits = { decodedBytes: 1_400_000 };
    expect((await load(zeros(100_000), { limits })).primitives).toHaveLength(1);
    const error = await refusal(load(zeros(100_000, Array(2).fill({ attributes: { POSITION: 0 } })), { limits }));
    expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', pointer: '/meshes/0/primitives/1' });
  });

  test('nodes times primitives count as nodes', async () => {
    const json = {
      ...zeros(3, Array(1000).fill({ attributes: { POSITION: 0 } })),
      nodes: Array(1000).fill({ mesh: 0 }),
    };
    await expectLimit(load(json), '/nodes/499/mesh', 'nodes');
  });

  test('extras nested 100,000 deep overflow no stack, with or without the limit', async () => {
    const text = `{"asset":{"version":"2.0"},"extras":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    await expectLimit(new AssetManager().parseModel(text, { name: 'test.gltf' }), '/extras', 'nesting');
    const model = await new AssetManager({ limits: { nesting: Infinity } }).parseModel(text);
    expect(model.userData.extras[0][0].length).toBe(1);
    model.dispose();
  });

  test.for([
    ['fileBytes', 100, ''],
    ['jsonBytes', 100, ''],
    ['jsonValues', 100, ''],
    ['files', 1, '/images'],
    ['listLength', 2, '/materials'],
    ['nodes', 3, '/nodes'],
    ['imageSize', 3, expect.stringMatching(/^\/images/)],
    ['decodedBytes', 2000, '/meshes/0/primitives'],
  ])('%s can be lowered', async ([name, value, pointer]) => {
    const error = await refusal(load(rich, { limits: { [name]: value } }));
    expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', pointer, message: expect.stringContaining(name) });
  });

  test('limits are checked, and the others keep their defaults', () => {
    expect(new AssetManager({ limits: { nodes: 5 } }).limits).toEqual({ ...new AssetManager().limits, nodes: 5 });
    expect(() => new AssetManager({ limits: { nodes: Number.NaN } })).toThrow(RangeError);
    expect(() => new AssetManager({ limits: { bytes: 5 } })).toThrow(/"bytes".*fileBytes/);
  });
});
