import {
  createBox,
  createFullscreenViewport,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  Scene,
  SceneNode,
  SpotLight,
} from '@tickwork/scene';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

function createScene() {
  const scene = new Scene();
  onTestFinished(() => scene.dispose());
  const camera = scene.add(new PerspectiveCamera()).setPosition(0, 0, 5);
  scene.add(new Mesh(createBox(), new PbrMaterial()));
  return { scene, views: [createFullscreenViewport(camera)] };
}

/** `takeShaders` says, of each lit shader that was made since its last call, whether it has clustered lighting. */
async function open() {
  const { renderer, device } = await RecordingRenderer.open();
  onTestFinished(() => renderer.dispose());
  const spies = ['createPipeline', 'createPipelineAsync'].map((name) => vi.spyOn(device, name));
  const takeShaders = () => {
    const made = new Set(spies.flatMap((spy) => spy.mock.calls.splice(0).map(([descriptor]) => descriptor)));
    const lit = [...made].filter(({ label }) => label === 'PbrMaterial');
    return lit.map(({ shader }) => shader.some(({ code }) => code.includes('BIN_COUNT')));
  };
  return { renderer, takeShaders };
}

test('only a scene with a point light is clustered, and toggling lights then compiles nothing', async () => {
  const { renderer, takeShaders } = await open();
  const [sunlit, lamplit] = [createScene(), createScene()];
  const lamp = lamplit.scene.add(new PointLight());
  lamp.visible = false;
  renderer.render(lamplit.scene, lamplit.views);
  expect(takeShaders()).toEqual([true]);
  const changes = [
    () => Object.assign(lamp, { visible: true }),
    () => lamp.removeFromParent(),
    () => lamplit.scene.add(new SpotLight()),
  ];
  for (const change of changes) {
    change();
    renderer.render(lamplit.scene, lamplit.views);
  }
  expect(takeShaders()).toEqual([]);
  renderer.render(sunlit.scene, sunlit.views);
  expect(takeShaders()).toEqual([false]);
});

test('a scene that began without point lights takes four with the shaders that it has', async () => {
  const { renderer, takeShaders } = await open();
  const { scene, views } = createScene();
  renderer.render(scene, views);
  takeShaders();
  const lamps = [];
  const addLamp = () => {
    lamps.push(scene.add(new PointLight()));
    renderer.render(scene, views);
    return takeShaders();
  };
  expect([addLamp(), addLamp(), addLamp(), addLamp()].flat()).toEqual([]);
  lamps[0].removeFromParent();
  expect([addLamp(), addLamp(), addLamp()]).toEqual([[], [true], []]);
});

test('a scene stays in the picture while a prefab with a light is being prepared', async () => {
  const { renderer } = await RecordingRenderer.open();
  const scene = new Scene();
  scene.add(new Mesh(createBox(), new PbrMaterial()));
  const views = [createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5))];
  renderer.render(scene, views);
  const preparing = renderer.prepare(new PointLight(), views);
  renderer.render(scene, views);
  expect(renderer.frameCounts.instances).toBe(1);
  await preparing;
});

test('spawning a prepared prefab with a light compiles nothing, not even for meshes that were out of view', async () => {
  const { renderer, takeShaders } = await open();
  const { scene, views } = createScene();
  const far = scene.add(new Mesh(createBox(), new PbrMaterial({ doubleSided: true }))).setPosition(99, 0, 0);
  renderer.render(scene, views);
  const torch = new SceneNode();
  torch.add(new Mesh(createBox(), new PbrMaterial({ opacity: 0.5 }))).add(new PointLight());
  await renderer.prepare(torch, views);
  expect(takeShaders()).toEqual([false, true, true, true]);
  scene.add(torch);
  far.x = 0;
  renderer.render(scene, views);
  expect([takeShaders(), renderer.frameCounts.drawCalls]).toEqual([[], 3]);
});

test('onBeforeDraw is sent once a frame to each scene that is drawn, and to no other', async () => {
  const { renderer } = await open();
  const [main, inset, idle] = [createScene(), createScene(), createScene()];
  const listeners = [main, inset, idle].map(({ scene }) => {
    const listener = vi.fn();
    scene.onBeforeDraw.add(listener);
    return listener;
  });
  const count = () => listeners.map(({ mock }) => mock.calls.length);
  const insetView = { ...inset.views[0], scene: inset.scene };
  renderer.render(main.scene, [main.views[0], insetView, { ...main.views[0] }]);
  expect(count()).toEqual([1, 1, 0]);
  renderer.render(main.scene, [insetView]);
  expect(count()).toEqual([1, 2, 0]);
  await renderer.prepare(idle.scene, idle.views);
  expect(count()).toEqual([1, 2, 1]);
});
