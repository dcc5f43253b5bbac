import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  createBox,
  createFullscreenViewport,
  DirectionalLight,
  Mesh,
  PerspectiveCamera,
  Scene,
  SceneNode,
  Shadows,
  UnlitMaterial,
} from '@tickwork/scene';
import { beforeEach, expect, test } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

let device, scene, box, runFrames;

beforeEach(async () => {
  const opened = await RecordingRenderer.open();
  ({ device } = opened);
  device.keepsDraws = false;
  scene = new Scene();
  box = scene.keep(createBox());
  const views = [createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5))];
  runFrames = (count) => {
    for (let frame = 0; frame < count; frame++) {
      flushPendingDisposals();
      opened.renderer.render(scene, views);
    }
  };
  return () => opened.renderer.dispose();
});

const buffers = () => [...device.live].filter((handle) => handle.bytes);
const bufferBytes = () => buffers().reduce((sum, { byteLength }) => sum + byteLength, 0);

function addCrowd(count) {
  const crowd = scene.add(new SceneNode());
  const material = new UnlitMaterial();
  for (let index = 0; index < count; index++) crowd.add(new Mesh(box, material)).tint = [1, 0, 0, 0.5];
  return crowd;
}

test('tables give back the room of a peak, and what is left is drawn as before', () => {
  const survivor = scene.add(new Mesh(box, new UnlitMaterial())).setPosition(1, 0, 0);
  runFrames(1);
  const before = bufferBytes();
  const crowd = addCrowd(20_000);
  runFrames(1);
  // Its rows come after the crowd's, and so have to move.
  survivor.material = new UnlitMaterial({ color: [0.25, 0.5, 0.75] });
  runFrames(1);
  expect(bufferBytes()).toBeGreaterThan(2e6);
  crowd.removeFromParent();
  runFrames(130);
  expect(bufferBytes()).toBeLessThan(before + 16_000);
  device.keepsDraws = true;
  runFrames(1);
  expect(device.drawn).toMatchObject([{ color: [0.25, 0.5, 0.75, 1], rows: [1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0] }]);

  device.keepsDraws = false;
  addCrowd(20_000).removeFromParent();
  runFrames(1);
  addCrowd(300);
  device.keepsDraws = true;
  runFrames(1);
  expect(device.drawn).toHaveLength(301);
});

test('a small crowd that comes and goes makes no buffer twice', () => {
  const cycle = () => {
    const crowd = addCrowd(1000);
    runFrames(1);
    crowd.removeFromParent();
    runFrames(130);
  };
  cycle();
  const first = buffers();
  cycle();
  expect(first.filter((buffer) => !device.live.has(buffer))).toEqual([]);
});

test.each([1, 600])(
  'coarse shadow maps come and go with %i far meshes, and leave the sharp ones their size',
  (count) => {
    device.limits.maxTextureSize = 8192;
    scene.shadows = new Shadows();
    scene.add(new DirectionalLight());
    scene.add(new Mesh(box, new UnlitMaterial()));
    const countMaps = () => {
      runFrames(12);
      const { width, height } = [...device.live].find((handle) => handle.label === 'shadows' && handle.width);
      return (width * height) / 2048 ** 2;
    };
    expect(countMaps()).toBe(3);
    const crowd = addCrowd(count).setPosition(0, 0, -100);
    expect(countMaps()).toBe(4);
    crowd.z = -800;
    expect(countMaps()).toBeGreaterThan(4);
    device.limits.maxTextureSize = 4096;
    expect(countMaps()).toBe(4);
    crowd.removeFromParent();
    device.limits.maxTextureSize = 8192;
    expect(countMaps()).toBe(3);
  },
);
