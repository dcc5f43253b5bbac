// Files that are made to cost far more than their size. `npm run fuzz` also holds each refusal to a second.
import { AssetManager } from '@tickwork/assets';
import { expectQuickRefusal, isLongRun } from '@tickwork/testing/fuzz';
import { expect, test } from 'vitest';
import { watchLeaksAndLog } from './support/checks.js';
import { toDataUri } from './support/fixtures.js';

watchLeaksAndLog();

const times = (count, make) =>
  Array.from({ length: count }, (_, index) => (make instanceof Function ? make(index) : make));
const zeros = (count, type = 'VEC3', componentType = 5126) => ({ type, componentType, count });
const at = (POSITION, rest) => ({ attributes: { POSITION }, ...rest });
const gltf = (parts) =>
  JSON.stringify({
    asset: { version: '2.0' },
    accessors: [zeros(3)],
    meshes: [{ primitives: [at(0)] }],
    nodes: [{ mesh: 0 }],
    ...parts,
  });
const oneMesh = (primitives, parts) => gltf({ meshes: [{ primitives }], ...parts });
const withBuffer = (bytes, view) => ({
  buffers: [{ byteLength: bytes.length, uri: toDataUri(bytes) }],
  bufferViews: [{ buffer: 0, byteLength: bytes.length, ...view }],
});
const repeatedIn = (key, item, count) => gltf({ [key]: '*' }).replace('"*"', `[${`${item},`.repeat(count)}${item}]`);
const instanced = { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } } };
const crowd = (last, parts) => oneMesh(times(999, at(0)), { nodes: [...times(499, { mesh: 0 }), last], ...parts });
const variants = (count) => ({
  extensionsUsed: ['KHR_materials_variants'],
  extensions: { KHR_materials_variants: { variants: times(count, {}) } },
  materials: [{}],
});
const skinned = { attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } };
const skinAccessors = (count) => [zeros(count), zeros(count, 'VEC4', 5121), zeros(count, 'VEC4')];

const OVER_A_LIMIT = {
  'many accessors of zeros': () =>
    oneMesh(
      times(200, (index) => at(index)),
      { accessors: times(200, zeros(1e6)) },
    ),
  'many accessors over the same bytes': () =>
    oneMesh(
      times(2000, (index) => at(index)),
      {
        ...withBuffer(new Uint8Array(1_200_001), { byteOffset: 1, byteLength: 1_200_000 }),
        accessors: times(2000, { ...zeros(1e5), bufferView: 0 }),
      },
    ),
  'one accessor in many primitives': () => oneMesh(times(2000, at(0)), { accessors: [zeros(1e6)] }),
  'one list of indices in many primitives': () =>
    oneMesh(times(500, at(0, { indices: 1 })), { accessors: [zeros(3), zeros(3e6, 'SCALAR', 5125)] }),
  fans: () =>
    oneMesh(
      times(60, (index) => at(index, { mode: 6 })),
      { accessors: times(60, (index) => zeros(1e6 + index)) },
    ),
  'a mesh of many primitives': () => oneMesh(times(300_000, at(0))),
  'morph targets': () => oneMesh([at(0, { targets: times(1000, { POSITION: 0 }) })], { accessors: [zeros(1e5)] }),
  'morph targets in many nodes': () =>
    oneMesh([at(0, { targets: times(10_000, {}) })], { nodes: times(5000, { mesh: 0 }) }),
  'sets of joints': () => {
    const sets = times(500, (set) => [
      [`JOINTS_${set}`, 1],
      [`WEIGHTS_${set}`, 2],
    ]).flat();
    const primitive = { attributes: { POSITION: 0, ...Object.fromEntries(sets) } };
    return oneMesh([primitive], {
      accessors: skinAccessors(2e5),
      nodes: [{ mesh: 0, skin: 0 }],
      skins: [{ joints: [0] }],
    });
  },
  'inverse bind matrices in many skins': () =>
    oneMesh([skinned], {
      accessors: [...skinAccessors(3), zeros(1e5, 'MAT4')],
      nodes: times(500, (skin) => ({ mesh: 0, skin })),
      skins: times(500, { joints: [0], inverseBindMatrices: 3 }),
    }),
  'extras in many nodes': () =>
    gltf({ meshes: [{ primitives: [at(0)], extras: times(5000, {}) }], nodes: times(5000, { mesh: 0 }) }),
  'instances in many nodes': () =>
    gltf({
      extensionsUsed: ['EXT_mesh_gpu_instancing'],
      accessors: [zeros(3), zeros(1e5)],
      nodes: times(9, instanced),
    }),
  'times of keys': () =>
    gltf({
      accessors: [zeros(3), ...times(99, zeros(5e6, 'SCALAR'))],
      animations: [{ samplers: times(99, (index) => ({ input: index + 1, output: 0 })), channels: [] }],
    }),
  'channels of many clips': () => gltf({ animations: times(6, { channels: times(100_000, 0) }) }),
  'skinned meshes': () =>
    oneMesh(times(999, skinned), {
      accessors: skinAccessors(3),
      nodes: times(400, { mesh: 0, skin: 0 }),
      skins: [{ joints: [0] }],
    }),
  'a million nodes': () => repeatedIn('nodes', '{}', 1e6),
  'a million names of extensions': () => repeatedIn('extensionsUsed', '""', 1e6),
  'three million children': () =>
    repeatedIn('nodes', '0', 3e6).replace(/"nodes":(\[.*\])/, '"nodes":[{"children":$1}]'),
  'twenty million values': () => repeatedIn('extras', '0', 2e7),
};

