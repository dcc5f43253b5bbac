import {
  createBox,
  createFullscreenViewport,
  createPlane,
  createViewport,
  FrameBuffer,
  Mesh,
  PerspectiveCamera,
  PoseStore,
  Scene,
  SceneNode,
  ScreenCamera,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { toSrgbByte } from '../support/picture.js';
import { BLACK, BLUE, expectAlike, expectColor, GREEN, onEachBackend, RED } from '../support/stage.js';

const paint = (color, options) => new UnlitMaterial({ color, ...options });

onEachBackend('viewports', (rig) => {
  test('viewports start at the top left, in fractions or CSS pixels, and clear only their own rectangle', async () => {
    const { stage } = rig;
    stage.renderer.resize(16, 16, 2);
    stage.views = [
      createViewport(stage.camera, { width: 0.5, height: 0.5, clearColor: '#f00' }),
      createViewport(stage.camera, { x: 8, y: 8, width: 8, height: 8, normalized: false, clearColor: '#00f' }),
    ];
    const picture = await stage.shoot();
    expect([picture.width, picture.height]).toEqual([32, 32]);
    const [before, after] = [15.5 / 32, 16.5 / 32];
    expect([picture.at(before, before), picture.at(after, before), picture.at(after, after)]).toEqual([
      RED,
      BLACK,
      BLUE,
    ]);
  });

  test('a viewport that overhangs the surface is cropped, not squeezed', async () => {
    const { stage } = rig;
    stage.addPane(paint('#f00'), 0.4).setPosition(0.5, -0.3, 0);
    stage.renderer.resize(128, 128);
    const whole = await stage.shoot();
    stage.renderer.resize(32, 32);
    Object.assign(stage.view, { x: -2.5, y: -2, width: 4, height: 4 });
    const part = await stage.shoot();
    for (let y = 0; y < 32; y++) {
      for (let x = 0; x < 32; x++) expect(part.at(x / 32, y / 32)).toEqual(whole.at((x + 80) / 128, (y + 64) / 128));
    }
    expect(part.at(0.5, 0.6)).toEqual(RED);
  });

  test('a later view without a clear colour draws over an earlier one, whatever the depth', async () => {
    const { stage } = rig;
    stage.addPane(paint('#f00')).z = 9;
    const hud = stage.scene.keep(new Scene());
    hud.add(new Mesh(createPlane({ width: 8 }), paint('#0f0'))).setPosition(4, 4, -900);
    const camera = hud.add(new ScreenCamera({ width: 32, height: 32 }));
    stage.views.push(createFullscreenViewport(camera, { scene: hud }));
    const picture = await stage.shoot();
    expect([picture.at(7.5 / 32, 7.5 / 32), picture.at(8.5 / 32, 7.5 / 32), picture.at(0, 0.9)]).toEqual([
      GREEN,
      RED,
      RED,
    ]);
  });

  test('no viewports draw and clear nothing', async () => {
    rig.stage.addPane(paint('#f00'));
    await rig.stage.shoot();
    rig.stage.views = [];
    const drawsBefore = rig.probe.drawCalls();
    expect(rig.stage.frame().drawCalls).toBe(0);
    expect(rig.probe.drawCalls()).toBe(drawsBefore);
    expect((await rig.stage.shoot()).at()).toEqual(RED);
  });

  test('a view whose camera is disposed is skipped with one warning', async () => {
    const { stage } = rig;
    const camera = new PerspectiveCamera();
    stage.addPane(paint('#f00'));
    stage.views.push(createFullscreenViewport(camera, { clearColor: '#00f' }));
    camera.dispose();
    stage.frame();
    expect((await stage.shoot()).at()).toEqual(RED);
    expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^warn: .*PerspectiveCamera is disposed/)]);
  });

  test('a bad viewport throws before anything is drawn, and the next frame works', async () => {
    const { stage } = rig;
    stage.addPane(paint('#f00'));
    for (const fault of [
      { width: Number.NaN },
      { clearColor: 'blurple' },
      { toneMapping: 'filmic' },
      { exposure: -1 },
    ]) {
      stage.views = [{ ...stage.view, ...fault }];
      expect(() => stage.frame()).toThrow(String(Object.values(fault)[0]));
    }
    stage.views = [stage.view];
    expect((await stage.shoot()).at()).toEqual(RED);
  });

  test('a zero size draws nothing and harms nothing; a huge one is clamped', async () => {
    const { stage } = rig;
    stage.addPane(paint('#f00'));
    stage.renderer.resize(0, 0);
    expect(stage.frame().drawCalls).toBe(0);
    stage.renderer.resize(100_000, 10);
    const picture = await stage.shoot();
    expect(picture.width).toBeLessThanOrEqual(32_768);
    expect([stage.canvas.width, stage.canvas.height]).toEqual([picture.width, picture.height]);
    expect(picture.at()).toEqual(RED);
  });

  test('both depth ranges and an endless far plane give the same picture', async () => {
    const { stage } = rig;
    stage.add(new Mesh(createBox(), paint('#f00'))).setEuler(0.5, 0.5, 0);
    stage.addPane(paint('#00f'), 1.5);
    stage.view.camera = stage.add(new PerspectiveCamera()).setPosition(0, 0, 3);
    const first = await stage.shoot();
    stage.view.camera.updateProjectionMatrix('negative-one-to-one');
    expectAlike(first, await stage.shoot(), { share: 1 });
    stage.view.camera.far = Infinity;
    expectAlike(first, await stage.shoot(), { share: 1 });
  });

  test('surfaces 10 cm apart do not fight at 10 km', async () => {
    const { stage } = rig;
    stage.view.camera = stage.add(new PerspectiveCamera({ near: 0.1, far: 20_000 })).setPosition(0, 0, 10_000);
    stage.addPane(paint('#0f0'), 20_000).z = 0.1;
    stage.addPane(paint('#f00'), 20_000).renderOrder = 1;
    expect((await stage.shoot()).at()).toEqual(GREEN);
  });

  test.each([false, true])(
    'a frame buffer (antialias: %s) shows upright in the same frame, and resizes',
    async (antialias) => {
      const { stage } = rig;
      const target = stage.scene.keep(new FrameBuffer({ width: 8, height: 8, antialias, mipmaps: true }));
      const inner = stage.scene.keep(new Scene());
      inner.add(new Mesh(createPlane(), paint('#808080'))).setPosition(-0.5, 0.5, 0);
      stage.views.unshift({ ...stage.view, scene: inner, target, clearColor: '#00f' });
      stage.addPane(paint('#fff', { colorMap: target.texture }));
      for (const size of [8, 256]) {
        target.resize(size, size);
        const picture = await stage.shoot();
        expectColor(picture.at(0.25, 0.25), [128, 128, 128]);
        expectColor(picture.at(0.25, 0.75), BLUE);
      }
    },
  );

  test('what is blended into a frame buffer is not darkened by being blended again', async () => {
    const { stage } = rig;
    const target = stage.scene.keep(new FrameBuffer({ width: 8, height: 8 }));
    stage.addPane(paint('#fff', { opacity: 0.5 })).layers = 2;
    stage.addPane(paint('#fff', { colorMap: target.texture, alphaMode: 'blend' }));
    stage.view.layers = 1;
    stage.views.unshift({ ...stage.view, target, layers: 2 });
    expectColor((await stage.shoot()).at(), Array(3).fill(toSrgbByte(0.5)));
  });

  test('a screen is left out of the view that it shows', async () => {
    const { stage } = rig;
    const target = stage.scene.keep(new FrameBuffer({ width: 8, height: 8 }));
    stage.addPane(paint('#fff', { colorMap: target.texture }));
    stage.views.unshift({ ...stage.view, target, clearColor: '#0f0' });
    expect((await stage.shoot()).at()).toEqual(GREEN);
  });

  test('tracked nodes, their children and cameras are drawn between their poses', async () => {
    const { stage } = rig;
    const poses = new PoseStore();
    const carrier = poses.track(stage.add(new SceneNode()).setPosition(-1, 0, 0));
    carrier.add(new Mesh(createPlane({ width: 0.25 }), paint('#f00')));
    poses.track(stage.camera);
    poses.beginStep();
    carrier.x = 1;
    stage.camera.y = 2;
    poses.capture();
    expect((await stage.shoot({ poses, alpha: 0.25 })).at(0.25, 0.75)).toEqual(RED);
    expect((await stage.shoot({ poses, alpha: 0.125 })).at(0.125, 0.625)).toEqual(RED);
    expect(carrier.x).toBe(1);
    expect(stage.frame().instances).toBe(0);
  });
});

