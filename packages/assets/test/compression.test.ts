import { AssetManager } from '@tickwork/assets';
import { withValue } from '@tickwork/testing/fuzz';
import * as vulkan from 'ktx-parse';
import { read, write } from 'ktx-parse';
import { describe, expect, test } from 'vitest';
import { expectClose, keep, memory, refusal, watchLeaksAndLog } from './support/checks.js';
import { compressingIo, paint, sheetDocument, toKtx2, withDraco, withMeshopt } from './support/compressed-models.js';
import { load, toDataUri, valuesOf } from './support/fixtures.js';

watchLeaksAndLog();

async function toJson(document) {
  const { json, resources } = await compressingIo.writeJSON(document);
  for (const item of [...json.buffers, ...json.images]) if (item.uri) item.uri = toDataUri(resources[item.uri]);
  return json;
}

/** Every corner's numbers, in an order that no encoder's reordering changes. */
async function cornersOf(json) {
  const [primitive] = (await load(json)).primitives;
  const [uvs, positions, normals] = ['uv', 'position', 'normal'].map((name) => valuesOf(primitive, name));
  const place = (vertex) => Math.round(uvs[vertex * 2] * 19) + 20 * Math.round(uvs[vertex * 2 + 1] * 19);
  const vertices = [...(primitive.indices?.data ?? Array(primitive.vertexCount).keys())].sort(
    (one, other) => place(one) - place(other),
  );
  return vertices.flatMap((vertex) =>
    [positions, normals].flatMap((values) => values.slice(vertex * 3, vertex * 3 + 3)),
  );
}

const plain = await toJson(await sheetDocument());

describe('Draco', async () => {
  const json = await toJson(withDraco(await sheetDocument()));
  const PRIMITIVE = '/meshes/0/primitives/0';
  const DATA = `${PRIMITIVE}/extensions/KHR_draco_mesh_compression`;
  const { attributes } = json.meshes[0].primitives[0];

  test.for([
    ['as written', json],
    ['with a stale count', withValue(json, `/accessors/${attributes.POSITION}/count`, 7)],
    ['with no indices', withValue(json, `${PRIMITIVE}/indices`, undefined)],
  ])('gives the plain geometry %s', async ([, edited]) => {
    expectClose(await cornersOf(edited), await cornersOf(plain), 1e-3);
  });

  test('primitives that share accessors each get their own data', async () => {
    const other = structuredClone(json.meshes[0].primitives[0]);
    const ids = other.extensions.KHR_draco_mesh_compression.attributes;
    ids.POSITION = ids.NORMAL;
    const both = withValue(json, '/meshes/0/primitives', [json.meshes[0].primitives[0], other]);
    const [first, second] = (await load(both)).primitives;
    expect(valuesOf(second, 'position')).toEqual(valuesOf(first, 'normal'));
  });

  test('gives a strip to a primitive that asks for one', async () => {
    const { indices } = (await load(withValue(json, `${PRIMITIVE}/mode`, 5))).primitives[0];
    const triangles = [...indices.data].filter((_, at, all) => new Set(all.slice(at, at + 3)).size === 3);
    expect(triangles).toHaveLength(19 * 19 * 2);
  });

  test('a stream that states a hundred million points takes no memory for them, and the decoder works on', async () => {
    const { bufferView } = json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression;
    // A sequential mesh with no face, 2^27 points and one attribute of three floats.
    const stream = [...Buffer.from('DRACO'), 2, 2, 1, 0, 0, 0, 0, 0x80, 0x80, 0x80, 0x40, 1, 1, 1, 0, 9, 3, 0, 0, 0];
    const damaged = withValue(json, `/bufferViews/${bufferView}`, {
      buffer: json.buffers.length,
      byteLength: stream.length,
    });
    damaged.buffers.push({ uri: toDataUri(stream), byteLength: stream.length });
    expect((await refusal(load(damaged))).message).toContain('far more memory than its 25 bytes can need');
    expect((await load(json)).primitives[0].vertexCount).toBe(400);
  });

  test('damaged data and a missing attribute name their place, and the decoder works on', async () => {
    const view = json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.bufferView;
    const cut = await refusal(load(withValue(json, `/bufferViews/${view}/byteLength`, 60)));
    const missing = await refusal(load(withValue(json, `${DATA}/attributes/NORMAL`, 9)));
    expect([cut.pointer, missing.pointer]).toEqual([`${DATA}/bufferView`, `${DATA}/attributes/NORMAL`]);
    expect((await load(json)).primitives[0].vertexCount).toBe(400);
  });
});

