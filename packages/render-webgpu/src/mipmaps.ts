import type { GpuTexture } from './handles.js';
import code from './mipmap.wgsl';
import { createLevelView } from './textures.js';

/** Draws each level of a texture from the one above it. */
export class MipmapGenerator {
  readonly #device: GPUDevice;
  readonly #pipelines: Partial<Record<GPUTextureFormat, GPURenderPipeline>> = {};

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  encode(encoder: GPUCommandEncoder, texture: GpuTexture): void {
    const { format, mipLevelCount } = texture.native;
    for (let level = 1; level < mipLevelCount; level++) {
      this.#pipelines[format] ??= this.#createPipeline(format);
      const pipeline = this.#pipelines[format];
      texture.mipmapSteps[level - 1] ??= {
        pass: { colorAttachments: [{ view: createLevelView(texture, level), loadOp: 'clear', storeOp: 'store' }] },
        source: this.#device.createBindGroup({
          layout: pipeline.getBindGroupLayout(0),
          entries: [{ binding: 0, resource: createLevelView(texture, level - 1) }],
        }),
      };
      const step = texture.mipmapSteps[level - 1];
      const pass = encoder.beginRenderPass(step.pass);
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, step.source);
      pass.draw(3);
      pass.end();
    }
  }

  #createPipeline(format: GPUTextureFormat): GPURenderPipeline {
    const module = this.#device.createShaderModule({ code });
    return this.#device.createRenderPipeline({
      label: 'mipmaps',
      layout: 'auto',
      vertex: { module, entryPoint: 'vertexMain' },
      fragment: { module, entryPoint: 'fragmentMain', targets: [{ format }] },
    });
  }
}
