import {
  Bloom,
  FrameBuffer,
  Fxaa,
  PbrMaterial,
  PerspectiveCamera,
  PostEffect,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { toSrgbByte } from '../support/picture.js';
import { BLACK, BLUE, expectAlike, expectColor, GREEN, OWN_GPU, onEachBackend, RED, WHITE } from '../support/stage.js';

const grey = (light) => [light, light, light].map(toSrgbByte);
const dotOf = (color) => new Texture({ width: 1, height: 1, data: new Uint8Array([...color, 255]) });
const PASS_THROUGH = 'readColor(pixel.uv)';

function effectOf({ stage }, expression, options) {
  const effect = `fn effect(pixel: Pixel, parameters: Parameters) -> vec4f {\n  return ${expression};\n}`;
  return stage.scene.keep(new PostEffect({ effect, ...options }));
}

onEachBackend(
  'the chain of effects',
  (rig) => {
    test.each(['light', 'display'])(
      'a pass-through on %s keeps #808080, a half blend and smooth edges',
      async (stage) => {
        const { view } = rig.stage;
        view.clearColor = [0.2, 0.2, 0.2];
        rig.stage
          .addPane(new UnlitMaterial({ color: '#808080' }), 0.7)
          .setPosition(-0.5, 0.5, 0)
          .setEuler(0, 0, 0.3);
        rig.stage.addPane(new UnlitMaterial({ color: [0.8, 0.8, 0.8], opacity: 0.5 }), 1).setPosition(0.5, -0.5, 0);
        const plain = await rig.stage.shoot();
        view.effects = [effectOf(rig, PASS_THROUGH, { stage })];
        const picture = await rig.stage.shoot();
        expectColor(picture.at(0.25, 0.25), [128, 128, 128]);
        expectColor(picture.at(0.75, 0.75), grey(0.5));
        expectAlike(plain, picture, { share: 1, tolerance: 1 });
      },
    );

    test('effects on light come before tone mapping and the others after it, each in their order', async () => {
      const { stage } = rig;
      Object.assign(stage.view, { toneMapping: 'neutral', clearColor: '#336699', exposure: 2 });
      stage.addPane(new PbrMaterial({ color: '#000', emissive: [2, 2, 2] }), 1);
      const plain = await stage.shoot();
      stage.view.effects = [effectOf(rig, PASS_THROUGH)];
      expectAlike(plain, await stage.shoot(), { share: 1, tolerance: 1 });

      const adjust = (scale, lift, when) => {
        const expression = 'vec4f(readColor(pixel.uv).rgb * parameters.scale + parameters.lift, 1)';
        return effectOf(rig, expression, { stage: when, parameters: { scale, lift } });
      };
      const effects = [
        adjust(0.5, 0, 'display'),
        adjust(0.1, 0, 'light'),
        adjust(1, 0.1, 'display'),
        adjust(1, 0.2, 'light'),
      ];
      stage.view.effects = effects;
      expectColor((await stage.shoot()).at(), grey((4 * 0.1 + 0.2 - 0.04) * 0.5 + 0.1));
      for (const effect of effects) effect.enabled = false;
      expectAlike(plain, await stage.shoot(), { share: 1, tolerance: 0 });
    });

    test('each half of a split screen has its own effects, and a view with no clear colour lies over both', async () => {
      const { stage } = rig;
      stage.addPane(new UnlitMaterial({ color: '#f00' }));
      stage.addPane(new UnlitMaterial({ color: '#000', opacity: 0.5 }), 0.5).layers = 2;
      const half = { ...stage.view, width: 0.5, layers: 1, clearColor: '#000' };
      stage.views = [
        { ...half, effects: [effectOf(rig, 'readColor(pixel.uv).grba')] },
        { ...half, x: 0.5, effects: [effectOf(rig, 'vec4f(pixel.position / 32.0, pixel.uv.x, 1)')] },
        { ...stage.view, layers: 2, effects: [new Bloom(), new Fxaa()] },
      ];
      const picture = await stage.shoot();
      expectColor(picture.at(0.1, 0.1), GREEN);
      expectColor(picture.at(20.5 / 32, 0.99), [4.5 / 32, 31.5 / 32, 4.5 / 16].map(toSrgbByte));
      expectColor(picture.at(0.45, 0.5), [0, toSrgbByte(0.5), 0]);
    });

    test('a frame buffer takes effects, and resizing it or the canvas leaves no image behind', OWN_GPU, async () => {
      const { stage } = rig;
      const target = stage.scene.keep(new FrameBuffer({ width: 8, height: 8, hdr: true }));
      stage.addPane(new UnlitMaterial({ color: [4, 0, 0] })).layers = 2;
      stage.addPane(new UnlitMaterial({ color: [0.1, 0.1, 0.1], colorMap: target.texture }));
      stage.views.unshift({ ...stage.view, target, layers: 2, effects: [effectOf(rig, 'readColor(pixel.uv).gbra')] });
      Object.assign(stage.view, { layers: 1, effects: [new Bloom(), new Fxaa()] });
      await stage.shoot();
      const objects = rig.probe.liveObjects();
      for (const [width, height] of [
        [1, 1],
        [45, 7],
        [32, 32],
      ]) {
        stage.renderer.resize(width, height);
        target.resize(height, width);
        expectColor((await stage.shoot()).at(0.99, 0.99), [0, 0, toSrgbByte(0.4)]);
      }
      expect(rig.probe.liveObjects()).toEqual(objects);
    });
  },
  { antialias: true },
);

onEachBackend('a PostEffect', (rig) => {
  test('reads its parameters and textures as they change, and lets go of the textures', async () => {
    const { stage } = rig;
    const [first, second] = [dotOf(WHITE), dotOf([0, 255, 255])];
    const effect = new PostEffect({
      effect: `fn paint(color: vec3f) -> vec4f { return vec4f(color, 1); }
        fn effect(pixel: Pixel, parameters: Parameters) -> vec4f {
          return paint(samplePictureAt(pixel.uv).rgb * parameters.tint * parameters.gain * parameters.pair.y);
        }`,
      parameters: { gain: 0.5, tint: '#ff0', pair: [0, 2] },
      textures: { picture: first },
    });
    stage.view.effects = [effect];
    expectColor((await stage.shoot()).at(), [255, 255, 0]);
    Object.assign(effect.parameters, { tint: '#f0f', gain: 1, pair: [0, 1] });
    effect.textures.picture = second;
    expectColor((await stage.shoot()).at(), BLUE);
    expect([first.disposed, second.disposed]).toEqual([true, false]);
    effect.dispose();
    expectColor((await stage.shoot()).at(), BLACK);
    expect(second.disposed).toBe(true);
  });

  test('reads depth in metres and positions in the world, through either camera', async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial(), 1).setPosition(0, 0.5, 6);
    const expression = 'vec4f(readDepth(pixel.uv) / 40.0, readPosition(pixel.uv).yz / vec2f(1, 10), 1)';
    stage.view.effects = [effectOf(rig, expression, { depth: true })];
    const flat = await stage.shoot();
    expectColor(flat.at(0.5, 8.5 / 32), [0.1, 7.5 / 16, 0.6].map(toSrgbByte));
    expectColor(flat.at(0.5, 0.9), [toSrgbByte(0.5), 0, 0]);
    stage.view.camera = stage
      .add(new PerspectiveCamera({ fov: Math.PI / 2, aspect: 1, far: Infinity }))
      .setPosition(0, 0, 8);
    const deep = await stage.shoot();
    expectColor(deep.at(0.5, 12.5 / 32), [0.05, 3.5 / 8, 0.6].map(toSrgbByte));
    expectColor(deep.at(0.5, 0.9), RED);
  });

  test("that is wrong is reported once, at the user's line, and the rest still draws", async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial({ color: '#f00' }));
    const effect = {
      name: 'oops.wgsl',
      code: 'fn effect(pixel: Pixel, parameters: Parameters) -> vec4f {\n\n  return missing;\n}',
    };
    const broken = stage.scene.keep(new PostEffect({ effect }));
    stage.view.effects = [broken, effectOf(rig, 'readColor(pixel.uv).grba'), broken];
    expectColor((await stage.shoot()).at(), GREEN);
    expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^error: .*oops\.wgsl:3:10.*missing/s)]);
  });
});
