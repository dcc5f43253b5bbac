// Files with a slip that three.js opens, or that only a side part suffers from.
import { AssetManager } from '@tickwork/assets';
import { Camera, Light } from '@tickwork/scene';
import { withValue } from '@tickwork/testing/fuzz';
import { describe, expect, test } from 'vitest';
import { keep, refusal, watchLeaksAndLog } from './support/checks.js';
import {
  load,
  meshesOf,
  PNG,
  TRIANGLE,
  toDataUri,
  toJson,
  triangleDocument,
  valuesOf,
  worldPositionsOf,
} from './support/fixtures.js';
import { richDocument, withBytes } from './support/rich-model.js';

const logged = watchLeaksAndLog();
const rich = await toJson(richDocument());
const { attributes, targets } = rich.meshes[0].primitives[0];
const PRIMITIVE = '/meshes/0/primitives/0';
const MAPPING = '/meshes/1/primitives/0/extensions/KHR_materials_variants/mappings/0';
const LIGHT = '/extensions/KHR_lights_punctual/lights/0';
const INSTANCES = '/nodes/3/extensions/EXT_mesh_gpu_instancing/attributes';
const SAMPLER = '/animations/0/samplers/0';

/** What a model shows, in the terms in which a slip may cost something. */
async function partsOf(json) {
  const model = await load(json);
  const root = keep(model.instantiate());
  const { primitive, material, deformer } = root.find('triangle');
  root.variant = model.variants[0] ?? null;
  return {
    meshes: meshesOf(root).length,
    cameras: root.findAll((node) => node instanceof Camera).length,
    lights: root.findAll((node) => node instanceof Light).length,
    varnished: meshesOf(root).filter((mesh) => mesh.material.name === 'varnish').length,
    tracks: model.clips.flatMap((clip) => clip.tracks.map((track) => track.interpolation)),
    joints: deformer?.skeleton?.joints.length ?? 0,
    morphs: deformer?.morphWeights?.values[0],
    attributes: ['normal', 'tangent', 'uv', 'color'].filter((name) => primitive.getAttribute(name)).join(),
    material: material.name,
    maps: [material.colorMap, material.normalMap].filter(Boolean).length,
    wrap: material.colorMap?.sampling.wrapU,
    alphaMode: material.alphaMode,
    roughness: material.roughness,
    joint: root.find('joint').getPosition(),
  };
}

const WHOLE = {
  meshes: 5,
  cameras: 2,
  lights: 1,
  varnished: 2,
  tracks: ['linear'],
  joints: 1,
  morphs: 0.5,
  attributes: 'normal,tangent,uv,color',
  material: 'paint',
  maps: 2,
  wrap: 'repeat',
  alphaMode: 'mask',
  roughness: 0.5,
  joint: [0, 1, 0],
};
const NO_COLOR_MAP = { maps: 1, wrap: undefined };
const NO_MATERIAL = { material: '', maps: 0, wrap: undefined, alphaMode: 'opaque', roughness: 1 };

