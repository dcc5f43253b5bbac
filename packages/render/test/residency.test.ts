import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  AmbientOcclusion,
  createBox,
  createFullscreenViewport,
  DirectionalLight,
  FrameBuffer,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  Scene,
  Shadows,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { beforeEach, expect, test, vi } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

let renderer, device, scene, view, frame;

beforeEach(async () => {
  const opened = await RecordingRenderer.open();
  ({ renderer, device } = opened);
  device.keepsDraws = false;
  scene = new Scene();
  view = createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5));
  frame = () => {
    flushPendingDisposals();
    opened.renderer.render(scene, [view]);
    return opened.renderer.frameCounts.instances;
  };
  return () => opened.renderer.dispose();
});

const addBox = (material) => scene.add(new Mesh(createBox(), material));
const live = (label) => [...device.live].find((handle) => handle.label === label);
const texel = (data = new Uint8Array(4)) => ({ width: 1, height: 1, data });

test('materials and tints that come and go use the same rows again', () => {
  const cycle = () => {
    const mesh = addBox(new PbrMaterial());
    mesh.tint = '#f00';
    frame();
    mesh.removeFromParent();
    frame();
  };
  cycle();
  const { byteLength } = live('material rows');
  for (let round = 0; round < 300; round++) cycle();
  expect(live('material rows').byteLength).toBe(byteLength);
});

test.each([
  ['linear', 8],
  ['nearest', 1],
])('a texture magnified by %s gets the anisotropy %i, as WebGPU demands', (magFilter, maxAnisotropy) => {
  addBox(new UnlitMaterial({ colorMap: new Texture(texel(), { magFilter, anisotropy: 8 }) }));
  frame();
  expect([...device.live].filter((handle) => handle.magFilter)).toMatchObject([{ magFilter, maxAnisotropy }]);
});

test('an image that turns from bytes to half floats frees its old texture', () => {
  const colorMap = new Texture(texel(), { name: 'sky' });
  addBox(new UnlitMaterial({ colorMap }));
  frame();
  colorMap.update(texel(new Uint16Array(4)));
  frame();
  expect([...device.live].filter(({ label }) => label === 'sky')).toMatchObject([{ format: 'rgba16float' }]);
});

test('a frame buffer is the same texture in a map of colours and in a map of data', () => {
  const { texture } = new FrameBuffer({ width: 4, height: 4 });
  addBox(new PbrMaterial({ colorMap: texture, occlusionMap: texture }));
  frame();
  expect([...device.live].filter(({ width }) => width === 4)).toMatchObject([{ format: 'rgba8unorm-srgb' }]);
});

test.each([
  [true, 4],
  [false, 1],
])('where half floats can be multisampled is %s, an hdr frame buffer has %i samples', (halfFloatTargets, most) => {
  device.limits.halfFloatTargets = halfFloatTargets;
  view.target = scene.keep(new FrameBuffer({ width: 4, height: 4, hdr: true, antialias: true }));
  frame();
  expect(Math.max(...[...device.live].filter(({ width }) => width === 4).map(({ samples }) => samples))).toBe(most);
});

test('a frame buffer that the GPU cannot draw into takes no more memory with each frame', () => {
  frame();
  vi.spyOn(device, 'createRenderTarget').mockImplementation(() => {
    throw new Error('not drawable');
  });
  view.target = scene.keep(new FrameBuffer({ width: 4, height: 4, hdr: true }));
  for (let round = 0; round < 3; round++) expect(frame).toThrow('not drawable');
  expect([...device.live].filter(({ width }) => width === 4)).toMatchObject([
    { format: 'rgba16float' },
    { format: 'depth32float' },
  ]);
});

test.each([0, 1.5, 4, undefined])('a compressed image of 4 x 4 with a levelCount of %s is refused', (levelCount) => {
  const source = { width: 4, height: 4, levelCount, bytesPerPixel: 1, transcode() {} };
  expect(() => new Texture(source)).toThrow(`levelCount is ${levelCount}, not 1 to 3`);
});