onEachBackend('order of drawing', (rig) => {
  const offsetPane = (z, color) => {
    const primitive = createPlane({ width: 2 });
    primitive.update(
      'position',
      primitive.getAttribute('position').buffer.data.map((value, at) => (at % 3 === 2 ? z : value)),
    );
    return rig.stage.add(new Mesh(primitive, paint(color, { opacity: 0.75, doubleSided: true })));
  };
  const [near, far] = [toSrgbByte(0.75), toSrgbByte(0.75 * 0.25)];

  test('two transparent panes with one origin and offset vertices blend rightly from both sides', async () => {
    offsetPane(1, '#f00');
    offsetPane(-1, '#00f');
    expectColor((await rig.stage.shoot()).at(), [near, 0, far]);
    rig.stage.camera.setPosition(0, 0, -10).lookAt(0, 0, 0);
    expectColor((await rig.stage.shoot()).at(), [far, 0, near]);
  });

  test('renderOrder goes before distance', async () => {
    offsetPane(1, '#f00').renderOrder = -1;
    offsetPane(-1, '#00f');
    expectColor((await rig.stage.shoot()).at(), [far, 0, near]);
  });

  test('a mesh without a depth test shows through nearer ones that are drawn before it', async () => {
    Object.assign(rig.stage.addPane(paint('#0f0', { depthTest: false })), { z: -1, renderOrder: 1 });
    rig.stage.addPane(paint('#f00'));
    expect((await rig.stage.shoot()).at()).toEqual(GREEN);
  });
});
