import {
  createBox,
  createFullscreenViewport,
  createViewport,
  FrameBuffer,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PostEffect,
  ScreenCamera,
  UnlitMaterial,
} from '@tickwork/scene';
import { Sprite, SpriteLayer } from '@tickwork/sprites';
import { test } from 'vitest';
import { expectAlike, expectColor, onEachBackend } from '../support/stage.js';

const BACKDROP = '#c86432';
const MODES = { normal: 'source-over', additive: 'lighter', multiply: 'multiply', screen: 'screen' };
const PASS_THROUGH = 'fn effect(pixel: Pixel, parameters: Parameters) -> vec4f { return readColor(pixel.uv); }';

/** What the browser makes of a colour over the backdrop. */
function paint(color, opacity, operation = 'source-over') {
  const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  context.fillStyle = BACKDROP;
  context.fillRect(0, 0, 1, 1);
  Object.assign(context, { fillStyle: color, globalAlpha: opacity, globalCompositeOperation: operation });
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

function addHud(stage, options) {
  const camera = stage.add(new ScreenCamera());
  camera.setSurfaceSize(32, 32, 1);
  const layer = stage.add(new SpriteLayer({ layers: 2 }));
  const sprite = layer.add(new Sprite(null, { x: 8, y: 8, width: 16, height: 16, tint: '#2080e0', opacity: 0.5 }));
  return { sprite, view: createFullscreenViewport(camera, { layers: 2, ...options }) };
}

onEachBackend(
  '2D blending',
  (rig) => {
    test("every mode gives what a page's canvas does, with and without an effect", async () => {
      const { stage } = rig;
      const { sprite, view } = addHud(stage, { clearColor: BACKDROP });
      stage.views = [view];
      for (const [blendMode, operation] of Object.entries(MODES)) {
        sprite.blendMode = blendMode;
        expectColor((await stage.shoot()).at(0.25, 0.25), paint('#2080e0', 0.5, operation), 2);
      }
      const plain = await stage.shoot();
      view.effects = [stage.scene.keep(new PostEffect({ effect: PASS_THROUGH }))];
      expectAlike(await stage.shoot(), plain, { share: 1, tolerance: 1 });
    });

    test('a HUD blends so over a 3D view, which it leaves as it was, and a later 3D view is linear again', async () => {
      const { stage } = rig;
      const camera = stage.add(new PerspectiveCamera()).setPosition(0, 0, 3);
      Object.assign(stage.view, { camera, clearColor: BACKDROP, layers: 1 });
      const box = stage.add(new Mesh(createBox({ width: 0.5 }), new UnlitMaterial({ color: '#fff', opacity: 0.3 })));
      box.setPosition(0.6, -0.6, 0).setEuler(0, 0, 0.4);
      const alone = await stage.shoot();
      const { sprite, view } = addHud(stage);
      stage.views.push(view);
      expectColor((await stage.shoot()).at(0.25, 0.25), paint('#2080e0', 0.5), 2);

      sprite.opacity = 0;
      expectAlike(await stage.shoot(), alone, { share: 1, tolerance: 0 });
      sprite.opacity = 0.5;
      stage.views.push(
        createViewport(camera, { x: 0.5, y: 0.5, width: 0.5, height: 0.5, clearColor: '#808080', layers: 4 }),
      );
      const picture = await stage.shoot();
      expectColor(picture.at(0.25, 0.25), paint('#2080e0', 0.5), 2);
      expectColor(picture.at(0.75, 0.75), [128, 128, 128]);
    });

    test('so does a view into a frame buffer', async () => {
      const { stage } = rig;
      const target = stage.scene.keep(new FrameBuffer({ width: 32, height: 32 }));
      stage.views.unshift(addHud(stage, { clearColor: BACKDROP, target }).view);
      stage.view.layers = 1;
      stage.addPane(new UnlitMaterial({ colorMap: target.texture }));
      const picture = await stage.shoot();
      expectColor(picture.at(0.25, 0.25), paint('#2080e0', 0.5), 2);
      expectColor(picture.at(0.75, 0.75), paint('#000', 0));
    });

    test('an orthographic view is 2D while it holds sprites and nothing lit, unless it says otherwise', async () => {
      const { stage } = rig;
      const expectGrey = async (level) => expectColor((await stage.shoot()).at(), [level, level, level]);
      stage.view.clearColor = '#fff';
      stage
        .add(new SpriteLayer({ space: 'world' }))
        .add(new Sprite(null, { width: 1, height: 1, tint: '#000', opacity: 0.5 }));
      await expectGrey(128);
      stage.view.blending = 'linear';
      await expectGrey(188);
      stage.view.blending = undefined;
      stage.add(new Mesh(createBox(), new PbrMaterial())).x = 50;
      await expectGrey(188);
    });
  },
  { antialias: true },
);