describe('a slip costs its part and one warning', () => {
  test.for([
    ['/scene', 4, {}],
    ['/nodes/1/translation', [1, 2], { joint: [1, 2, 0] }],
    ['/nodes/1/translation/1', null, { joint: [0, 0, 0] }],
    ['/nodes/1/translation/1', 1e300, { joint: [0, 0, 0] }],
    ['/nodes/1/matrix', [1], {}],
    ['/nodes/1/extensions', [], {}],
    ['/nodes/2/camera', 7, { cameras: 1 }],
    ['/cameras/0/perspective/yfov', null, { cameras: 1 }],
    ['/cameras/0/perspective/yfov', 60, { cameras: 1 }],
    ['/cameras/0/perspective/zfar', 1e-9, { cameras: 1 }],
    ['/cameras/0/type', 'fisheye', { cameras: 1 }],
    ['/cameras/0', 'wide', { cameras: 1 }],
    ['/skins/0', [7], { joints: 0 }],
    ['/animations/0/channels/0/target', 'hip', { tracks: [] }],
    ['/cameras/1/orthographic/xmag', 0, { cameras: 1 }],
    [`${LIGHT}/type`, 'laser', { lights: 0 }],
    [`${LIGHT}/color`, [1, 1, 1, 1], {}],
    [`${MAPPING}/material`, 9, { varnished: 0 }],
    [`${MAPPING}/variants/0`, 9, { varnished: 0 }],
    [`${INSTANCES}/TRANSLATION`, 99, { meshes: 3, varnished: 1 }],
    [`${SAMPLER}/interpolation`, 0, {}],
    [`${SAMPLER}/input`, 99, { tracks: [] }],
    [`${SAMPLER}/output`, 0, { tracks: [] }],
    ['/animations/0/channels/0/sampler', 9, { tracks: [] }],
    ['/animations/0/channels/0/target/node', 9, { tracks: [] }],
    ['/animations', {}, { tracks: [] }],
    ['/nodes/0/skin', 3, { joints: 0 }],
    ['/skins/0/joints', [], { joints: 0 }],
    ['/skins/0/joints/0', 40, { joints: 0 }],
    ['/skins/0/joints', [1, 2], { joints: 2 }, '/skins/0/inverseBindMatrices'],
    [`${PRIMITIVE}/attributes/WEIGHTS_0`, undefined, { joints: 0 }],
    [`${PRIMITIVE}/targets/0/POSITION`, 99, {}],
    ['/meshes/0/weights/0', 'half', { morphs: 0 }],
    [`/accessors/${attributes.NORMAL}/count`, 2, { attributes: 'uv,color' }, `${PRIMITIVE}/attributes/NORMAL`],
    [`/accessors/${attributes.TANGENT}/type`, 'VEC3', { attributes: 'normal,uv,color' }],
    [`${PRIMITIVE}/material`, 9, NO_MATERIAL],
    ['/materials/0/alphaMode', 'constructor', { alphaMode: 'opaque' }],
    ['/materials/0/doubleSided', 'false', {}],
    ['/materials/0/pbrMetallicRoughness/baseColorFactor', [1, 0, 0], {}],
    ['/materials/0/pbrMetallicRoughness/roughnessFactor', [0.5], { roughness: 1 }],
    ['/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength', 'high', {}],
    ['/materials/0/normalTexture/index', 5, { maps: 1 }],
    ['/samplers/0/wrapS', 10496, {}],
    ['/textures/0/sampler', 9, {}],
    ['/images/0', {}, NO_COLOR_MAP],
    ['/images/0/uri', toDataUri(PNG.subarray(0, 18)), NO_COLOR_MAP, '/textures/0'],
  ])('%s is %j', async ([pointer, value, changes, blamed = pointer]) => {
    expect(await partsOf(withValue(rich, pointer, value))).toEqual({ ...WHOLE, ...changes });
    expect(logged.splice(0)).toEqual([expect.stringContaining(`test.gltf at ${blamed}: `)]);
  });

  test.for([
    ['a joint past the skin', attributes.JOINTS_0, new Uint8Array([1]), { joints: 0 }],
    ['a weight that is NaN', attributes.WEIGHTS_0, new Float32Array([Number.NaN]), {}],
    ['an inverse bind matrix of NaN', rich.skins[0].inverseBindMatrices, new Float32Array([Number.NaN]), {}],
    ['a stray sparse index', targets[0].POSITION, new Uint8Array([3]), {}],
  ])('%s', async ([, accessor, array, changes]) => {
    expect(await partsOf(withBytes(rich, accessor, array))).toEqual({ ...WHOLE, ...changes });
    expect(logged.splice(0)).toHaveLength(1);
  });

  // Vertex n is at x = n. Number 9 is past the end, and number 3 is not finite.
  test.for([
    [4, [0, 1, 2, 0, 1, 9, 2, 4, 5], 'triangle-list', [0, 1, 2, 2, 4, 5]],
    [4, null, 'triangle-list', [0, 1, 2]],
    [5, [9, 0, 1, 2, 4], 'triangle-list', [2, 1, 0, 1, 2, 4]],
    [6, null, 'triangle-list', [0, 1, 2, 0, 4, 5]],
    [2, [0, 1, 3, 4], 'line-list', [0, 1, 4, 0]],
    [0, null, 'point-list', [0, 1, 2, 4, 5]],
    [4, [0, 1, 3], undefined, undefined],
  ])('in mode %i with indices %j, only what touches a stray vertex is lost', async ([mode, indices, topology, xs]) => {
    const { document, accessor, primitive } = triangleDocument();
    const points = [0, 1, 2, Number.NaN, 4, 5].flatMap((x) => [x, 0, 0]);
    primitive.setMode(mode).getAttribute('POSITION').setArray(new Float32Array(points));
    primitive.setAttribute('COLOR_0', accessor('VEC3', new Float32Array(points)));
    if (indices) primitive.setIndices(accessor('SCALAR', new Uint16Array(indices)));
    const [read] = (await load(document)).primitives;
    const drawn = (name) => read && [...read.indices.data].map((index) => valuesOf(read, name)[3 * index]);
    expect([read?.topology, drawn('position'), drawn('color')]).toEqual([topology, xs, xs]);
    expect(logged.splice(0)).toEqual([expect.stringContaining(`${PRIMITIVE}: a vertex is not finite`)]);
  });

  test('an index past the vertices of a posed mesh costs its triangle', async () => {
    const model = await load(withBytes(rich, rich.meshes[0].primitives[0].indices, new Uint16Array([3])));
    expect(meshesOf(keep(model.instantiate()))).toHaveLength(WHOLE.meshes - 1);
    expect(logged.splice(0)).toHaveLength(1);
  });

  test.for([
    [[[3], [], [3]], [0, 2], 'c'],
    [[[1, 3], [3], []], [0], 'a'],
  ])('a node with two parents is shown once: %j', async ([lists, roots, parent]) => {
    const nodes = [...lists, []].map((children, index) => ({ name: 'abcd'[index], children }));
    const root = keep((await load({ asset: rich.asset, nodes, scenes: [{ nodes: roots }] })).instantiate());
    expect(root.findAll(({ name }) => name === 'd').map((node) => node.parent.name)).toEqual([parent]);
    expect(logged.splice(0)).toEqual([expect.stringContaining('another parent')]);
  });

  test('the same slip in many objects is one warning', async () => {
    const nodes = Array.from({ length: 50 }, (_, camera) => ({ camera }));
    await load({ asset: rich.asset, nodes, cameras: nodes.map(() => ({ type: 'perspective' })) });
    expect(logged.splice(0)).toHaveLength(1);
  });

  test('a model that requires an extension which only refines its shine', async () => {
    expect(await partsOf({ ...rich, extensionsRequired: ['KHR_materials_dispersion'] })).toEqual(WHOLE);
    expect(logged.splice(0)).toEqual([expect.stringContaining('KHR_materials_dispersion')]);
  });

  test("an extension's image that cannot be decoded gives way to the texture's own", async () => {
    const json = withValue(rich, '/textures/0/extensions', { EXT_texture_webp: { source: 2 } });
    json.images.push({ uri: 'data:,RIFF' });
    expect(await partsOf(json)).toEqual(WHOLE);
    expect(logged.splice(0)).toHaveLength(1);
  });

  test('with textures: true, an image that cannot be decoded refuses the model', async () => {
    const error = await refusal(load(withValue(rich, '/images/0/uri', 'data:,abc'), {}, { textures: true }));
    expect(error).toMatchObject({ code: 'INVALID_IMAGE', pointer: '/images/0/uri' });
  });
});