describe('meshopt', async () => {
  const json = await toJson(withMeshopt(await sheetDocument(), 'quantize'));
  const view = json.bufferViews.findIndex((each) => each.extensions?.EXT_meshopt_compression.mode === 'ATTRIBUTES');
  const DATA = `/bufferViews/${view}/extensions/EXT_meshopt_compression`;

  test.for(['EXT', 'KHR'])('as %s_ gives exactly the plain geometry', async (prefix) => {
    const renamed = JSON.parse(JSON.stringify(json).replaceAll('EXT_meshopt', `${prefix}_meshopt`));
    expect(await cornersOf(renamed)).toEqual(await cornersOf(plain));
  });

  test('a buffer that is cut short is refused as that', async () => {
    const bytes = Buffer.from(json.buffers[0].uri.split(',')[1], 'base64');
    const cut = withValue(json, '/buffers/0/uri', toDataUri(bytes.subarray(0, -8)));
    expect((await refusal(load(cut))).pointer).toBe('/buffers/0/byteLength');
  });

  test('filtered normals are within their 8 bits', async () => {
    expectClose(await cornersOf(await toJson(withMeshopt(await sheetDocument()))), await cornersOf(plain), 2 / 127);
  });

  test.for([
    ['byteStride', 6, `${DATA}/byteStride`],
    ['mode', 'LINES', `${DATA}/mode`],
    ['filter', 'BLUR', `${DATA}/filter`],
    ['count', 2 ** 40, `${DATA}/count`],
    ['byteLength', 40, DATA],
  ])('a %s of %j is refused with its place', async ([key, value, pointer]) => {
    expect((await refusal(load(withValue(json, `${DATA}/${key}`, value)))).pointer).toBe(pointer);
  });
});

test.for(['ATTRIBUTES', 'TRIANGLES', 'INDICES'])(
  'meshopt %s that are too few for their count take no memory',
  async (mode) => {
    const data = { buffer: 0, byteLength: 64, byteStride: 4, count: 150e6, mode };
    const error = await refusal(
      load({
        asset: plain.asset,
        buffers: [{ uri: toDataUri(new Uint8Array(64)), byteLength: 64 }],
        bufferViews: [{ buffer: 0, byteLength: 36, extensions: { EXT_meshopt_compression: data } }],
        accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: 3 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        nodes: [{ mesh: 0 }],
      }),
    );
    expect(error.message).toContain('64 bytes cannot hold 150000000 elements');
  },
);

