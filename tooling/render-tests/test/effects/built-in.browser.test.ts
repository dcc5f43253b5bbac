import {
  AmbientLight,
  AmbientOcclusion,
  Bloom,
  createBox,
  createSphere,
  DirectionalLight,
  Fxaa,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  srgbToLinear,
  UnlitMaterial,
} from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectAlike, expectColor, onEachBackend, Stage, watchGpu } from '../support/stage.js';

const lightsOf = ({ bytes }) => Array.from({ length: bytes.length / 4 }, (_, at) => srgbToLinear(bytes[4 * at] / 255));
const sum = (values) => values.reduce((total, value) => total + value);
const matte = (options) => new PbrMaterial({ color: [0.5, 0.5, 0.5], roughness: 1, ...options });

onEachBackend(
  'effects',
  (rig) => {
    test('bloom spreads a highlight and keeps its energy wherever it lies, and spares what is under the threshold', async () => {
      const { stage } = rig;
      stage.renderer.resize(63, 63);
      const bloom = new Bloom({ strength: 1, threshold: 0, radius: 0.2 });
      stage.view.effects = [bloom];
      const pixel = 2 / 63;
      const spark = stage.addPane(new UnlitMaterial({ color: [20, 20, 20] }), pixel);
      const peaks = [];
      for (let shift = 0; shift < 4; shift++) {
        spark.setPosition(shift * pixel, shift * pixel, 0);
        const lights = lightsOf(await stage.shoot());
        expect(Math.abs(sum(lights) / 20 - 1)).toBeLessThan(0.02);
        peaks.push(Math.max(...lights));
      }
      expect(Math.min(...peaks) / Math.max(...peaks)).toBeGreaterThan(0.9);

      const reached = async () => lightsOf(await stage.shoot()).filter((light) => light > 0.001).length;
      const narrow = await reached();
      bloom.radius = 0.5;
      expect(await reached()).toBeGreaterThan(1.5 * narrow);
      bloom.threshold = 20;
      expect(await reached()).toBe(1);
    });

    test('FXAA brings a slanted edge closer to its true coverage, and leaves flat areas alone', async () => {
      const { stage } = rig;
      const slant = 0.15;
      stage
        .addPane(new UnlitMaterial(), 8)
        .setEuler(0, 0, slant)
        .setPosition(0, -4 / Math.cos(slant), 0);
      const errorOf = (picture) =>
        sum(
          lightsOf(picture).map((light, at) => {
            const covered = Math.floor(at / 64) + 1 - (32 - ((at % 64) - 31.5) * Math.tan(slant));
            return Math.abs(light - Math.min(1, Math.max(0, covered)));
          }),
        );
      const jagged = errorOf(await stage.shoot());
      stage.view.effects = [new Fxaa()];
      const smooth = errorOf(await stage.shoot());
      expect(smooth).toBeLessThan(0.4 * jagged);
    });

    test('occlusion darkens ambient light in a crease, evenly, and neither direct light nor open surfaces', async () => {
      const { stage } = rig;
      const ambient = stage.add(new AmbientLight());
      stage.addPane(matte(), 8).setEuler(0, -Math.PI / 4, 0);
      stage.addPane(matte(), 8).setEuler(0, Math.PI / 4, 0);
      // It floats far in front of the walls, and so must leave no halo on them.
      stage.addPane(matte(), 0.3).setPosition(0.65, 0, 4);
      stage.addPane(matte({ opacity: 0.999 }), 0.25).setPosition(0, -0.8, 4);
      const occlusion = new AmbientOcclusion({ radius: 0.4, enabled: false });
      stage.view.effects = [occlusion];
      const open = await stage.shoot();
      occlusion.enabled = true;
      const picture = await stage.shoot();
      const crease = Array.from({ length: 24 }, (_, row) => picture.at(0.5, (row + 16) / 64)[0]);
      expect(Math.max(...crease)).toBeLessThan(open.at()[0] - 25);
      expect(Math.max(...crease) - Math.min(...crease)).toBeLessThanOrEqual(1);
      for (let column = 46; column < 64; column++) expectColor(picture.at(column / 64), open.at(column / 64));
      expectColor(picture.at(0.5, 0.9), open.at(0.5, 0.9));

      ambient.intensity = 0;
      stage.add(new DirectionalLight({ intensity: 3 }));
      const sunlit = await stage.shoot();
      occlusion.enabled = false;
      expectAlike(sunlit, await stage.shoot(), { share: 1, tolerance: 0 });
    });
  },
  { size: 64 },
);

describe('all effects together', () => {
  const watch = watchGpu();

  test('draw the same on both backends, and again after a lost GPU', async () => {
    const pictures = [];
    for (const backend of BACKENDS) {
      const stage = await Stage.open(backend, { size: 64, antialias: true });
      const camera = stage
        .add(new PerspectiveCamera({ aspect: 1 }))
        .setPosition(0.5, -2, 2)
        .lookAt(0, 0, 0);
      Object.assign(stage.view, {
        camera,
        toneMapping: 'agx',
        effects: [new AmbientOcclusion(), new Bloom(), new Fxaa()],
      });
      stage.add(new AmbientLight());
      stage.addPane(matte(), 3);
      stage.add(new Mesh(createSphere(), matte())).setPosition(-0.4, 0, 0.4);
      stage.add(new Mesh(createBox({ width: 0.3 }), matte({ emissive: [9, 3, 0] }))).setPosition(0.6, 0, 0.15);
      pictures.push(await stage.shoot());
      await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), watch.probe.loseGpu()]);
      expectAlike(pictures.at(-1), await stage.shoot(), { share: 1, tolerance: 0 });
      expect(watch.logs.splice(0)).toEqual([expect.stringMatching(/GPU was lost/)]);
      stage.close();
    }
    expectAlike(...pictures);
  });
});
