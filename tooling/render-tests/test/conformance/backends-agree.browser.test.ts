// Every model of the conformance set, from the camera its manifest gives. The sheets in __screenshots__ are for the eye.
import { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { AmbientLight, DirectionalLight, PerspectiveCamera } from '@tickwork/scene';
import { describe, expect, inject, test } from 'vitest';
import { compare, Picture, saveSheet } from '../support/picture.js';
import { memoryInUse, onEachBackend, Stage, watchGpu } from '../support/stage.js';

const FOLDER = '/samples/conformance';
const SIZE = 128;
const BACKGROUND = [0x20, 0x30, 0x48];
/** Its alpha cutoff is above 1, so nothing of it must show. */
const WHOLLY_MASKED = 'Material_AlphaMask_03.gltf';
const groups = inject('hasSamples') ? await (await fetch(`${FOLDER}/Manifest.json`)).json() : [];

describe.skipIf(!inject('hasSamples'))('the conformance set', () => {
  const watch = watchGpu();

  test('has 190 models', () => {
    expect(groups.flatMap((group) => group.models)).toHaveLength(190);
  });

  test.each(groups.map((group) => [group.folder, group]))(
    '%s loads as it should, and the backends agree',
    async (folder, { models }) => {
      const stage = await Stage.open('webgpu', { size: SIZE, antialias: true });
      const other = await Stage.open('webgl2', { size: SIZE, antialias: true });
      const camera = stage.add(new PerspectiveCamera({ fov: 0.8, near: 0.05 }));
      Object.assign(stage.view, { camera, toneMapping: 'neutral', clearColor: '#203048' });
      stage.add(new AmbientLight({ intensity: 0.7, groundColor: '#665' }));
      stage.add(new DirectionalLight({ intensity: 2 })).lookAt(1, -1, -1.5);
      const assets = new AssetManager();
      const pictures = [];
      const disagreements = [];
      for (const { fileName, loadable, camera: placement } of models) {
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
        const { covered, agreement } = compare(first, second, { background: BACKGROUND });
        const isRight = fileName === WHOLLY_MASKED ? covered === 0 : covered > 20 && agreement >= 0.99;
        if (!isRight) disagreements.push({ fileName, covered, agreement });
        pictures.push(first, second);
        instance.visible = false;
      }
      stage.close();
      other.close();
      await saveSheet(`conformance/${folder}`, pictures, 16);
      expect(disagreements).toEqual([]);
      expect(watch.logs).toEqual([]);
    },
  );
});

describe.skipIf(!inject('hasSamples'))('a loaded model', () => {
  onEachBackend('memory', (rig) => {
    test('loading and removing it 100 times brings memory and native GPU objects back to where they began', async () => {
      const { stage } = rig;
      const assets = new AssetManager();
      stage.frame();
      const before = [memoryInUse(), rig.probe.liveObjects()];
      for (let cycle = 0; cycle < 100; cycle++) {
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
    });
  });
});
