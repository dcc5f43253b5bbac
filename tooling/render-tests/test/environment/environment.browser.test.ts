import {
  createSphere,
  createStudioEnvironment,
  Environment,
  LIGHTING_SHADER,
  Material,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  Texture,
} from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { toSrgbByte } from '../support/picture.js';
import {
  BACKENDS,
  BLACK,
  expectAlike,
  expectColor,
  OWN_GPU,
  onEachBackend,
  Stage,
  watchGpu,
} from '../support/stage.js';
import { byDirection, createPanorama, paintPanorama } from './panoramas.js';

/** Shows what the environment gives: longitude across, latitude down, and the irradiance for a roughness above 1. */
const PROBE = {
  name: 'probe',
  parameters: { roughness: 0 },
  maps: {},
  shader: [
    ...LIGHTING_SHADER,
    {
      name: 'probe.wgsl',
      code: `fn shade(fragment: Fragment, material: Material) -> vec4f {
        let angles = (fragment.screenUv - 0.5) * vec2f(6.2831853, -3.1415927);
        let direction = vec3f(cos(angles.y) * cos(angles.x), sin(angles.y), cos(angles.y) * sin(angles.x));
        let light = select(environmentSpecular(direction, material.roughness), environmentDiffuse(direction), material.roughness > 1.0);
        return vec4f(light, 1.0);
      }`,
    },
  ],
};
const DIFFUSE = 2;
const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];

/** Each pixel of a probe's picture, with the direction that it shows. */
function* directionsOf({ bytes, width, height }) {
  for (let at = 0; at < width * height; at++) {
    const around = (((at % width) + 0.5) / width - 0.5) * 2 * Math.PI;
    const up = (0.5 - (Math.floor(at / width) + 0.5) / height) * Math.PI;
    const direction = [Math.cos(up) * Math.cos(around), Math.sin(up), Math.cos(up) * Math.sin(around)];
    yield [direction, [...bytes.subarray(4 * at, 4 * at + 3)]];
  }
}

function expectEverywhere(picture, lightFrom, tolerance) {
  let worst = 0;
  for (const [direction, color] of directionsOf(picture)) {
    const expected = lightFrom(direction).map(toSrgbByte);
    worst = Math.max(worst, ...color.map((byte, channel) => Math.abs(byte - expected[channel])));
  }
  expect(worst).toBeLessThanOrEqual(tolerance);
}

