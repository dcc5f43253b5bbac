import {
  AmbientLight,
  Bloom,
  createViewport,
  Fog,
  OrderIndependentTransparency,
  PbrMaterial,
  PerspectiveCamera,
  UnlitMaterial,
} from '@tickwork/scene';
import { Sprite, SpriteLayer } from '@tickwork/sprites';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { saveSheet, toSrgbByte } from '../support/picture.js';
import { expectAlike, expectColor, OWN_GPU, onEachBackend } from '../support/stage.js';

const LAYERS = [
  [1, 0, 0, 0.7],
  [0, 1, 0, 0.4],
  [0, 0, 1, 0.9],
];
const EXACTLY = { share: 1, tolerance: 1 };

/** The bytes of layers over black, the nearest first. */
const blend = (...layers) =>
  [0, 1, 2].map((channel) =>
    toSrgbByte(layers.reduceRight((behind, layer) => layer[channel] * layer[3] + behind * (1 - layer[3]), 0)),
  );

const addGlass = (stage, color, size) =>
  stage.addPane(new UnlitMaterial({ color: color.slice(0, 3), opacity: color[3] }), size);

/** Three panes that cross in the middle of the view. The first is the nearest on the left. */
function addCrossing(stage, scale = 1, x = 0) {
  return LAYERS.map((color, index) =>
    addGlass(stage, color, 2 * scale)
      .setEuler(0, 0.6 * (1 - index), 0)
      .setPosition(x, 0, 0),
  );
}

function expectCrossing(picture, left = 0.35, right = 0.65) {
  expectColor(picture.at(left), blend(...LAYERS));
  expectColor(picture.at(right), blend(...LAYERS.toReversed()));
}

for (const antialias of byLength([true], [false, true])) {
  onEachBackend(
    `order-independent transparency, antialias ${antialias},`,
    (rig) => {
      test('crossing panes blend by depth in any draw order', async () => {
        const { stage } = rig;
        const panes = addCrossing(stage);
        const sorted = await stage.shoot();
        stage.view.effects = [new OrderIndependentTransparency()];
        const first = await stage.shoot();
        expectCrossing(first);
        for (const order of ['210', '102', '021']) {
          for (const [index, pane] of panes.entries()) pane.renderOrder = Number(order[index]);
          expectAlike(first, await stage.shoot(), EXACTLY);
        }
        await saveSheet(`transparency-${rig.backend}-${antialias}`, [sorted, first]);
      });

      test('at any scale, far from the origin and in a split screen', async () => {
        const { stage } = rig;
        const effects = [new OrderIndependentTransparency()];
        for (const [scale, x] of [
          [1e-3, 0],
          [1e5, 0],
          [1, 6e6],
        ]) {
          const panes = addCrossing(stage, scale, x);
          const camera = stage.add(new PerspectiveCamera({ fov: 0.7, aspect: 1, near: scale / 100, far: scale * 1e4 }));
          camera.setPosition(x, 0, 3 * scale);
          stage.views = [0, 0.5].map((x) => createViewport(camera, { x, width: 0.5, toneMapping: 'none', effects }));
          const picture = await stage.shoot();
          expectCrossing(picture, 0.17, 0.33);
          expectCrossing(picture, 0.67, 0.83);
          for (const pane of panes) pane.visible = false;
        }
      });

      test('a faint pane stays faint in front of many thick ones', async () => {
        const { stage } = rig;
        addGlass(stage, [1, 0, 0, 0.05]).z = 8;
        for (let index = 0; index < 12; index++) addGlass(stage, [0, 1, 0, 1]).z = -0.1 * index;
        stage.view.effects = [new OrderIndependentTransparency()];
        expectColor((await stage.shoot()).at(), blend([1, 0, 0, 0.05], [0, 1, 0, 1]));
      });

      test('one layer looks as it does without, with outlines, fog, bloom and sprites on both sides', async () => {
        const { stage } = rig;
        stage.add(new AmbientLight({ intensity: 2 }));
        stage.scene.fog = new Fog({ color: '#468', near: 5, far: 20 });
        const lit = stage.addPane(new PbrMaterial({ color: '#f80', emissive: [3, 1, 0], opacity: 0.6 }), 0.7);
        lit.setPosition(-0.5, 0, 0).setEuler(0, 0, 0.3);
        addGlass(stage, [0, 0.1, 0.5, 0.9], 0.7).setPosition(0.5, 0, 0).setEuler(0, 0, 0.3);
        stage
          .addPane(new UnlitMaterial({ color: '#000' }), 0.5)
          .setPosition(0.1, 0.3, 1)
          .setEuler(0, 0, 0.5);
        for (const z of [-2, 2]) {
          const layer = stage.add(new SpriteLayer({ space: 'world', pixelsPerUnit: 10, depthTest: true }));
          layer.setPosition(z / 4, -0.3, z);
          layer.add(new Sprite(null, { width: 6, height: 4, tint: '#f0f8' }));
          layer.add(new Sprite(null, { x: 2, width: 6, height: 2, tint: '#0f08' }));
        }
        Object.assign(stage.view, { toneMapping: 'aces', clearColor: '#ccc' });
        for (const others of byLength([[new Bloom()]], [[], [new Bloom()]])) {
          stage.view.effects = others;
          const sorted = await stage.shoot();
          stage.view.effects = [new OrderIndependentTransparency(), ...others];
          const picture = await stage.shoot();
          await saveSheet(`one-layer-${rig.backend}-${antialias}`, [sorted, picture]);
          // The layers' colour is added to whole pixels, which shows in one where a nearer sprite's edge crosses theirs.
          expectAlike(sorted, picture, { share: antialias ? 0.999 : 1, tolerance: 2 });
        }
      });

      if (!antialias) return;
      test('a 2D view blends in sRGB as before', async () => {
        const { stage } = rig;
        addGlass(stage, [0, 0, 0, 0.5]);
        const effects = [new OrderIndependentTransparency()];
        Object.assign(stage.view, { blending: 'srgb', clearColor: '#fff', effects });
        expectColor((await stage.shoot()).at(), [128, 128, 128]);
      });

      test.runIf(IS_LONG)('after a lost GPU', OWN_GPU, async () => {
        const { stage } = rig;
        addCrossing(stage);
        stage.view.effects = [new OrderIndependentTransparency()];
        stage.frame();
        await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), rig.probe.loseGpu()]);
        expectCrossing(await stage.shoot());
        expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/GPU was lost/)]);
      });
    },
    { antialias, size: 64 },
  );
}
