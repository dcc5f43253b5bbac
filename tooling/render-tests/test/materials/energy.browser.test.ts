import { AmbientLight, createSphere, DirectionalLight, Mesh, PbrMaterial, PhysicalMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { onEachBackend } from '../support/stage.js';
import { toLight } from './support.js';

const SIZE = 33;
const LEVEL = 0.5;

/** The light of each pixel that a unit sphere covers. */
function sphereLight(picture) {
  const lights = [];
  for (let index = 0; index < SIZE * SIZE; index++) {
    const [x, y] = [index % SIZE, Math.floor(index / SIZE)].map((pixel) => (2 * pixel + 1) / SIZE - 1);
    if (Math.hypot(x, y) < 0.98) lights.push(toLight(picture.bytes[index * 4]));
  }
  return lights;
}

onEachBackend(
  'energy',
  (rig) => {
    const addSphere = (material) => rig.stage.add(new Mesh(createSphere({ radius: 1 }), material)).material;

    test('punctual lights from all around show a rough white sphere at their level, within 3%', async () => {
      const count = 128;
      for (let index = 0.5; index < count; index++) {
        const z = 1 - (2 * index) / count;
        const [radius, angle] = [Math.sqrt(1 - z * z), index * Math.PI * (3 - Math.sqrt(5))];
        const light = rig.stage.add(new DirectionalLight({ intensity: (LEVEL * 4 * Math.PI) / count }));
        light.lookAt(radius * Math.cos(angle), radius * Math.sin(angle), z);
      }
      const material = addSphere(new PbrMaterial());
      for (const metallic of [0, 0.5, 1]) {
        for (const roughness of [0.5, 0.75, 1]) {
          Object.assign(material, { metallic, roughness });
          const lights = sphereLight(await rig.stage.shoot());
          const share = lights.reduce((sum, light) => sum + light) / lights.length / LEVEL;
          expect(Math.abs(share - 1), `metallic ${metallic}, roughness ${roughness}`).toBeLessThan(0.03);
        }
      }
    });

    test.each([
      ['plain', () => new PbrMaterial()],
      ['layered', () => new PhysicalMaterial({ ior: 2, specular: 0.5, sheenColor: '#fff', anisotropy: 0.7 })],
    ])('ambient light shows every pixel of a %s white sphere at its level', async (_, create) => {
      rig.stage.add(new AmbientLight({ intensity: LEVEL }));
      const material = addSphere(create());
      for (const metallic of [0, 0.5, 1]) {
        for (const roughness of [0, 0.5, 1]) {
          Object.assign(material, { metallic, roughness });
          const errors = sphereLight(await rig.stage.shoot()).map((light) => Math.abs(light / LEVEL - 1));
          expect(Math.max(...errors)).toBeLessThan(0.01);
        }
      }
    });

    test("a small mirror ball's highlight does not flicker as it moves within a pixel", async () => {
      rig.stage.add(new DirectionalLight({ intensity: 0.002 }));
      const ball = rig.stage.add(
        new Mesh(createSphere({ radius: 0.2 }), new PbrMaterial({ metallic: 1, roughness: 0 })),
      );
      const peaks = [];
      for (const pixels of [0, 0.25, 0.5]) {
        ball.x = (2 * pixels) / SIZE;
        peaks.push(toLight((await rig.stage.shoot()).at()[0]));
      }
      // Unfiltered, the first would be 39 and the others next to nothing.
      expect(Math.max(...peaks) / Math.min(...peaks)).toBeLessThan(20);
    });
  },
  { size: SIZE },
);
