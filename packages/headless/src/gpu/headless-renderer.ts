import { rendererRegistry } from '@tickwork/app';
import type { RendererInitializeOptions, RendererOptions } from '@tickwork/render';
import { WebGPURenderer } from '@tickwork/render-webgpu';
import { requestGpu } from './request-gpu.js';

/** Stands for Dawn's GPU, which is not loaded yet when a renderer is constructed. */
const deferredGpu: Pick<GPU, 'requestAdapter' | 'getPreferredCanvasFormat'> = {
  requestAdapter: async (options) => (await requestGpu()).gpu.requestAdapter(options),
  getPreferredCanvasFormat: () => 'rgba8unorm',
};

/** The WebGPU renderer on Dawn. It has no canvas: read its picture with {@link capturePng} or `readPixels`. */
export class HeadlessRenderer extends WebGPURenderer {
  constructor(options: RendererOptions = {}) {
    super({ ...options, gpu: deferredGpu as GPU });
  }

  /** Gets a GPU, or rejects as {@link requestGpu} does. */
  override async initialize(options?: RendererInitializeOptions): Promise<void> {
    // Asked here too, so that its errors arrive with their own codes.
    if (!this.disposed) await requestGpu();
    await super.initialize(options);
  }
}

/**
 * Makes `renderer: 'auto'` and `'webgpu'` mean a {@link HeadlessRenderer}, so that code written for a page runs in
 * Node. Returns a function that undoes this.
 */
export function registerHeadlessRenderer(): () => void {
  return rendererRegistry.register('webgpu', (options) => new HeadlessRenderer(options));
}