const MALFORMED = {
  'a bad mesh after half a million meshes': () =>
    crowd({ mesh: 1 }, { meshes: [{ primitives: times(999, at(0)) }, { primitives: [at(0, { mode: 9 })] }] }),
  'a missing image after half a million meshes': () =>
    crowd(
      { mesh: 1 },
      {
        meshes: [{ primitives: times(999, at(0)) }, { primitives: [at(0, { material: 0 })] }],
        materials: [{ emissiveTexture: { index: 0 } }],
        textures: [{ source: 0 }],
        images: [{ uri: 'absent.png' }],
      },
    ),
  'a cycle of 200,000 nodes': () => gltf({ nodes: times(200_000, (index) => ({ children: [(index + 1) % 200_000] })) }),
  'a million open brackets': () => '['.repeat(1e6),
};

test.for([
  ...Object.entries(OVER_A_LIMIT).map((entry) => [...entry, 'LIMIT_EXCEEDED']),
  ...Object.entries(MALFORMED).map((entry) => [...entry, 'INVALID_MODEL']),
])('%s', async ([name, write, code]) => {
  const bytes = Buffer.from(write());
  const load = () => new AssetManager().parseModel(bytes, { name: 'crafted' });
  await expectQuickRefusal(name, load, name.includes('image') ? 'FILE_NOT_FOUND' : code);
});

test('an .hdr of runs that is cut short in its last line', async () => {
  const line = [9, 9, 9, 128, 1, 1, 1, 255, 1, 1, 1, 63];
  const file = new File(['#?RADIANCE\n\n-Y 8192 +X 16384\n', new Uint8Array(times(8191, line).flat())], 'crafted');
  await expectQuickRefusal('.hdr', () => new AssetManager().fetchTexture(file), 'INVALID_IMAGE');
});

test('5,000 variants of a mesh in 5,000 nodes cost little, and load', async () => {
  const mappings = [{ material: 0, variants: times(5000, (index) => index) }];
  const primitive = at(0, { extensions: { KHR_materials_variants: { mappings } } });
  const text = oneMesh([primitive], { ...variants(5000), nodes: times(5000, { mesh: 0 }) });
  const model = await new AssetManager({ limits: { decodedBytes: 1e6 } }).parseModel(text);
  expect(model.variants).toHaveLength(5000);
  model.dispose();
});

test.runIf(isLongRun).for([
  ['meshes', () => crowd({})],
  ['primitives', () => oneMesh(times(250_000, at(0)))],
  [
    'extras',
    () => gltf({ meshes: [{ primitives: [at(0)], extras: times(1000, {}) }], nodes: times(2000, { mesh: 0 }) }),
  ],
])('a file just within the limit on %s loads in the small heap', async ([, write]) => {
  const model = await new AssetManager().parseModel(write());
  expect(model.scenes).toHaveLength(1);
  model.dispose();
});
