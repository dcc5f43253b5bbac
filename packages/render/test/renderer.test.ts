import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { setLogSink, TickworkError } from '@tickwork/core';
import {
  createBox,
  createFullscreenViewport,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PointLight,
  Scene,
} from '@tickwork/scene';
import { afterEach, expect, test, vi } from 'vitest';
import { RecordingDevice, RecordingRenderer } from './support/recording-device.js';

afterEach(() => {
  vi.useRealTimers();
  setLogSink(null);
});

function createScene(meshCount) {
  const scene = new Scene();
  const camera = scene.add(new PerspectiveCamera()).setPosition(0, 0, 5);
  const [box, solid, glass] = [createBox(), new PbrMaterial(), new PbrMaterial({ opacity: 0.5 })];
  const meshes = Array.from({ length: meshCount }, (_, index) => scene.add(new Mesh(box, index % 4 ? solid : glass)));
  scene.add(new PointLight());
  return { scene, camera, meshes, views: [createFullscreenViewport(camera, { clearColor: '#123' })] };
}

test('a steady frame with moving meshes, a moving camera and a changing material allocates nothing', async () => {
  const { renderer, device } = await RecordingRenderer.open();
  const { scene, camera, meshes, views } = createScene(12);
  device.isDecoding = false;
  let tick = 0;
  const frame = () => {
    tick = (tick + 1) % 2;
    for (let index = 0; index < meshes.length; index++) meshes[index].setPosition(tick, 0, -index);
    camera.x = tick;
    meshes[0].material.roughness = tick;
    renderer.render(scene, views);
  };
  expect(bytesAllocatedPerCall(frame)).toBe(0);
  expect(renderer.frameCounts.instances).toBe(12);
});

test('a scene with more nodes than the GPU can hold is refused by name', async () => {
  const { renderer, device } = await RecordingRenderer.open();
  device.limits.maxTableRows = 300;
  const { scene, views } = createScene(200);
  expect(() => renderer.render(scene, views)).toThrow(/203 node transforms .* can hold 100/);
});

test('recovery gives up after a bounded number of tries, and says so', async () => {
  vi.useFakeTimers();
  setLogSink(() => {});
  let lose;
  const createDevice = vi.fn(async ({ onLost }) => {
    if (lose) throw new TickworkError('BACKEND_UNAVAILABLE', 'No adapter.');
    lose = onLost;
    return new RecordingDevice();
  });
  const renderer = new RecordingRenderer(createDevice);
  await renderer.initialize();
  const onGivenUp = vi.fn();
  renderer.onGivenUp.add(onGivenUp);
  lose('reset');
  await vi.runAllTimersAsync();
  expect(createDevice).toHaveBeenCalledTimes(6);
  expect(onGivenUp.mock.calls).toEqual([[expect.objectContaining({ code: 'BACKEND_UNAVAILABLE' })]]);
  await expect(renderer.readPixels()).rejects.toMatchObject({ code: 'BACKEND_UNAVAILABLE' });
});

test('a device that arrives lost is replaced, and a missing backend fails at once', async () => {
  let arrivals = 0;
  const flaky = new RecordingRenderer(async ({ onLost }) => {
    if (arrivals++ === 0) onLost('reset');
    return new RecordingDevice();
  });
  await flaky.initialize();
  expect(arrivals).toBe(2);

  const createDevice = vi.fn(() => Promise.reject(new TickworkError('BACKEND_UNAVAILABLE', 'No adapter.')));
  await expect(new RecordingRenderer(createDevice).initialize()).rejects.toMatchObject({ code: 'BACKEND_UNAVAILABLE' });
  expect(createDevice).toHaveBeenCalledTimes(1);
});
