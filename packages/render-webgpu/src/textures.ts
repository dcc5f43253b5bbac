import {
  type Attachment,
  blockSizeOf,
  COMPRESSED_FAMILIES,
  type CompressedFormat,
  completeRegion,
  type RenderTargetDescriptor,
  type SamplerDescriptor,
  type TextureData,
  type TextureDescriptor,
  type TextureRegion,
} from '@tickwork/render/internal';
import {
  TEXTURE_BINDING,
  TEXTURE_COPY_DESTINATION,
  TEXTURE_COPY_SOURCE,
  TEXTURE_RENDER_ATTACHMENT,
} from './constants.js';
import { createDepthResolve } from './depth-resolver.js';
import type { GpuRenderTarget, GpuSampler, GpuTexture } from './handles.js';

export function listCompressedFormats({ features }: GPUDevice): CompressedFormat[] {
  return Object.entries(COMPRESSED_FAMILIES).flatMap(([family, formats]) =>
    features.has(`texture-compression-${family}`) ? formats : [],
  );
}

export function createTexture(device: GPUDevice, descriptor: TextureDescriptor): GpuTexture {
  const { label, width, height, format, mipLevels, samples, layers } = descriptor;
  const native = device.createTexture({
    label,
    format,
    size: [width, height, layers ?? 1],
    mipLevelCount: mipLevels,
    sampleCount: samples,
    usage:
      (blockSizeOf(format)[0] > 1 ? 0 : TEXTURE_RENDER_ATTACHMENT) |
      (samples > 1 && format !== 'depth32float' ? 0 : TEXTURE_BINDING) |
      (samples > 1 ? 0 : TEXTURE_COPY_SOURCE | TEXTURE_COPY_DESTINATION),
  });
  // Shaders read only the depth of a texture that has a stencil too.
  const aspect = format.includes('stencil') ? 'depth-only' : 'all';
  const binding = native.createView({ dimension: layers ? '2d-array' : '2d', aspect });
  return { kind: 'texture', descriptor, native, binding, mipmapSteps: [] };
}

export function createSampler(device: GPUDevice, descriptor: SamplerDescriptor): GpuSampler {
  const { mipmapFilter } = descriptor;
  // A clamp of 0 would keep to the largest level too, but would always choose the magnification filter.
  const levels = mipmapFilter === 'none' ? ({ mipmapFilter: 'nearest', lodMaxClamp: 0.25 } as const) : { mipmapFilter };
  return { kind: 'sampler', binding: device.createSampler({ ...descriptor, ...levels }) };
}

export function createLevelView(texture: GpuTexture, level: number, layer = 0): GPUTextureView {
  return texture.native.createView({ dimension: '2d', baseMipLevel: level, mipLevelCount: 1, baseArrayLayer: layer });
}

function viewOf({ texture, level = 0, layer }: Attachment): GPUTextureView {
  return createLevelView(texture as GpuTexture, level, layer);
}

/** Gives the clear value a field of doubles from the start, so that rewriting it allocates nothing. */
export function createColorAttachment(view?: GPUTextureView): GPURenderPassColorAttachment {
  return {
    view: view as GPUTextureView,
    clearValue: { r: 0.5, g: 0.5, b: 0.5, a: 0.5 },
    loadOp: 'load',
    storeOp: 'store',
  };
}

export function createRenderTarget(
  device: GPUDevice,
  { label, colors, depth }: RenderTargetDescriptor,
): GpuRenderTarget {
  const { texture, level } = colors[0] ?? depth;
  const { width, height } = completeRegion(texture.descriptor, { level });
  const depthStencilFormat = depth?.texture.descriptor.format;
  const colorAttachments = colors.map((color) => createColorAttachment(viewOf(color)));
  const stencilStoreOp = depthStencilFormat?.includes('stencil') ? 'store' : undefined;
  return {
    kind: 'renderTarget',
    pass: {
      label,
      colorAttachments,
      depthStencilAttachment: depth
        ? { view: viewOf(depth), depthClearValue: 0, depthLoadOp: 'load', depthStoreOp: 'store', stencilStoreOp }
        : undefined,
    },
    colors: colorAttachments,
    resolves: colors.map(({ resolve }) => resolve && viewOf({ texture: resolve })),
    depthResolve: depth?.resolve
      ? createDepthResolve(device, depth.texture as GpuTexture, depth.resolve as GpuTexture)
      : null,
    layout: {
      colorFormats: colors.map((color) => color.texture.descriptor.format),
      depthStencilFormat,
      sampleCount: texture.descriptor.samples,
    },
    width,
    height,
  };
}

/** Where a region starts, as WebGPU's copies take it. */
export function locate(
  { native }: GpuTexture,
  { level = 0, layer = 0, x = 0, y = 0 }: TextureRegion = {},
): GPUTexelCopyTextureInfo {
  return { texture: native, mipLevel: level, origin: [x, y, layer] };
}

export function writeTexture(queue: GPUQueue, texture: GpuTexture, data: TextureData, region?: TextureRegion): void {
  const { width, height } = completeRegion(texture.descriptor, region);
  // A level that is smaller than its blocks is still copied as whole blocks.
  const block = blockSizeOf(texture.descriptor.format);
  const size = [width, height].map((side, axis) => Math.ceil(side / block[axis]) * block[axis]);
  if (ArrayBuffer.isView(data)) {
    const bytesPerRow = (data.byteLength * block[1]) / size[1];
    queue.writeTexture(locate(texture, region), data as GPUAllowSharedBufferSource, { bytesPerRow }, size);
  } else {
    queue.copyExternalImageToTexture({ source: data }, locate(texture, region), size);
  }
}