test('a primitive with more vertices than the GPU can index is left out by name', async () => {
  const errors = [];
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  renderer.onError.add(({ code, message }) => errors.push([code, message]));
  device.limits.maxIndex = 23;
  addBox(new UnlitMaterial());
  expect(frame()).toBe(1);
  device.limits.maxIndex = 22;
  scene.add(new Mesh(Object.assign(createBox(), { name: 'crate' }), new UnlitMaterial()));
  expect([frame(), frame()]).toEqual([1, 1]);
  logged.mockRestore();
  await Promise.resolve();
  expect(errors).toEqual([['GPU_LIMIT', expect.stringMatching(/"crate" has 24 vertices/)]]);
});

test("a material's bounds margin is its own, beside one that is otherwise the same", () => {
  const box = createBox();
  for (const boundsMargin of [0, 100]) scene.add(new Mesh(box, new UnlitMaterial({ boundsMargin }))).x = 50;
  expect(frame()).toBe(1);
});

test.each([
  ['normal', 1],
  ['additive', 0],
  ['multiply', 0],
])('a mesh that blends as %s is drawn into %i shadow maps', (blendMode, maps) => {
  scene.shadows = new Shadows({ cascades: 1 });
  scene.add(new DirectionalLight());
  const countInstances = (castShadow) => {
    const mesh = addBox(new PbrMaterial({ alphaMode: 'blend', blendMode }));
    mesh.castShadow = castShadow;
    const count = frame();
    mesh.removeFromParent();
    return count;
  };
  expect(countInstances(true) - countInstances(false)).toBe(maps);
});

test('a mesh that writes no depth is left out of the depth that occlusion reads', () => {
  device.limits.halfFloatTargets = true;
  view.effects = [new AmbientOcclusion()];
  const { material } = addBox(new PbrMaterial());
  const withDepth = frame();
  material.depthWrite = false;
  expect(withDepth - frame()).toBe(1);
});

test('a clear colour that is changed in place shows in the next frame', () => {
  const reds = [];
  vi.spyOn(device, 'beginPass').mockImplementation((_target, _flags, color) => reds.push(color[0]));
  view.clearColor = [0.25, 0, 0];
  frame();
  view.clearColor[0] = 0.5;
  frame();
  expect(reds).toEqual([0.25, 0.5]);
});

test('the renderer lets go of what it no longer shows', async () => {
  const { renderer } = await RecordingRenderer.open();
  const [shown, left] = [new Scene(), new Scene()];
  const draw = (scene) => {
    flushPendingDisposals();
    renderer.render(scene, [createFullscreenViewport(camera)]);
  };
  const camera = shown.add(new PerspectiveCamera()).setPosition(0, 0, 5);
  const showOnce = (scene) => {
    const mesh = scene.add(new Mesh(createBox(), new UnlitMaterial()));
    draw(scene);
    mesh.removeFromParent();
    return new WeakRef(mesh.primitive);
  };
  const primitives = [showOnce(left), showOnce(shown)];
  for (let frame = 0; frame < 130; frame++) draw(shown);
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect(primitives.map((primitive) => primitive.deref() === undefined)).toEqual([true, true]);
  for (const each of [renderer, shown, left]) each.dispose();
});

test.each([
  ['its opacity', (mesh, alpha) => (mesh.material.opacity = alpha)],
  ['its tint', (mesh, alpha) => (mesh.tint = [1, 1, 1, alpha])],
])('the copy of an image that was made to fade a mesh by %s goes once the fade is over', (_, fade) => {
  const mesh = addBox(new UnlitMaterial({ colorMap: new Texture(texel(), { name: 'crate' }) }));
  const copiesAfter = (alpha, frames) => {
    fade(mesh, alpha);
    for (let count = 0; count < frames; count++) expect(frame()).toBe(1);
    return [...device.live].filter(({ label }) => label === 'crate').length;
  };
  const uploads = vi.spyOn(device, 'writeTexture');
  expect([copiesAfter(1, 1), copiesAfter(0.5, 200), copiesAfter(1, 2), copiesAfter(0.5, 2)]).toEqual([1, 2, 2, 2]);
  expect(uploads).toHaveBeenCalledTimes(2);
  expect([copiesAfter(1, 200), copiesAfter(0.5, 1)]).toEqual([1, 2]);
});
