// What needs no GPU: counts of passes and bytes, and refusals.
import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { flushPendingDisposals, liveMemory, referenceCount } from '@tickwork/lifetime';
import {
  AmbientOcclusion,
  Bloom,
  createBox,
  createFullscreenViewport,
  createStudioEnvironment,
  DirectionalLight,
  Environment,
  Fog,
  Fxaa,
  Mesh,
  OrderIndependentTransparency,
  PbrMaterial,
  PerspectiveCamera,
  PostEffect,
  Scene,
  ScreenSpaceReflections,
  Shadows,
  TemporalAntialiasing,
  Texture,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { RecordingRenderer } from '../../../../packages/render/test/support/recording-device.js';

const effect = 'fn effect(pixel: Pixel, parameters: Parameters) -> vec4f { return readColor(pixel.uv); }';
const createTexture = () => new Texture({ width: 1, height: 1, data: new Uint8Array(4) });
const withCode = (code) => expect.objectContaining({ code });

async function open() {
  const { renderer, device } = await RecordingRenderer.open();
  device.isDecoding = false;
  device.limits = { ...device.limits, halfFloatTargets: true };
  const scene = new Scene();
  scene.add(new Mesh(createBox(), new PbrMaterial()));
  const view = createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5));
  const views = [view];
  return { device, scene, view, frame: () => renderer.render(scene, views) };
}

test('tone mapping and the output take no pass of their own, and depth is drawn once', async () => {
  const { device, view, frame } = await open();
  const countPasses = (...effects) => {
    let passes = 0;
    device.beginPass = () => passes++;
    view.effects = effects;
    frame();
    return passes;
  };
  expect(countPasses(new Bloom({ enabled: false }), new AmbientOcclusion({ enabled: false }))).toBe(1);
  expect(countPasses(new Fxaa())).toBe(2);
  expect(countPasses(new PostEffect({ effect, stage: 'light' }), new Fxaa())).toBe(3);
  expect(countPasses(new OrderIndependentTransparency())).toBe(2);
  expect(countPasses(new AmbientOcclusion())).toBe(5);
  expect(countPasses(new PostEffect({ effect, depth: true }), new AmbientOcclusion())).toBe(6);
});

test('a steady frame with a turning sky, fog, far shadows and every effect allocates nothing', async () => {
  const { scene, view, frame } = await open();
  const environment = new Environment(createTexture(), { sky: true, intensity: 0.7 });
  const custom = new PostEffect({
    effect,
    parameters: { gain: 0.5 },
    textures: { noise: createTexture() },
    depth: true,
  });
  scene.environment = environment;
  scene.shadows = new Shadows();
  scene.add(new DirectionalLight());
  scene.add(new Mesh(createBox(), new PbrMaterial())).setPosition(0.5, 0, -300.5);
  scene.fog = new Fog({ near: 0.5, far: 20.5, heightFalloff: 0.1 });
  scene.add(new Mesh(createBox(), new PbrMaterial({ opacity: 0.5 })));
  scene.add(new Mesh(createBox(), new PbrMaterial({ blendMode: 'additive' })));
  const layered = [new OrderIndependentTransparency(), new ScreenSpaceReflections()];
  view.effects = [new AmbientOcclusion(), new TemporalAntialiasing(), new Bloom(), new Fxaa(), custom, ...layered];
  const moving = scene.add(new Mesh(createBox(), new PbrMaterial()));
  let tick = 0;
  const step = () => {
    tick = 1 - tick;
    environment.rotation = custom.parameters.gain = moving.x = tick;
    frame();
  };
  expect(bytesAllocatedPerCall(step)).toBe(0);
});

test('bad settings are refused by name, and leave no texture held', () => {
  flushPendingDisposals();
  const texture = createTexture();
  const memory = liveMemory('texture');
  const textures = { noise: texture };
  expect(() => new Environment('sky.hdr')).toThrow(/"sky.hdr". Pass a Texture/);
  expect(() => new Environment(texture, { background: true })).toThrow(/an option is "background"/);
  expect(() => new Environment(texture, { skyBlur: 2 })).toThrow(/skyBlur is 2/);
  expect(() => createStudioEnvironment({ intensity: -1 })).toThrow(RangeError);
  expect(() => new Fog({ near: 5, far: 5 })).toThrow(/far is 5/);
  expect(() => new Fog({ far: 5, density: 0.1 })).toThrow(withCode('INVALID_ARGUMENT'));
  expect(() => new Bloom({ strength: 1.5 })).toThrow(/strength is 1.5/);
  expect(() => new TemporalAntialiasing({ frames: 1 })).toThrow(/frames is 1/);
  expect(() => new ScreenSpaceReflections({ steps: 1e6 })).toThrow(/steps is 1000000/);
  expect(() => new AmbientOcclusion({ radius: 0 })).toThrow(RangeError);
  expect(() => new PostEffect({ effect, textures, stage: 'late' })).toThrow(/stage is "late"/);
  expect(() => new PostEffect({ effect, textures, parameters: { 'a b': 1 } })).toThrow(/"a b"/);
  expect(() => new PostEffect({ effect, parameters: textures })).toThrow(/goes in "textures"/);
  expect(() => new PostEffect({ effect: '\nfn effect(uv: vec2f) -> vec4f {}', textures })).toThrow(/^effect:2: /);
  const { parameters } = new PostEffect({ effect, parameters: { gain: 1, pair: [1, 2] } });
  expect(() => Object.assign(parameters, { gain: Number.NaN })).toThrow(RangeError);
  expect(() => Object.assign(parameters, { pair: [1] })).toThrow(/Pass 2 numbers/);
  expect(() => Object.assign(parameters, { gian: 1 })).toThrow(TypeError);
  flushPendingDisposals();
  expect([referenceCount(texture), texture.disposed, liveMemory('texture')]).toEqual([0, false, memory]);
});
