import {
  createBox,
  createFullscreenViewport,
  LIGHTING_SHADER,
  Material,
  Mesh,
  PerspectiveCamera,
  Scene,
} from '@tickwork/scene';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

const LISTED = 'one of: deform, displace, fog, lighting, light-list, shadows, ambient-occlusion, environment';
const define = (shader) => ({ name: 'Mine', parameters: {}, maps: {}, shader });

/** The names of the sources with which a material is drawn, in a view that is shaded with `featureShader`. */
async function listSources(shader, featureShader) {
  const { renderer, device } = await RecordingRenderer.open();
  const scene = new Scene();
  onTestFinished(() => {
    scene.dispose();
    renderer.dispose();
  });
  const feature = { name: 'mine', shader: featureShader, inputs: {} };
  if (featureShader) scene.setFeature('mine', { plan: (planner) => planner.shadeWith(feature, 0, []) });
  scene.add(new Mesh(createBox(), new Material(define(shader))));
  const createPipeline = vi.spyOn(device, 'createPipeline');
  renderer.render(scene, [createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5))]);
  const [descriptor] = createPipeline.mock.calls.find(([{ label }]) => label === 'Mine');
  return descriptor.shader.map(({ name }) => name);
}

test("a source takes its hook's place, also from before the default", async () => {
  const names = await listSources(
    [{ name: 'cel', hook: 'lighting', code: '' }, ...LIGHTING_SHADER],
    [{ name: 'haze', hook: 'fog', code: '' }],
  );
  expect(names.filter((name) => /^(cel|haze|lighting.wgsl|fog.wgsl)$/.test(name)).sort()).toEqual(['cel', 'haze']);
});

test("a plugin's hook is filled only in materials that declare it", async () => {
  const dry = { name: 'dry', code: '' };
  const wet = [{ name: 'wet', hook: dry, code: '' }];
  const own = (names) => names.filter((name) => name === 'dry' || name === 'wet');
  expect([own(await listSources([dry], wet)), own(await listSources([], wet))]).toEqual([['wet'], []]);
});

test('a definition with a wrong hook is refused with the right ones', () => {
  expect(() => new Material(define([{ name: 'bend.wgsl', hook: 'displacement', code: '' }]))).toThrow(LISTED);
});

test.each([[[{ name: 'haze.wgsl', hook: 'haze', code: '' }]], [[{ name: 'haze.wgsl', code: '' }]], [[]]])(
  'a feature of %j is refused with the right hooks',
  (shader) => expect(listSources([], shader)).rejects.toThrow(LISTED),
);
