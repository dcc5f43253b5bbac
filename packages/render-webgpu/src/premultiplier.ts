import type { GpuTexture } from './handles.js';
import code from './mipmap.wgsl';
import { createLevelView } from './textures.js';

const BLEND: GPUBlendState = {
  color: { srcFactor: 'zero', dstFactor: 'dst-alpha' },
  alpha: { srcFactor: 'zero', dstFactor: 'one' },
};

/** Multiplies a texture's colour by its alpha. Blending does that in place, and in linear light. */
export class Premultiplier {
  readonly #device: GPUDevice;
  readonly #pipelines: Record<string, GPURenderPipeline | undefined> = {};

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  encode(encoder: GPUCommandEncoder, texture: GpuTexture): void {
    const { format } = texture.native;
    this.#pipelines[format] ??= this.#createPipeline(format);
    const view = createLevelView(texture, 0);
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'load', storeOp: 'store' }] });
    pass.setPipeline(this.#pipelines[format]);
    pass.draw(3);
    pass.end();
  }

  #createPipeline(format: GPUTextureFormat): GPURenderPipeline {
    const module = this.#device.createShaderModule({ code });
    return this.#device.createRenderPipeline({
      label: 'premultiply',
      layout: 'auto',
      vertex: { module },
      fragment: { module, entryPoint: 'addNothing', targets: [{ format, blend: BLEND }] },
    });
  }
}
