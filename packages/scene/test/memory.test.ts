import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  Mesh,
  OrbitControls,
  PbrMaterial,
  PerspectiveCamera,
  PoseStore,
  raycast,
  Scene,
  SceneNode,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { $transforms } from '../src/keys.js';
import { createCube } from './support.js';

function usedBytes() {
  // The second collection waits for the first one's array buffers to be swept.
  gc();
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test('a mesh in a scene takes at most 420 bytes, even just after the scene’s tables have grown', () => {
  const { primitive, material } = createCube();
  new SceneNode().layers = 0xffff_ffff;
  const before = usedBytes();
  const scene = new Scene();
  scene[$transforms].openFeed();
  let count = 0;
  for (; count < 100_000; count++) scene.add(new Mesh(primitive, material));
  for (const { capacity } = scene[$transforms]; scene[$transforms].capacity === capacity; count++) {
    scene.add(new Mesh(primitive, material));
  }
  expect((usedBytes() - before) / count).toBeLessThanOrEqual(420);
  expect(scene.children).toHaveLength(count);
});

test('nodes that are made and dropped, or spawned and removed, leave nothing behind', () => {
  const scene = new Scene();
  const churn = () => {
    for (let count = 0; count < 100_000; count++) {
      new SceneNode().setPosition(count, 0, 0);
      scene.remove(scene.add(new SceneNode()));
      if (count % 100 === 99) flushPendingDisposals();
    }
    return usedBytes();
  };
  const warm = churn();
  expect((churn() - warm) / 100_000).toBeLessThan(2);
  expect(scene[$transforms].page.end).toBe(2);
});

test('nothing keeps a dropped scene from being collected, after it was posed, measured and picked', async () => {
  const poses = new PoseStore();
  const dropped = (() => {
    const scene = new Scene();
    const cube = poses.track(scene.add(createCube()));
    scene.getWorldBounds();
    raycast(scene, { origin: [0, 0, 5], direction: [0, 0, -1] }, { filter: (mesh) => mesh === cube });
    return [new WeakRef(scene), new WeakRef(cube), new WeakRef(cube.primitive)];
  })();
  await new Promise((resolve) => setTimeout(resolve));
  gc();
  expect(dropped.map((weak) => weak.deref() === undefined)).toEqual([true, true, true]);
});

/** `time` is a double that is no constant, so that passing it to a call that is not inlined would allocate. */
function createRig() {
  const scene = new Scene();
  const poses = Object.assign(new PoseStore(), { alpha: 0.3 });
  scene[$transforms].openFeed();
  const node = poses.track(scene.add(new SceneNode()).setEuler(0.1, 0.2, 0.3).add(createCube()));
  const controls = new OrbitControls(new PerspectiveCamera(), null);
  return { scene, poses, node, controls, material: new PbrMaterial(), out: new Float64Array(16), turn: 0, time: 0.1 };
}

const TIME = { unscaledDeltaTime: 0.016 };
const COLOR = [0.1, 0.2, 0.3];
const SCROLL = { offset: [0.1, 0.2] };

test.each([
  [
    'setting position, rotation and scale',
    ({ node, time }) => node.setPosition(time, 2, 3).setEuler(time, 0.2, 3).setScale(time),
  ],
  ['translate', ({ node, time }) => node.translate(time, 0, 1)],
  ['rotate', ({ node, time }) => node.rotate(time, 0, 1)],
  ['lookAt', ({ node, time }) => node.lookAt(time, 0, 1)],
  ['setWorldPosition', ({ node, time }) => node.setWorldPosition(time, 0, 1)],
  ['setWorldRotation', ({ node, time }) => node.setWorldRotation(time, 0, 0, 1)],
  ['reading world transforms', ({ node, out }) => node.getWorldMatrix(node.getWorldRotation(node.getWorldScale(out)))],
  [
    'a fixed step, its capture and drawing between poses',
    (rig) => {
      const { scene, poses, node, out } = rig;
      rig.turn = (rig.turn + 1) % 5;
      poses.beginStep();
      node.setPosition(rig.turn, 0.5, 0).setEuler(rig.turn, 0, 0);
      poses.capture();
      scene[$transforms].resolve(poses);
      poses.getDrawnRotation(node, poses.getDrawnPosition(node, out));
    },
  ],
  [
    'fading, tinting and scrolling a material',
    ({ material }) => {
      material.opacity = 0.5;
      material.color = COLOR;
      material.setMapTransform('colorMap', SCROLL);
    },
  ],
  ['orbit controls at rest', ({ controls }) => controls.update(TIME)],
])('%s allocates nothing', (_, work) => {
  const rig = createRig();
  expect(bytesAllocatedPerCall(() => void work(rig))).toBe(0);
});
