/// <reference types="@webgpu/types" preserve="true" />
import { DeviceRenderer, type RendererOptions } from '@tickwork/render';
import { createWebGPUDevice } from './create-device.js';

/** What a {@link WebGPURenderer} is made with. */
export interface WebGPURendererOptions extends RendererOptions {
  /** The WebGPU implementation, such as Dawn's in Node. Default: `navigator.gpu`. */
  gpu?: GPU;
}

/** Draws with WebGPU. */
export class WebGPURenderer extends DeviceRenderer {
  override readonly backend = 'webgpu';

  constructor(options: WebGPURendererOptions = {}) {
    super((deviceOptions) => createWebGPUDevice(deviceOptions, options), options);
  }
}
