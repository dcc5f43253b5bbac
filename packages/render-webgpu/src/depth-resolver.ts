import code from './depth-resolve.wgsl';
import type { GpuRenderTarget, GpuTexture } from './handles.js';

const pipelines = /* @__PURE__ */ new WeakMap<GPUDevice, GPURenderPipeline>();

/** A pass that copies the first sample of a depth texture, since WebGPU's own passes resolve only colours. */
export function createDepthResolve(
  device: GPUDevice,
  source: GpuTexture,
  destination: GpuTexture,
): GpuRenderTarget['depthResolve'] {
  let pipeline = pipelines.get(device);
  if (pipeline === undefined) {
    const module = device.createShaderModule({ code });
    pipeline = device.createRenderPipeline({
      label: 'depth resolve',
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [] },
      depthStencil: { format: 'depth32float', depthCompare: 'always', depthWriteEnabled: true },
    });
    pipelines.set(device, pipeline);
  }
  const entries = [{ binding: 0, resource: source.binding }];
  return {
    pipeline,
    pass: {
      colorAttachments: [],
      depthStencilAttachment: {
        view: destination.binding,
        depthClearValue: 0,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
      },
    },
    source: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
  };
}
