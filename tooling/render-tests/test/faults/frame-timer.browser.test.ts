// WebGPU may have no memory for a query set or a buffer, and then refuses every frame that uses it.
import { UnlitMaterial } from '@tickwork/scene';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { GREEN, RED, Stage, watchGpu } from '../support/stage.js';
import { intercept, refuseMemory } from './sabotage.js';

function refuseQuerySets() {
  let hasFailed = false;
  intercept('GPUDevice', 'createQuerySet', (call, [descriptor], device) => {
    device.pushErrorScope('validation');
    const invalid = call([{ ...descriptor, count: 4097 }]);
    device.popErrorScope();
    hasFailed = true;
    return invalid;
  });
  intercept('GPUDevice', 'popErrorScope', async (call) => {
    const isRefused = hasFailed;
    hasFailed = false;
    const error = await call();
    return isRefused ? new GPUOutOfMemoryError('No memory is left.') : error;
  });
}

const watch = watchGpu();
let stage;
beforeEach(async () => {
  stage = await Stage.open('webgpu');
});
afterEach(() => stage.close());

test.each([
  ['query set', refuseQuerySets],
  ['buffers', () => refuseMemory('webgpu', ({ byteLength }) => byteLength === 16)],
])('frames are drawn untimed when the timer gets no memory for its %s', async (_part, refuse) => {
  const { renderer } = stage;
  const material = new UnlitMaterial({ color: '#f00' });
  stage.addPane(material);
  expect((await stage.shoot()).at()).toEqual(RED);
  const errors = [];
  renderer.onError.add((error) => errors.push(error));

  refuse();
  // Reading it starts the timing.
  expect(renderer.lastGpuFrameTimeSeconds).toBeNaN();
  await stage.shoot();
  // The frame that made the timer is void.
  await watch.probe.takeErrors();

  material.color = '#0f0';
  stage.frame();
  // Only the canvas tells: readPixels draws again, untimed.
  const copy = new OffscreenCanvas(1, 1).getContext('2d');
  copy.drawImage(stage.canvas, 0, 0, 1, 1);
  expect([...copy.getImageData(0, 0, 1, 1).data]).toEqual([...GREEN, 255]);
  await renderer.finish();
  expect(renderer.lastGpuFrameTimeSeconds).toBeNaN();
  expect(errors).toMatchObject([{ code: 'OUT_OF_MEMORY', message: expect.stringContaining('"frame timer"') }]);
  expect(watch.logs.splice(0)).toEqual([`error: ${errors[0].message}`]);
});
