// The conformance set, from the cameras its manifest gives. The sheets in __screenshots__ are for the eye.
import { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  AmbientLight,
  AmbientOcclusion,
  Bloom,
  createPlane,
  DirectionalLight,
  Fxaa,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  Shadows,
} from '@tickwork/scene';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { describe, expect, inject, test } from 'vitest';
import { compare, Picture, saveSheet } from '../support/picture.js';
import { BLACK, memoryInUse, OWN_GPU, onEachBackend, Stage, watchGpu } from '../support/stage.js';

const FOLDER = '/samples/conformance';
const SIZE = 128;
const BACKGROUND = [0x20, 0x30, 0x48];
/** Its alpha cutoff is above 1, so nothing of it must show. */
const WHOLLY_MASKED = 'Material_AlphaMask_03.gltf';
const groups = inject('hasSamples') ? await (await fetch(`${FOLDER}/Manifest.json`)).json() : [];

/** The folders that an ordinary run also draws with shadows and effects: masked and skinned casters. */
const SUBSET = /^(Material_AlphaMask|Animation_SkinType)$/;

/** A folder's models vary one feature, and its last one combines the most. */
const isDrawn = (_, index, models) => IS_LONG || index === models.length - 1;

/** Draws the models of a folder on both backends, in a scene that `dress` may add to. Returns those that differ. */
async function findDisagreements(sheet, { folder, models }, dress) {
  const stage = await Stage.open('webgpu', { size: SIZE, antialias: true });
  const other = await Stage.open('webgl2', { size: SIZE, antialias: true });
  const camera = stage.add(new PerspectiveCamera({ fov: 0.8, near: 0.05 }));
  Object.assign(stage.view, { camera, toneMapping: 'neutral', clearColor: '#203048' });
  stage.add(new AmbientLight({ intensity: 0.7, groundColor: '#665' }));
  stage.add(new DirectionalLight({ intensity: 2 })).lookAt(1, -1, -1.5);
  dress?.(stage);
  const assets = new AssetManager();
  const pictures = [];
  const disagreements = [];
  for (const { fileName, loadable, camera: placement } of models.filter(isDrawn)) {
    const loading = assets.fetchModel(`${FOLDER}/${folder}/${fileName}`);
    if (!loadable) {
      await expect(loading).rejects.toMatchObject({
        name: 'TickworkError',
        message: expect.stringContaining(fileName),
      });
      continue;
    }
    // Models stay until the end, so that those of a folder share their images and pipelines.
    const instance = stage.add(stage.scene.keep(await loading).instantiate());
    camera.setPosition(...placement.translation).lookAt(0, 0, 0);
    const first = await stage.shoot();
    other.renderer.render(stage.scene, stage.views);
    const second = new Picture(await other.renderer.readPixels(), SIZE, SIZE);
    const { covered, agreement } = compare(first, second, { background: dress ? BLACK : BACKGROUND });
    const isRight = fileName === WHOLLY_MASKED && !dress ? covered === 0 : covered > 20 && agreement >= 0.99;
    if (!isRight) disagreements.push({ fileName, covered, agreement });
    pictures.push(first, second);
    instance.visible = false;
  }
  stage.close();
  other.close();
  await saveSheet(`${sheet}/${folder}`, pictures, 16);
  return disagreements;
}

/** The wall is there to take the models' shadows, and is small, so that they remain a good part of what is covered. */
function addShadowsAndEffects(stage) {
  stage.scene.shadows = new Shadows({ distance: 10, mapSize: 512 });
  // Effects change every other colour of the background, which would then count as covered.
  stage.view.clearColor = '#000';
  stage.view.effects = [new AmbientOcclusion(), new Bloom({ threshold: 0.5 }), new Fxaa()];
  stage.add(new Mesh(createPlane({ width: 1.2 }), new PbrMaterial({ color: '#aaa' }))).setPosition(0.3, -0.3, -0.6);
}

describe.skipIf(!inject('hasSamples'))('the conformance set', () => {
  watchGpu();

  test('has 190 models', () => {
    expect(groups.flatMap((group) => group.models)).toHaveLength(190);
  });

  test.each(groups.filter((_, index) => IS_LONG || index % 3 === 0))(
    '$folder loads as it should, and the backends agree',
    async (group) => {
      expect(await findDisagreements('conformance', group)).toEqual([]);
    },
  );

  test.each(groups.filter(({ folder }) => IS_LONG || SUBSET.test(folder)))(
    'they agree on $folder with shadows and effects',
    async (group) => {
      expect(await findDisagreements('conformance-effects', group, addShadowsAndEffects)).toEqual([]);
    },
  );
});

describe.skipIf(!inject('hasSamples'))('a loaded model', () => {
  onEachBackend('memory', (rig) => {
    test(
      'loading and removing it again and again brings memory and native GPU objects back to where they began',
      OWN_GPU,
      async () => {
        const { stage } = rig;
        const assets = new AssetManager();
        stage.frame();
        const before = [memoryInUse(), rig.probe.liveObjects()];
        for (let cycle = 0; cycle < byLength(5, 100); cycle++) {
          const model = await assets.fetchModel('/samples/kenney/models/character.glb');
          const instance = stage.add(model.instantiate());
          model.dispose();
          expect(stage.frame().triangles).toBeGreaterThan(100);
          expect(memoryInUse().texture).toBeGreaterThan(before[0].texture);
          stage.scene.remove(instance);
          stage.frame();
        }
        flushPendingDisposals();
        expect([memoryInUse(), rig.probe.liveObjects()]).toEqual(before);
      },
    );
  });
});
