import {
  createBox,
  createPlane,
  DirectionalLight,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  Shadows,
  srgbToLinear,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { byLength } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { onEachBackend } from '../support/stage.js';

/** Low, overhead and along a wall; and then more. */
const SUNS = [
  [-1, -0.1, -0.6],
  [0, -1, 0.001],
  [0, -0.3, -1],
  [1, -1, 0.6],
  [-1, -1, -0.6],
  [1, -0.1, 0.6],
  [-1, -0.05, 0.02],
  [-1, -1, 0],
  [0, 0, -1],
  [0.3, -0.03, -1],
  [-0.1, -1, -0.05],
  [1, -0.2, -1],
  [-1, 0.3, -0.4],
].slice(0, byLength(3, Infinity));
const LAMPS = [
  [4, 8, 0],
  [-8, 4, -6],
  [6, 1, 7],
  [-4.5, 1, 0],
  [0, 3.5, 0],
].slice(0, byLength(1, Infinity));

onEachBackend(
  'closed rooms',
  (rig) => {
    /** A room 3 high, on ground that runs on outside. Returns its roof. */
    const build = (width, depth, thickness) => {
      const plaster = new PbrMaterial({ roughness: 1 });
      const addWall = (across, up) => {
        const size = { width: across + thickness, height: up + thickness };
        return rig.stage.add(
          new Mesh(thickness ? createBox({ ...size, depth: thickness }) : createPlane(size), plaster),
        );
      };
      addWall(400, 400).setEuler(-Math.PI / 2, 0, 0);
      for (const side of [-1, 1]) {
        addWall(width, 3)
          .setEuler(0, side > 0 ? Math.PI : 0, 0)
          .setPosition(0, 1.5, (side * depth) / 2);
        addWall(depth, 3)
          .setEuler(0, (-side * Math.PI) / 2, 0)
          .setPosition((side * width) / 2, 1.5, 0);
      }
      rig.stage.view.camera = rig.stage.add(new PerspectiveCamera());
      return addWall(width, depth)
        .setEuler(Math.PI / 2, 0, 0)
        .setPosition(0, 3, 0);
    };
    const reds = async () => (await rig.stage.shoot()).bytes.filter((_, at) => at % 4 === 0);
    const expectDark = async (name) => expect(Math.max(...(await reds())), name).toBeLessThan(3);

    test.each(byLength([0], [0, 0.02]))('with walls %f thick let in no sun and no lamp', async (thickness) => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ mapSize: 256, lampMapSize: 256 });
      const roof = build(8, 8, thickness);
      stage.view.camera.setPosition(3, 1.5, 3).lookAt(-4, 1.5, -4);
      const lamp = stage.add(new PointLight({ intensity: 300, castShadow: true }));
      for (const position of LAMPS) {
        lamp.setPosition(...position);
        await expectDark(`lamp at ${position}`);
      }
      lamp.removeFromParent();
      const sun = stage.add(new DirectionalLight({ intensity: 3 }));
      for (const direction of SUNS) {
        sun.lookAt(...direction);
        await expectDark(`sun along ${direction}`);
      }
      roof.visible = false;
      sun.lookAt(-1, -1, -0.6);
      expect(Math.max(...(await reds()))).toBeGreaterThan(100);
    });

    test('a long hall is dark to its end, unless shadows are told to stop', async () => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ mapSize: 512 });
      build(6, 300, 0);
      Object.assign(stage.view.camera.setPosition(0.5, 1.5, 148), { fov: 0.2 });
      const sun = stage.add(new DirectionalLight({ intensity: 3 }));
      for (const direction of SUNS) {
        sun.lookAt(...direction);
        await expectDark(`sun along ${direction}`);
      }
      stage.scene.shadows.distance = 60;
      sun.lookAt(-1, -1, -0.6);
      expect(Math.max(...(await reds()))).toBeGreaterThan(100);
    });

    test('light through a fine mesh keeps its share when it is seen from the dark', async () => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ mapSize: 512, cascades: 1, distance: 12 });
      build(8, 8, 0).setScale(1, 0.75, 1).z = 1;
      const data = Uint8Array.from({ length: 32_768 }, (_, at) => ((at >> 2) % 8 < 3 ? 255 : 0));
      const colorMap = new Texture({ width: 2048, height: 4, data }, { wrapU: 'repeat' });
      const skylight = stage.addPane(new UnlitMaterial({ colorMap, alphaMode: 'mask' }), 8);
      skylight.setEuler(-Math.PI / 2, 0, 0).setPosition(0, 3.01, 0);
      stage.add(new DirectionalLight({ intensity: 3 })).lookAt(0, -1, 0.001);
      Object.assign(stage.view.camera.setPosition(0, 2.5, 3.5).lookAt(0, 0, -2.6), { fov: 0.05 });
      const sumLight = async () => (await reds()).reduce((sum, red) => sum + srgbToLinear(red / 255), 0);
      const shaded = await sumLight();
      skylight.visible = false;
      expect(shaded / (await sumLight())).toBeCloseTo(5 / 8, 1);
    });
  },
  { size: 96, antialias: true },
);
