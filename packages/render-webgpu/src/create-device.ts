/// <reference types="@webgpu/types" preserve="true" />
import { TickworkError } from '@tickwork/core';
import type { Device, DeviceOptions } from '@tickwork/render/internal';
import { WebGPUDevice } from './webgpu-device.js';

/** Which GPU a WebGPU device is made on. */
export interface WebGPUDeviceSettings {
  /** The WebGPU entry point: `navigator.gpu` by default, and Dawn's in Node. */
  gpu?: GPU;
  /** Which adapter to prefer on a machine that has several. */
  powerPreference?: GPUPowerPreference;
}

async function requestDevice(gpu: GPU, powerPreference: GPUPowerPreference | undefined): Promise<GPUDevice> {
  const adapter = await gpu.requestAdapter({ powerPreference });
  if (!adapter) throw new Error('there is no adapter (the GPU may be blocked or switched off)');
  const { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: ([...adapter.features] as GPUFeatureName[]).filter((name) =>
      /^(timestamp-query|float32-blendable|depth32float-stencil8|texture-compression-(astc|bc|etc2))$/.test(name),
    ),
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxTextureDimension2D },
  });
  // An adapter that cannot make a device hands out a lost one instead of rejecting.
  const loss = await Promise.race([device.lost, null]);
  if (loss) throw new TickworkError('DEVICE_LOST', `the device arrived lost (${loss.message})`);
  return device;
}

/** Stops waiting when the signal aborts, and destroys a device that comes after that. */
function waitForDevice(request: Promise<GPUDevice>, signal: AbortSignal): Promise<GPUDevice> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort);
    request
      .finally(() => signal.removeEventListener('abort', onAbort))
      .then((device) => (signal.aborted ? device.destroy() : resolve(device)), reject);
  });
}

/** Makes a Device on WebGPU. Rejects with `BACKEND_UNAVAILABLE`, or with the signal's reason when that aborts. */
export async function createWebGPUDevice(options: DeviceOptions, settings: WebGPUDeviceSettings = {}): Promise<Device> {
  const { canvas, signal } = options;
  const gpu = settings.gpu ?? globalThis.navigator?.gpu;
  let device: GPUDevice | undefined;
  try {
    signal.throwIfAborted();
    if (!gpu) throw new Error('navigator.gpu is missing (it needs a recent browser, and HTTPS or localhost)');
    device = await waitForDevice(requestDevice(gpu, settings.powerPreference), signal);
    signal.throwIfAborted();
    // Only now: a canvas keeps its first kind of context, so asking sooner would rule out falling back to WebGL2.
    const surface = canvas && (canvas as OffscreenCanvas).getContext('webgpu');
    if (canvas && !surface) throw new Error('the canvas already has another kind of context (use a new canvas)');
    return new WebGPUDevice(gpu, device, surface, options);
  } catch (cause) {
    device?.destroy();
    signal.throwIfAborted();
    throw new TickworkError('BACKEND_UNAVAILABLE', `WebGPU is unavailable: ${(cause as Error).message}.`, { cause });
  }
}
