import {
  AmbientLight,
  createPlane,
  createSphere,
  DirectionalLight,
  Environment,
  Mesh,
  PbrMaterial,
  PhysicalMaterial,
  Shadows,
  UnlitMaterial,
} from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { Picture } from '../support/picture.js';
import { expectAlike, expectColor, GREEN, onEachBackend, RED, Stage, watchGpu } from '../support/stage.js';
import { charlie, directionAt, filmReflectance, ggx, integrateGgx, schlick } from './reference.js';
import { expectCentre, texel, toLight } from './support.js';

const EYE = [0, 0, 1];

onEachBackend(
  'PhysicalMaterial',
  (rig) => {
    const pane = (options) => rig.stage.addPane(new PhysicalMaterial(options));
    const sunFrom = (direction, intensity = 1) =>
      rig.stage.add(new DirectionalLight({ intensity })).lookAt(...direction.map((value) => -value));
    const backdrop = (color, x = 0) =>
      rig.stage.add(new Mesh(createPlane({ width: 4 }), new UnlitMaterial({ color }))).setPosition(x, 0, -5);

    test('without layers it looks like a PbrMaterial', async () => {
      sunFrom([1, 1, 1], 2);
      rig.stage.add(new AmbientLight({ intensity: 0.3, groundColor: '#421' }));
      const options = { color: '#c84', metallic: 0.3, roughness: 0.3, emissive: '#012' };
      const ball = rig.stage.add(new Mesh(createSphere({ radius: 1 }), new PbrMaterial(options)));
      const plain = await rig.stage.shoot();
      ball.material = new PhysicalMaterial(options);
      expectAlike(plain, await rig.stage.shoot(), { share: 1, tolerance: 1 });
    });

    test('ior, specular and their maps give the head-on reflectance', async () => {
      rig.stage.add(new AmbientLight());
      const { material } = pane({ color: '#000', roughness: 0, ior: 3 });
      await expectCentre(rig.stage, 0.25);
      material.ior = 0;
      await expectCentre(rig.stage, 1);
      Object.assign(material, { ior: 3, specularColor: [8, 2, 1] });
      Object.assign(material, { specularMap: texel(0, 0, 0, 102), specularColorMap: texel(255, 255, 128) });
      await expectCentre(rig.stage, [0.4, 0.2, 0.1 * toLight(128)]);
    });

    test('a clearcoat, switched on later, dims emission and adds a highlight on a normal of its own', async () => {
      const { material } = pane({
        color: '#000',
        specular: 0,
        emissive: [0.5, 0.5, 0.5],
        normalMap: texel(200, 128, 230),
      });
      const light = directionAt(0.95);
      sunFrom(light, 4);
      await expectCentre(rig.stage, 0.5);
      Object.assign(material, { clearcoat: 1, clearcoatMap: texel(204, 0, 0) });
      Object.assign(material, { clearcoatRoughness: 1, clearcoatRoughnessMap: texel(0, 102, 0) });
      await expectCentre(rig.stage, 0.5 * (1 - 0.8 * 0.04) + 4 * 0.8 * 0.04 * ggx(EYE, light, 0.16));
    });

    test('sheen follows its lobe', async () => {
      const light = directionAt(0.4);
      sunFrom(light, 8);
      pane({ color: '#000', specular: 0, sheenColorMap: texel(255, 128, 0), sheenRoughnessMap: texel(0, 0, 0, 204) });
      const lobe = 8 * charlie(EYE, light, 0.8);
      await expectCentre(rig.stage, [lobe, lobe * toLight(128), 0]);
    });

    test('anisotropy stretches a highlight along the tangent, turned counter-clockwise by its angle and map', async () => {
      const { material } = pane({ metallic: 1, roughness: 0.4, anisotropy: 0.8 });
      const [sine, , cosine] = directionAt(0.8);
      sunFrom([sine * Math.SQRT1_2, sine * Math.SQRT1_2, cosine]);
      const gain = 1 / integrateGgx(1, 0.4).albedo;
      const stretched = 0.16 + 0.84 * 0.8 ** 2;
      material.anisotropyRotation = Math.PI / 4;
      await expectCentre(rig.stage, gain * ggx(EYE, directionAt(0.8), stretched, 0.16), 2);
      material.anisotropyMap = texel(128, 255, 255);
      await expectCentre(rig.stage, gain * ggx(EYE, directionAt(0.8), 0.16, stretched), 2);
    });

    test("a thin film reflects as Airy's sum says at the eye's middle wavelength", async () => {
      rig.stage.add(new AmbientLight({ intensity: 2 }));
      const { material } = pane({ color: '#000', roughness: 0, iridescence: 1, iridescenceIor: 2 });
      for (const thickness of [35, 70, 105]) {
        material.iridescenceThicknessMaximum = thickness;
        const [red, green, blue] = (await rig.stage.shoot()).at().map(toLight);
        const luminance = (0.2126 * red + 0.7152 * green + 0.0722 * blue) / 2;
        expect(Math.abs(luminance - filmReflectance(2, 1.5, thickness, 557))).toBeLessThan(0.01);
      }
    });

    test('glass shows what is behind it, tinted, less its reflection, and exposed once', async () => {
      rig.stage.addPane(new PbrMaterial({ emissive: [2, 2, 2] })).z = -5;
      const { material } = pane({ color: [1, 0.5, 0.25], roughness: 0, transmission: 1 });
      rig.stage.view.exposure = 0.25;
      await expectCentre(rig.stage, [0.48, 0.24, 0.12]);
      material.metallic = 0.5;
      await expectCentre(rig.stage, [0.24, 0.12, 0.06]);
      material.transmission = 0;
      expect(rig.stage.frame().drawCalls).toBe(2);
    });

    test("a volume absorbs by Beer's law over its thickness in world units", async () => {
      backdrop('#fff');
      const volume = { thickness: 0.5, attenuationColor: [0.5, 0, 1], attenuationDistance: 2 };
      pane({ transmission: 1, roughness: 0, ...volume }).setScale(1, 3, 8);
      await expectCentre(rig.stage, [0.96 * 0.25, 0, 0.96]);
    });

    test("a volume shifts the picture by Snell's law, and a thin wall does not", async () => {
      const tilt = 0.8;
      const shift = 2.5 * Math.sin(tilt - Math.asin(Math.sin(tilt) / 1.5));
      backdrop('#f00');
      rig.stage.addPane(new UnlitMaterial({ color: '#0f0' }), 0.6).setPosition(0, shift, -4);
      const { material } = pane({ transmission: 1, roughness: 0, specular: 0 }).setEuler(tilt, 0, 0);
      expectColor((await rig.stage.shoot()).at(), RED);
      material.thickness = 2.5;
      expectColor((await rig.stage.shoot()).at(), GREEN);
    });

    test('roughness blurs what is behind, unless the index is 1', async () => {
      backdrop('#fff', 2);
      const { material } = pane({ transmission: 1, roughness: 0.6, specular: 0 });
      const besideEdge = async () => toLight((await rig.stage.shoot()).at(0.4)[0]);
      expect(await besideEdge()).toBeGreaterThan(0.1);
      material.ior = 1;
      expect(await besideEdge()).toBe(0);
    });

    test('glass comes back the same after a lost GPU', async () => {
      backdrop('#fff', 2);
      pane({ transmission: 1, roughness: 0.6 });
      const before = await rig.stage.shoot();
      await Promise.all([new Promise((resolve) => rig.stage.renderer.onRestored.once(resolve)), rig.probe.loseGpu()]);
      expectAlike(before, await rig.stage.shoot(), { share: 1, tolerance: 0 });
      expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^warn: /)]);
    });

    test('a light behind rough glass shines through', async () => {
      const [sine, , cosine] = directionAt(0.9);
      sunFrom([sine, 0, -cosine]);
      pane({ transmission: 1, roughness: 0.6 });
      await expectCentre(rig.stage, (1 - schlick(0.04, 0.97)) * ggx(EYE, directionAt(0.9), 0.36));
    });

    test('with every map it is drawn without the last ones, and warns once', async () => {
      backdrop('#fff');
      // These take textures of their own.
      rig.stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 64 });
      rig.stage.scene.environment = new Environment(texel(20, 20, 20));
      sunFrom(EYE, 0.1);
      const { material } = pane({ name: 'all', transmission: 1, clearcoat: 1, anisotropy: 1, iridescence: 1 });
      material.sheenColor = '#111';
      for (const name of Object.keys(material.definition.maps)) material[name] = texel(128, 128, 255);
      material.colorMap = texel(0, 255, 0);
      expect((await rig.stage.shoot()).at()[1]).toBeGreaterThan(0);
      material.emissive = '#f00';
      material.emissiveMap = texel(255, 0, 0);
      expect((await rig.stage.shoot()).at()[0]).toBeGreaterThan(240);
      expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^warn: PhysicalMaterial "all" .* specularMap: /)]);
    });
  },
  { size: 33 },
);

describe('PhysicalMaterial', () => {
  watchGpu();

  test('the backends agree on a ball with every layer', async () => {
    const [stage, other] = [await Stage.open('webgpu', { size: 64 }), await Stage.open('webgl2', { size: 64 })];
    stage.add(new AmbientLight({ intensity: 0.5, groundColor: '#421' }));
    stage.add(new DirectionalLight({ intensity: 2 })).lookAt(-1, -1, -1);
    stage.addPane(new UnlitMaterial({ color: '#48f' }), 1).setPosition(0.4, 0.3, -3);
    const layers = { clearcoat: 1, sheenColor: '#633', sheenRoughness: 0.5, anisotropy: 0.6, iridescence: 1 };
    const glass = { transmission: 0.7, thickness: 1, roughness: 0.3 };
    stage.add(new Mesh(createSphere({ radius: 0.9 }), new PhysicalMaterial({ ...layers, ...glass })));
    const first = await stage.shoot();
    other.renderer.render(stage.scene, stage.views);
    const second = new Picture(await other.renderer.readPixels(), 64, 64);
    stage.close();
    other.close();
    expectAlike(first, second);
  });
});