describe('what means one thing only loads without a word', () => {
  test.for([
    ['/asset/generator', 'the file as it is'],
    ['/extensionsUsed', undefined],
    ['/nodes/1/matrix', []],
    ['/nodes/1/children', [2, 2]],
    ['/nodes/1/translation/1', '1.0'],
    ['/nodes/1/mesh', -1],
    ['/nodes/1/skin', -1],
    ['/nodes/1/camera', -1],
    [`${PRIMITIVE}/indices`, -1],
    [`${PRIMITIVE}/attributes/TEXCOORD_1`, -1],
    [`${PRIMITIVE}/targets/0/NORMAL`, -1],
    [`${PRIMITIVE}/attributes/JOINTS_1`, attributes.JOINTS_0],
    ['/materials/0/emissiveTexture', { index: -1 }],
    ['/cameras/0/perspective/znear', 0],
    ['/cameras/0/perspective/zfar', 0],
    [`${LIGHT}/range`, Number.MAX_VALUE],
    ['/bufferViews/0/byteLength', 1e6],
    ['/buffers/0/byteLength', 1e6],
    ['/buffers/1', { uri: 'unused.bin', byteLength: 4 }],
  ])('%s is %j', async ([pointer, value]) => {
    expect(await partsOf(withValue(rich, pointer, value))).toEqual(WHOLE);
  });

  const bytes = new Uint8Array(Float32Array.of(...TRIANGLE, 9, 9, 9, 0, 0, 0, 0).buffer);
  const floats = (type, count, rest) => ({ bufferView: 0, componentType: 5126, type, count, ...rest });
  const triangle = (parts) => ({
    asset: rich.asset,
    buffers: [{ uri: toDataUri(bytes), byteLength: bytes.length }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: [floats('VEC3', 3), floats('VEC3', 4)],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [{ mesh: 0 }],
    ...parts,
  });

  test('coordinates with a third number, and with more elements than there are vertices', async () => {
    const meshes = [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, NORMAL: 1 } }] }];
    const [primitive] = (await load(triangle({ meshes }))).primitives;
    expect([valuesOf(primitive, 'uv'), valuesOf(primitive, 'normal')]).toEqual([[0, 0, 1, 0, 0, 1], TRIANGLE]);
  });

  test("a clip lasts until its last key, whatever its times' bounds say, and four zeros are no rotation", async () => {
    const times = floats('SCALAR', 1, { byteOffset: 36, max: [2] });
    const accessors = [floats('VEC3', 3), times, floats('VEC4', 1, { byteOffset: 48 })];
    const channels = [{ sampler: 0, target: { node: 0, path: 'rotation' } }];
    const animations = [{ samplers: [{ input: 1, output: 2 }], channels }];
    const [clip] = (await load(triangle({ accessors, animations }))).clips;
    expect([clip.duration, ...clip.tracks[0].values]).toEqual([9, 0, 0, 0, 1]);
  });

  test('instances have the colours that three.js writes for them', async () => {
    const nodes = [{ mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { _COLOR_0: 0 } } } }];
    const meshes = meshesOf(keep((await load(triangle({ nodes }))).instantiate()));
    expect(meshes.flatMap(({ tint }) => [...tint].slice(0, 3))).toEqual(TRIANGLE);
  });

  const wrapped = [
    { name: 'wrapper', translation: [100, 0, 0], children: [1] },
    { name: 'shape', translation: [5, 0, 0], mesh: 0 },
  ];
  const firstXs = (model, scene) => meshesOf(keep(model.instantiate(scene))).map((mesh) => worldPositionsOf(mesh)[0]);

  test('a scene starts at the nodes that it lists, whatever lies above them', async () => {
    expect(firstXs(await load(triangle({ nodes: wrapped, scenes: [{ nodes: [1] }] })))).toEqual([5]);
    const model = await load(triangle({ nodes: wrapped, scenes: [{ nodes: [1] }, { nodes: [1, 0] }] }));
    expect([firstXs(model, 0), firstXs(model, 1)]).toEqual([[5], [105]]);
  });

  test('nodes that are in no scene may be second parents, and form cycles', async () => {
    const nodes = [{ children: [2, 3] }, { ...wrapped[0], children: [2] }, wrapped[1], { children: [0] }];
    expect(firstXs(await load(triangle({ nodes, scenes: [{ nodes: [1] }], skins: [] })))).toEqual([105]);
  });

  test('a buffer that is cut short within a view is refused, however little it loses', async () => {
    const buffers = [{ uri: toDataUri(bytes.subarray(0, -4)), byteLength: bytes.length }];
    const error = await refusal(new AssetManager().parseModel(JSON.stringify(triangle({ buffers }))));
    expect(error.message).toContain('/buffers/0/byteLength: 64 bytes are promised');
  });
});
