import {
  AmbientLight,
  createPlane,
  createSphere,
  DirectionalLight,
  Mesh,
  PbrMaterial,
  PointLight,
  Primitive,
  SpecularGlossinessMaterial,
  SpotLight,
  Texture,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { integrateGgx } from '../materials/reference.js';
import { toSrgbByte } from '../support/picture.js';
import { BLACK, expectAlike, expectColor, onEachBackend, RED } from '../support/stage.js';

const grey = (light) => Array(3).fill(toSrgbByte(light));
const texel = (...rgb) => new Texture({ width: 1, height: 1, data: new Uint8Array([...rgb, 255]) });
/** Reflects nothing head-on but its diffuse colour. */
const matte = (options) => new SpecularGlossinessMaterial({ specular: '#000', glossiness: 0, ...options });

/** glTF's BRDF with multiple scattering, times the cosine, for an eye along the normal and a light `angle` away from it. */
function reflectance({ color, metallic, roughness }, angle) {
  const [lightCosine, halfCosine] = [Math.cos(angle), Math.cos(angle / 2)];
  const alphaSquared = roughness ** 4;
  const distribution = alphaSquared / (Math.PI * (halfCosine ** 2 * (alphaSquared - 1) + 1) ** 2);
  const visibility = 0.5 / (lightCosine + Math.sqrt(alphaSquared + (1 - alphaSquared) * lightCosine ** 2));
  const headOn = 0.04 + (color - 0.04) * metallic;
  const bounceGain = 1 + headOn * (1 / integrateGgx(1, roughness).albedo - 1);
  const fresnel = headOn + (1 - headOn) * (1 - halfCosine) ** 5;
  return (
    (((1 - fresnel) * color * (1 - metallic)) / Math.PI + fresnel * distribution * visibility * bounceGain) *
    lightCosine
  );
}

onEachBackend(
  'lighting',
  (rig) => {
    const centre = async () => (await rig.stage.shoot()).at();
    const sun = (intensity = Math.PI) => rig.stage.add(new DirectionalLight({ intensity }));

    test('without lights a PBR surface is black but for what it emits', async () => {
      const { material } = rig.stage.addPane(new PbrMaterial());
      expect(await centre()).toEqual(BLACK);
      Object.assign(material, { emissive: [0.25, 0.25, 0.25], emissiveIntensity: 2 });
      expectColor(await centre(), grey(0.5));
      material.emissiveMap = texel(255, 0, 0);
      expectColor(await centre(), [toSrgbByte(0.5), 0, 0]);
    });

    test("a directional light follows glTF's BRDF", async () => {
      const light = sun(1.5);
      const { material } = rig.stage.addPane(new PbrMaterial({ color: [0.6, 0.6, 0.6] }));
      for (const [metallic, roughness, angle] of [
        [0, 1, 0],
        [0, 0.5, 0.3],
        [0, 0.3, 1.2],
        [1, 0.7, 0.5],
        [1, 0.3, 0.6],
      ]) {
        Object.assign(material, { metallic, roughness });
        light.setEuler(angle, 0, 0);
        expectColor(await centre(), grey(1.5 * reflectance({ color: 0.6, metallic, roughness }, angle)));
      }
    });

    test('a metallic-roughness map gives roughness in green and metalness in blue, as linear values', async () => {
      sun(1.5).setEuler(0.6, 0, 0);
      rig.stage.addPane(new PbrMaterial({ color: [0.6, 0.6, 0.6], metallicRoughnessMap: texel(9, 102, 255) }));
      expectColor(await centre(), grey(1.5 * reflectance({ color: 0.6, metallic: 1, roughness: 0.4 }, 0.6)));
    });

    test('a point light falls with the square of distance and ends at its range', async () => {
      rig.stage.addPane(matte());
      const light = rig.stage.add(new PointLight({ intensity: Math.PI })).setPosition(0, 0, 2);
      expectColor(await centre(), grey(1 / 4));
      light.z = 4;
      expectColor(await centre(), grey(1 / 16));
      light.range = 4;
      expect(await centre()).toEqual(BLACK);
    });

    test('a spot light shines along -Z within its cone', async () => {
      rig.stage.addPane(matte());
      const options = { intensity: 2 * Math.PI, innerConeAngle: 0.1, outerConeAngle: 0.2 };
      const light = rig.stage.add(new SpotLight(options)).setPosition(0, 0, 2);
      expectColor(await centre(), grey(0.5));
      light.lookAt(0.8, 0, 0);
      const picture = await rig.stage.shoot();
      expect(picture.at()).toEqual(BLACK);
      expect(picture.at(0.9)[0]).toBeGreaterThan(150);
    });

    test.each([0, 1])(
      'uniform light shows a white sphere of metalness %d evenly, at its own level',
      async (metallic) => {
        rig.stage.add(new AmbientLight({ intensity: 0.5 }));
        rig.stage.add(new Mesh(createSphere({ radius: 1 }), new PbrMaterial({ metallic, roughness: 0.8 })));
        const picture = await rig.stage.shoot();
        for (const x of [0.1, 0.3, 0.5]) expectColor(picture.at(x), grey(0.5));
      },
    );

    test('an occlusion map darkens ambient light only', async () => {
      const ambient = rig.stage.add(new AmbientLight());
      rig.stage.addPane(new PbrMaterial({ roughness: 1, occlusionMap: texel(51, 255, 255), occlusionStrength: 0.5 }));
      expectColor(await centre(), grey(0.6));
      ambient.visible = false;
      sun(1);
      expectColor(await centre(), grey(reflectance({ color: 1, metallic: 0, roughness: 1 }, 0)));
    });

    test('a light lights only viewports that share a layer with it', async () => {
      rig.stage.addPane(matte());
      rig.stage.add(new DirectionalLight({ color: '#f00', intensity: Math.PI }));
      rig.stage.add(new DirectionalLight({ color: '#0f0', intensity: Math.PI })).layers = 2;
      rig.stage.view.layers = 1;
      expectColor(await centre(), RED);
    });

    test.each([
      ['worked out', null],
      ['given', Array(4).fill([1, 0, 0, 1]).flat()],
    ])('with tangents %s, red in a normal map tilts right and green up, on both sides', async (_, tangent) => {
      const light = sun();
      const tilt = [0.48, 0.6, 0.64];
      const normalMap = texel(...tilt.map((value) => Math.round(127.5 * (value + 1))));
      const pane = rig.stage.add(new Mesh(createPlane({ width: 2 }).set({ tangent }), matte({ normalMap })));
      const expectNormal = async ([x, y, z]) => {
        light.lookAt(-0.6, 0, -0.8);
        expectColor(await centre(), grey(0.6 * x + 0.8 * z), 2);
        light.lookAt(0, -0.6, -0.8);
        expectColor(await centre(), grey(0.6 * y + 0.8 * z), 2);
      };
      await expectNormal(tilt);
      pane.setScale(-1, 1, 1);
      await expectNormal([-tilt[0], tilt[1], tilt[2]]);
      pane.material.doubleSided = true;
      pane.setScale(1).setEuler(0, Math.PI, 0);
      await expectNormal([tilt[0], -tilt[1], tilt[2]]);
    });

    test('a back face is not drawn, unless double-sided, and is then lit from its own side', async () => {
      sun(Math.PI / 2);
      const pane = rig.stage.addPane(matte()).setEuler(0, Math.PI, 0);
      expect(await centre()).toEqual(BLACK);
      pane.material.doubleSided = true;
      expectColor(await centre(), grey(0.5));
    });

    test('triangles without normals are faceted', async () => {
      sun();
      const roof = [-1, -1, 0, 0, -1, 1, 0, 1, 1, 0, -1, 1, 1, -1, 0.5, 0, 1, 1];
      rig.stage.add(new Mesh(new Primitive({ position: roof }), matte()));
      const picture = await rig.stage.shoot();
      expectColor(picture.at(0.4, 0.8), grey(Math.SQRT1_2));
      expectColor(picture.at(0.6, 0.8), grey(1 / Math.hypot(1, 0.5)));
    });

    test('lines without normals show their colour unlit', async () => {
      const line = new Primitive({ position: [-1, 0, 0, 1, 0, 0], topology: 'line-list' });
      rig.stage.add(new Mesh(line, new PbrMaterial({ color: '#f00' })));
      expectColor(await centre(), RED);
    });

    test.each([
      ['mirrored', [-1, 1, 1], false],
      ['mirrored and double-sided', [-1, 1, 1], true],
      ['stretched', [1.2, 0.4, 0.7], false],
    ])('a %s mesh looks like geometry that was made so, beside a plain one', async (_, scale, doubleSided) => {
      const { stage } = rig;
      sun().lookAt(-1, -2, -2);
      const material = new PbrMaterial({ color: '#c84', doubleSided });
      const sphere = createSphere({ radius: 0.4 });
      stage.add(new Mesh(sphere, material)).x = -0.5;
      const subject = stage.add(new Mesh(sphere, material)).setPosition(0.5, 0, 0);
      subject.setScale(...scale);
      const scaled = await stage.shoot();

      const position = sphere.getAttribute('position').buffer.data.map((value, at) => value * scale[at % 3]);
      const normal = sphere.getAttribute('normal').buffer.data.map((value, at) => value / scale[at % 3]);
      const indices = scale[0] < 0 ? sphere.indices.data.toReversed() : sphere.indices.data.slice();
      subject.setScale(1).primitive = new Primitive({ position, normal, indices });
      expectAlike(scaled, await stage.shoot(), { share: 1 });
    });
  },
  // An odd size has a pixel exactly in the middle.
  { size: 33 },
);
