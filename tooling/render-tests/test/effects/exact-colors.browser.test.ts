import {
  AmbientLight,
  Bloom,
  Environment,
  Fog,
  PbrMaterial,
  PostEffect,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { byLength } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { saveSheet } from '../support/picture.js';
import { BLACK, expectAlike, expectColor, onEachBackend } from '../support/stage.js';

const dotOf = (color) => new Texture({ width: 1, height: 1, data: new Uint8Array([...color, 255]) });

onEachBackend(
  'effects on light',
  (rig) => {
    /** Unlit and lit squares with slanted edges, under a blended band of each kind. */
    const setUp = (toneMapping) => {
      const { stage } = rig;
      Object.assign(stage.view, { toneMapping, clearColor: '#0a3366' });
      stage.add(new AmbientLight());
      const materials = [
        ...['#808080', '#fff', '#f00', '#080808'].map((color) => new UnlitMaterial({ color })),
        ...['#c84', '#222'].map((color) => new PbrMaterial({ color })),
      ];
      for (const [index, material] of materials.entries()) {
        const pane = stage.addPane(material, 0.5).setEuler(0, 0, 0.3);
        pane.setPosition(0.6 * ((index % 3) - 1), index < 3 ? 0.6 : 0, 0);
      }
      stage
        .addPane(new UnlitMaterial({ opacity: 0.5 }))
        .setScale(1, 0.08, 1)
        .setPosition(0, 0.15, 1);
      stage
        .addPane(new PbrMaterial({ color: '#4c8', opacity: 0.5 }))
        .setScale(1, 0.08, 1)
        .setPosition(0, 0.42, 1);
      return stage;
    };
    const onLight = (expression, options) => {
      const effect = `fn effect(pixel: Pixel, parameters: Parameters) -> vec4f { return ${expression}; }`;
      return rig.stage.scene.keep(new PostEffect({ effect, stage: 'light', ...options }));
    };
    const quickCurves = rig.backend === 'webgpu' ? ['neutral', 'aces'] : ['neutral', 'agx'];

    test.each(byLength(quickCurves, ['neutral', 'aces', 'agx']))('change only what glows, under %s', async (curve) => {
      const stage = setUp(curve);
      const plain = await stage.shoot();
      const bloom = new Bloom();
      stage.view.effects = [bloom];
      const calm = await stage.shoot();
      expectColor(calm.at(0.2, 0.18), [128, 128, 128], 0);
      expectColor(calm.at(0.02, 0.98), [0x0a, 0x33, 0x66], 0);
      expectAlike(plain, calm, { share: 1, tolerance: 1 });

      const lamp = stage.addPane(new PbrMaterial({ color: '#000', emissive: [12, 8, 4] }), 0.3);
      lamp.setPosition(0, -0.65, 0).setEuler(0, 0, 0.3);
      const glowing = await stage.shoot();
      await saveSheet(`bloom-${curve}-${rig.backend}`, [plain, glowing]);
      // From the background to the lamp's middle the light only rises: the halo has no dark rim.
      for (let y = 49; y < 57; y++) {
        const reds = Array.from({ length: 14 }, (_, x) => glowing.at((18 + x) / 64, y / 64)[0]);
        for (let x = 1; x < reds.length; x++) expect(reds[x]).toBeGreaterThanOrEqual(reds[x - 1] - 4);
      }
      expect(glowing.at(25 / 64, 53 / 64)[0]).toBeGreaterThan(60);
      expectColor(glowing.at(0.2, 0.18), [128, 128, 128]);
      bloom.threshold = 20;
      const spared = await stage.shoot();
      bloom.enabled = false;
      expectAlike(spared, await stage.shoot(), { share: 1, tolerance: 1 });
    });

    test('leave fog and the sky as they are, with every texture that an effect can have, and can fade to black', async () => {
      const { stage } = rig;
      stage.view.toneMapping = 'neutral';
      stage.addPane(new UnlitMaterial({ color: '#808080' }), 1);
      stage.scene.fog = new Fog({ color: '#aab8c8', far: 20 });
      stage.scene.environment = new Environment(dotOf([250, 240, 90]), { sky: true });
      const plain = await stage.shoot();
      const textures = Object.fromEntries([...'abcdefghijkl'].map((name) => [name, dotOf([255, 255, 255])]));
      const product = [...'ABCDEFGHIJKL'].map((name) => `sample${name}At(pixel.uv)`).join(' * ');
      const fade = onLight(`readColor(pixel.uv) * ${product} * min(parameters.gain, readDepth(pixel.uv))`, {
        textures,
        depth: true,
        parameters: { gain: 1 },
      });
      stage.view.effects = [fade];
      expectAlike(plain, await stage.shoot(), { share: 1, tolerance: 1 });
      fade.parameters.gain = 0;
      expectColor((await stage.shoot()).at(), BLACK);
    });
  },
  { size: 64, antialias: true },
);
