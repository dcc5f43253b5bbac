// CI compares a fixed subset. `npm run test:long` compares everything, and the sheets in __screenshots__/against-three
// show each pair side by side, ours on the left.
import { IS_LONG } from '@tickwork/testing/long';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { compare, saveSheet } from '../support/picture.js';
import { Twins } from '../support/three-twin.js';
import { DIFFERENCES } from './known-differences.js';

/** Of the pixels that either picture covers, this share must be within this many 255ths in every channel. */
const SHARE = 0.95;
const TOLERANCE = 8;
const SIZE = 160;
const TIMES = [0.1, 0.45, 0.8];

const KHRONOS = [
  'AnimatedMorphCube.glb',
  'AnisotropyStrengthTest.glb',
  'AttenuationTest.glb',
  'ClearCoatTest.glb',
  'MorphStressTest.glb',
  'NormalTangentTest.glb',
  'SimpleSparseAccessor.gltf',
  'SpecularTest.glb',
  'TextureCoordinateTest.gltf',
  'TextureSettingsTest.glb',
  'TransmissionRoughnessTest.glb',
];
const SUBSET = /(Animation_Skin_08|AlphaBlend_06|Roughness_11|AnimatedMorphCube)\./;

const manifest = inject('hasSamples') ? await (await fetch('/samples/conformance/Manifest.json')).json() : [];
const groups = [
  ...manifest.map(({ folder, models }) => [
    `conformance/${folder}`,
    models.filter(({ loadable }) => loadable).map(({ fileName, camera }) => ({ fileName, eye: camera.translation })),
  ]),
  ['khronos', KHRONOS.map((fileName) => ({ fileName }))],
]
  .map(([folder, models]) => [folder, models.filter(({ fileName }) => IS_LONG || SUBSET.test(fileName))])
  .filter(([, models]) => models.length > 0);

describe.skipIf(!inject('hasSamples'))('beside three.js', () => {
  let twins;
  beforeAll(async () => {
    twins = await Twins.open('webgpu', SIZE);
  });
  afterAll(() => twins.close());

  const agreementOf = ([ours, theirs]) => {
    const { covered, agreement } = compare(ours, theirs, { tolerance: TOLERANCE, background: twins.background });
    return covered === 0 ? 1 : agreement;
  };

  const shootPoses = async () => {
    const pairs = [await twins.shoot()];
    for (const clip of twins.theirs.animations.keys()) {
      for (const time of TIMES) {
        twins.pose(clip, time);
        pairs.push(await twins.shoot());
      }
    }
    return pairs;
  };

  test.each(groups)(
    '%s looks the same, or differs for a stated reason',
    { timeout: 600_000 },
    async (folder, models) => {
      const pictures = [];
      const surprises = [];
      for (const { fileName, eye } of models) {
        await twins.load(`/samples/${folder}/${fileName}`, eye);
        const pairs = await shootPoses();
        const difference = DIFFERENCES.find(({ files }) => files.test(fileName));
        const agreement = Math.min(...pairs.map(agreementOf));
        // An excuse that is no longer needed fails too, so the list stays true.
        if (agreement >= SHARE === (difference !== undefined)) surprises.push(`${fileName}: ${agreement.toFixed(3)}`);
        pictures.push(...pairs.flat());
        if (difference?.removeCause === undefined) continue;
        difference.removeCause(twins);
        const remaining = Math.min(...(await shootPoses()).map(agreementOf));
        if (remaining < SHARE) surprises.push(`${fileName}, without the cause: ${remaining.toFixed(3)}`);
      }
      await saveSheet(`against-three/${folder.replace('conformance/', '')}`, pictures, 8);
      expect(surprises).toEqual([]);
    },
  );

  test.each([
    [
      'a flipped normal map',
      'Material_DoubleSided/Material_DoubleSided_04.gltf',
      () => twins.theirs.scene.traverse((node) => node.material?.normalScale.multiply({ x: 1, y: -1 })),
    ],
    [
      'a wrong UV set',
      'Mesh_PrimitivesUV/Mesh_PrimitivesUV_07.gltf',
      () => {
        for (const material of twins.model.materials) {
          material.setMapTransform('colorMap', { uvSet: 1 - material.getMapTransform('colorMap').uvSet });
        }
      },
    ],
  ])('the tolerance is tight enough to catch %s', async (_, path, spoil) => {
    const { camera } = manifest.flatMap(({ models }) => models).find(({ fileName }) => path.endsWith(fileName));
    await twins.load(`/samples/conformance/${path}`, camera.translation);
    expect(agreementOf(await twins.shoot())).toBeGreaterThanOrEqual(SHARE);
    spoil();
    expect(agreementOf(await twins.shoot())).toBeLessThan(SHARE);
  });
});
