/// <reference types="@webgpu/types" preserve="true" />
import { TickworkError } from '@tickwork/core';
import type { Device, DeviceOptions } from '@tickwork/render/internal';
import { Connection } from './connection.js';
import { WebGPUDevice } from './webgpu-device.js';

/** Which GPU a WebGPU device is made on. */
export interface WebGPUDeviceSettings {
  /** The WebGPU entry point: `navigator.gpu` by default, and Dawn's in Node. */
  gpu?: GPU;
  /** Which adapter to prefer on a machine that has several. */
  powerPreference?: GPUPowerPreference;
}

function waitUnlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    signal.addEventListener('abort', onAbort);
    work.finally(() => signal.removeEventListener('abort', onAbort)).then(resolve, reject);
  });
}

/** Makes a Device on WebGPU. Rejects with `BACKEND_UNAVAILABLE`, or with the signal's reason when that aborts. */
export async function createWebGPUDevice(options: DeviceOptions, settings: WebGPUDeviceSettings = {}): Promise<Device> {
  const { canvas, signal } = options;
  const gpu = settings.gpu ?? globalThis.navigator?.gpu;
  let connection: Connection | undefined;
  try {
    signal.throwIfAborted();
    if (!gpu) throw new Error('navigator.gpu is missing (it needs a recent browser, and HTTPS or localhost)');
    connection = Connection.join(gpu, settings.powerPreference, canvas !== null);
    await waitUnlessAborted(connection.ready, signal);
    signal.throwIfAborted();
    if (connection.isLost) throw new TickworkError('DEVICE_LOST', 'the device arrived lost');
    // Only now: a canvas keeps its first kind of context, so asking sooner would rule out falling back to WebGL2.
    const surface = canvas && (canvas as OffscreenCanvas).getContext('webgpu');
    if (canvas && !surface) throw new Error('the canvas already has another kind of context (use a new canvas)');
    return new WebGPUDevice(connection, surface, options);
  } catch (cause) {
    connection?.leave();
    signal.throwIfAborted();
    throw new TickworkError('BACKEND_UNAVAILABLE', `WebGPU is unavailable: ${(cause as Error).message}.`, { cause });
  }
}
