import type { GpuTexture } from './handles.js';
import code from './mipmap.wgsl';
import { createLevelView } from './textures.js';

/** Draws each level of a texture from the one above it. */
export class MipmapGenerator {
  readonly #device: GPUDevice;
  readonly #pipelines: Record<string, GPURenderPipeline | undefined> = {};

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  encode(encoder: GPUCommandEncoder, texture: GpuTexture): void {
    for (let level = 1; level < texture.native.mipLevelCount; level++) {
      texture.mipmapSteps[level - 1] ??= this.#createStep(texture, level);
      const step = texture.mipmapSteps[level - 1];
      const pass = encoder.beginRenderPass(step.pass);
      pass.setPipeline(step.pipeline);
      pass.setBindGroup(0, step.source);
      pass.draw(3);
      pass.end();
    }
  }

  #createStep(texture: GpuTexture, level: number): GpuTexture['mipmapSteps'][number] {
    const device = this.#device;
    const { format, width, height } = texture.native;
    // A filter rounds ties its own way, which a normal map's scale would magnify.
    const isEven = !format.endsWith('8unorm') && halvesEvenly(width, height, level - 1);
    this.#pipelines[format + isEven] ??= this.#createPipeline(format, isEven ? 'halveEvenLevel' : 'halveAnyLevel');
    const pipeline = this.#pipelines[format + isEven] as GPURenderPipeline;
    const entries: GPUBindGroupEntry[] = [{ binding: 0, resource: createLevelView(texture, level - 1) }];
    if (isEven)
      entries.push({ binding: 1, resource: device.createSampler({ minFilter: 'linear', magFilter: 'linear' }) });
    return {
      pipeline,
      pass: { colorAttachments: [{ view: createLevelView(texture, level), loadOp: 'clear', storeOp: 'store' }] },
      source: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    };
  }

  #createPipeline(format: GPUTextureFormat, entryPoint: string): GPURenderPipeline {
    const module = this.#device.createShaderModule({ code });
    return this.#device.createRenderPipeline({
      label: 'mipmaps',
      layout: 'auto',
      vertex: { module },
      fragment: { module, entryPoint, targets: [{ format }] },
    });
  }
}

/** Whether each side of a level is even, or 1. */
function halvesEvenly(width: number, height: number, level: number): boolean {
  return [width >> level, height >> level].every((side) => side < 2 || side % 2 === 0);
}