onEachBackend('an environment', (rig) => {
  const addProbe = () => {
    const { material } = rig.stage.addPane(new Material(PROBE));
    return (roughness) => {
      material.setParameter('roughness', roughness);
      return rig.stage.shoot();
    };
  };

  test('that is uniform gives its own radiance at every roughness, and follows its texture', async () => {
    const texture = new Texture({ width: 1, height: 1, data: new Uint8Array([200, 128, 30, 255]) });
    rig.stage.scene.environment = new Environment(texture);
    const probe = addProbe();
    for (const roughness of [0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 1, DIFFUSE]) {
      const colors = new Set([...directionsOf(await probe(roughness))].map(([, color]) => `${color}`));
      expect([...colors]).toEqual(['200,128,30']);
    }
    texture.update(paintPanorama(2, () => [8, 4, 2]));
    rig.stage.scene.environment.intensity = 0.1;
    expectEverywhere(await probe(0.5), () => [0.8, 0.4, 0.2], 1);
  });

  test(
    'lies as a panorama of three.js does, with no seam, and turns like a node without being filtered again',
    OWN_GPU,
    async () => {
      const { stage } = rig;
      const environment = new Environment(createPanorama(64, byDirection, { wrapU: 'clamp-to-edge' }));
      stage.scene.environment = environment;
      const probe = addProbe();
      expectEverywhere(await probe(0), byDirection, 2);
      // A cosine lobe keeps two thirds of a linear gradient.
      expectEverywhere(await probe(DIFFUSE), (direction) => direction.map((part) => 0.5 + 0.3 * part), 1);

      const objects = rig.probe.liveObjects();
      Object.assign(environment, { rotation: Math.PI / 2, intensity: 0.5 });
      stage.frame();
      // Filtering would have taken a temporary image.
      expect(rig.probe.liveObjects()).toEqual(objects);
      expectEverywhere(await probe(0), ([x, y, z]) => byDirection([-z, y, x]).map((light) => light / 2), 2);
      environment.refresh();
      stage.frame();
      expect(rig.probe.liveObjects()).not.toEqual(objects);
    },
  );

  test("spreads a small sun as the GGX lobe does, with no fireflies, and keeps the sun's energy", async () => {
    const { stage } = rig;
    const sun = [0.6, 0.48, 0.64];
    let power = 0;
    const texture = createPanorama(256, (direction) => {
      if (dot(direction, sun) < 0.9995) return [0, 0, 0];
      power += 1024 * Math.sqrt(1 - direction[1] ** 2) * (Math.PI / 128) ** 2;
      return [1024, 1024, 1024];
    });
    stage.scene.environment = new Environment(texture);
    const probe = addProbe();
    for (const roughness of [0.2701, 0.3875, 0.5207, 1]) {
      const lobe = (cosine) => Math.max(cosine, 0) / (((1 + cosine) / 2) * (roughness ** 4 - 1) + 1) ** 2;
      let total = 0;
      for (let step = 0.5; step < 20_000; step++) total += (lobe(step / 20_000) * 2 * Math.PI) / 20_000;
      stage.scene.environment.intensity = (0.8 * total) / (power * lobe(1));
      const sums = [0, 0];
      let worst = 0;
      for (const [direction, [byte]] of directionsOf(await probe(roughness))) {
        const shown = byte <= 10 ? byte / 3295 : ((byte / 255 + 0.055) / 1.055) ** 2.4;
        const expected = (0.8 * lobe(dot(direction, sun))) / lobe(1);
        worst = Math.max(worst, Math.abs(shown - expected) / 0.8);
        for (const [index, light] of [shown, expected].entries())
          sums[index] += light * Math.sqrt(1 - direction[1] ** 2);
      }
      expect(worst, `roughness ${roughness}`).toBeLessThan(0.11);
      expect(Math.abs(sums[0] / sums[1] - 1), `roughness ${roughness}`).toBeLessThan(0.01);
    }
  });

  test('is shown as the sky: sharp or blurred, through either camera, and not over a HUD', async () => {
    const { stage } = rig;
    const environment = new Environment(createPanorama(64, byDirection));
    stage.scene.environment = environment;
    expectColor((await stage.shoot()).at(), BLACK);
    environment.sky = true;
    stage.renderer.resize(33, 33);
    const expectRay = (color, ray, share = 1) =>
      expectColor(color, byDirection(ray.map((part) => (share * part) / Math.hypot(...ray))).map(toSrgbByte), 2);
    const flat = await stage.shoot();
    expectRay(flat.at(), [0, 0, -1]);
    expectRay(flat.at(0.99, 0), [0.452, 0.452, -1]);

    stage.view.camera = stage.add(new PerspectiveCamera({ fov: Math.PI / 2, aspect: 1 })).lookAt(-1, 0, 0);
    stage.views.push({ ...stage.view, camera: stage.camera, layers: 2 });
    const picture = await stage.shoot();
    expectRay(picture.at(), [-1, 0, 0]);
    expectRay(picture.at(0.99, 0), [-1, 0.97, -0.97]);
    environment.rotation = Math.PI / 2;
    expectRay((await stage.shoot()).at(), [0, 0, -1]);
    environment.skyBlur = 1;
    expectRay((await stage.shoot()).at(), [0, 0, -1], 2 / 3);
  });

  test('comes back after a lost GPU, is not left blank by prepare, and goes with its texture when replaced', async () => {
    const { stage } = rig;
    const texture = createPanorama(16, byDirection);
    stage.scene.environment = new Environment(texture);
    const probe = addProbe();
    await stage.renderer.prepare(stage.scene, stage.views);
    const before = await probe(0.3);
    await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), rig.probe.loseGpu()]);
    expectAlike(before, await probe(0.3), { share: 1, tolerance: 0 });
    expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/GPU was lost/)]);
    stage.scene.environment = null;
    expectColor((await probe(0.3)).at(), BLACK);
    expect(texture.disposed).toBe(true);
  });
});

describe('the studio', () => {
  watchGpu();

  test('lights a white ball brightest from the upper left, the same on both backends', async () => {
    const pictures = [];
    for (const backend of BACKENDS) {
      const stage = await Stage.open(backend, { size: 48 });
      stage.scene.environment = createStudioEnvironment({ intensity: 0.5 });
      stage.add(new Mesh(createSphere({ radius: 1 }), new PbrMaterial({ roughness: 0.3 })));
      pictures.push(await stage.shoot());
      stage.close();
    }
    expectAlike(...pictures);
    expect(pictures[0].at(0.3, 0.3)[0]).toBeGreaterThan(pictures[0].at(0.7, 0.7)[0] + 40);
  });
});
