import { expect, it } from 'vitest';
import { createWebGL2Device } from '../../../../packages/render-webgl2/src/create-device.js';
import { createWebGPUDevice } from '../../../../packages/render-webgpu/src/create-device.js';

it.each([
  ['WebGPU', createWebGPUDevice, 'navigator.gpu'],
  ['WebGL2', createWebGL2Device, 'OffscreenCanvas'],
])('%s says what bare Node lacks', async (_backend, createDevice, missing) => {
  await expect(createDevice({ canvas: null, signal: new AbortController().signal, onLost() {} })).rejects.toMatchObject(
    {
      code: 'BACKEND_UNAVAILABLE',
      message: expect.stringContaining(missing),
    },
  );
});