describe('KTX2', async () => {
  const encode = (side, alpha, options) =>
    toKtx2(
      paint(side, side, () => [200, 100, 50, alpha]),
      options,
    );
  const fetchBytes = (bytes, limits) => new AssetManager({ limits }).fetchTexture(new File([bytes], 'wall.ktx2'));
  const sourceOf = async (bytes) => keep(await fetchBytes(bytes)).image.source;
  const good = await encode(16, 255);

  test("a texture has the file's levels, counted at a byte a pixel", async () => {
    const { image } = keep(await fetchBytes(good));
    expect([image.width, image.mipLevels, memory().texture]).toEqual([16, 5, 341]);
    expect(keep(await fetchBytes(await encode(16, 255, { generateMipmap: false }))).image.mipLevels).toBe(1);
  });

  test.for([
    [true, 255, ['astc-4x4-unorm', 'bc7-rgba-unorm', 'etc2-rgb8unorm', 'bc1-rgba-unorm']],
    [false, 128, ['etc2-rgba8unorm', 'bc7-rgba-unorm', 'bc3-rgba-unorm', 'astc-4x4-unorm']],
  ])('with UASTC %s and alpha %i, the best format on offer is taken', async ([isUASTC, alpha, ranking]) => {
    const source = await sourceOf(await encode(16, alpha, { isUASTC }));
    const chosen = ranking.map((_, best) => source.transcode(ranking.slice(best).reverse(), 1).format);
    expect(chosen).toEqual(ranking);
    const { format, levels } = source.transcode([], 5);
    expect([format, levels.map(({ length }) => length)]).toEqual(['rgba8unorm', [1024, 256, 64, 16, 4]]);
    expectClose(levels[2].subarray(0, 4), [200, 100, 50, alpha], 6);
  });

  test.for([
    [43, Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8), Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8)],
    [16, Uint8Array.of(1, 2, 3, 4), Uint8Array.of(1, 2, 0, 255, 3, 4, 0, 255)],
    [76, Uint16Array.of(0x4000, 0x3800), Uint16Array.of(0x4000, 0, 0, 0x3c00, 0x3800, 0, 0, 0x3c00)],
    [103, Float32Array.of(2, -2, 0.5, 0), Uint16Array.of(0x4000, 0xc000, 0, 0x3c00, 0x3800, 0, 0, 0x3c00)],
    [77, Uint16Array.of(0xffff, 0, 0x8000, 0x4000), Uint16Array.of(0x3c00, 0, 0, 0x3c00, 0x3800, 0x3400, 0, 0x3c00)],
    [
      122,
      Uint32Array.of(0x3c0 | (0x420 << 11) | (0x1d0 << 22), 0),
      Uint16Array.of(0x3c00, 0x4200, 0x3a00, 0x3c00, 0, 0, 0, 0x3c00),
    ],
    [
      123,
      Uint32Array.of(128 | (384 << 9) | (96 << 18) | (17 << 27), 0),
      Uint16Array.of(0x3c00, 0x4200, 0x3a00, 0x3c00, 0, 0, 0, 0x3c00),
    ],
  ])('plain pixels of vkFormat %i become RGBA, with Zstandard or without', async ([vkFormat, values, data]) => {
    const raw = new Uint8Array(values.buffer);
    // One frame of one block that is stored as it is.
    const packed = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, raw.length, raw.length * 8 + 1, 0, 0, ...raw);
    for (const [supercompressionScheme, levelData] of [
      [0, raw],
      [2, packed],
    ]) {
      const levels = [{ levelData, uncompressedByteLength: raw.length }];
      const file = {
        ...read(good),
        vkFormat,
        pixelWidth: 2,
        pixelHeight: 1,
        levelCount: 1,
        levels,
        supercompressionScheme,
      };
      expect(await sourceOf(write(file))).toEqual({ data, width: 2, height: 1 });
    }
  });

  test.for([
    [vulkan.VK_FORMAT_BC1_RGB_SRGB_BLOCK, 'bc1-rgba-unorm', [72, 32]],
    [vulkan.VK_FORMAT_BC5_SNORM_BLOCK, 'bc5-rg-snorm', [144, 64]],
    [vulkan.VK_FORMAT_BC7_SRGB_BLOCK, 'bc7-rgba-unorm', [144, 64]],
    [vulkan.VK_FORMAT_ETC2_R8G8B8A1_UNORM_BLOCK, 'etc2-rgb8a1unorm', [72, 32]],
    [vulkan.VK_FORMAT_EAC_R11_UNORM_BLOCK, 'eac-r11unorm', [72, 32]],
    [vulkan.VK_FORMAT_ASTC_6x6_SRGB_BLOCK, 'astc-6x6-unorm', [64, 16]],
    [vulkan.VK_FORMAT_ASTC_12x12_UNORM_BLOCK, 'astc-12x12-unorm', [16, 16]],
  ])('vkFormat %i goes as it is to a GPU that has %s, and is named to another', async ([vkFormat, format, lengths]) => {
    const data = lengths.map((length, level) => new Uint8Array(length).fill(level + 1));
    const levels = data.map((levelData) => ({ levelData, uncompressedByteLength: levelData.length }));
    const size = { pixelWidth: 12, pixelHeight: 12, levelCount: 2 };
    // The writer would align plain levels to the blocks of `good`, so they are marked as plain afterwards.
    const source = await sourceOf(write({ ...read(good), ...size, vkFormat, levels }).with(44, 0));
    expect(source.transcode(['bc3-rgba-unorm', format], 2)).toEqual({ format, levels: data });
    expect(() => source.transcode(['bc3-rgba-unorm'], 2)).toThrow(`it is in ${format}, which this GPU lacks`);
  });

  test('a size that is no whole blocks becomes RGBA', async () => {
    expect((await sourceOf(await encode(10, 255))).transcode(['bc7-rgba-unorm'], 1).format).toBe('rgba8unorm');
  });

  test.for([
    ['header ends at byte 80', good.slice(0, 40)],
    ['level 0 ends at byte', good.slice(0, -4)],
    ['vkFormat 1000054001 (PVRTC)', write({ ...read(good), vkFormat: 1000054001 })],
    ['level 0 states 256 bytes, but its 4 x 4 blocks take 128', write({ ...read(good), vkFormat: 131 })],
    ['but its pixels take 1024', write({ ...read(good), vkFormat: 37 })],
    ['6 faces', write({ ...read(good), faceCount: 6 })],
    ['level 3 states 721420304 bytes, but its 1 x 1 blocks take 16', good.with(171, 43)],
    ['level 0 states 256 bytes', write({ ...read(good), pixelWidth: 16_000 })],
    [
      'too few for 16000 x 16000',
      write({ ...read(await encode(16, 255, { isUASTC: false })), pixelWidth: 16_000, pixelHeight: 16_000 }),
    ],
    ['cannot have 5 levels', write({ ...read(good), pixelWidth: 4, pixelHeight: 4 })],
  ])('a bad file is refused: %s', async ([problem, bytes]) => {
    expect(await refusal(fetchBytes(bytes))).toMatchObject({
      code: 'INVALID_IMAGE',
      message: expect.stringContaining(problem),
    });
  });

  test('what its levels inflate to is limited', async () => {
    expect((await refusal(fetchBytes(good, { decodedBytes: 100 }))).code).toBe('LIMIT_EXCEEDED');
  });
});
