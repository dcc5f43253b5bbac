import { DeviceRenderer, type RendererOptions } from '@tickwork/render';
import { createWebGL2Device } from './create-device.js';

/** Draws with WebGL2. */
export class WebGL2Renderer extends DeviceRenderer {
  override readonly backend = 'webgl2';

  constructor(options: RendererOptions = {}) {
    super((deviceOptions) => createWebGL2Device(deviceOptions, options), options);
  }
}
