import { TickworkError } from '@tickwork/core';
import type {
  CompressedFormat,
  RenderTargetDescriptor,
  SamplerDescriptor,
  TextureData,
  TextureDescriptor,
} from '@tickwork/render/internal';
import {
  BUFFER_COPY_DESTINATION,
  BUFFER_MAP_READ,
  MAP_MODE_READ,
  TEXTURE_BINDING,
  TEXTURE_COPY_DESTINATION,
  TEXTURE_COPY_SOURCE,
  TEXTURE_RENDER_ATTACHMENT,
} from './constants.js';
import type { GpuRenderTarget, GpuSampler, GpuTexture } from './handles.js';

const READBACK_ROW_ALIGNMENT = 256;

const COMPRESSED_FORMATS: Record<string, CompressedFormat[]> = {
  astc: ['astc-4x4-unorm'],
  bc: ['bc1-rgba-unorm', 'bc3-rgba-unorm', 'bc7-rgba-unorm'],
  etc2: ['etc2-rgb8unorm', 'etc2-rgba8unorm'],
};

export function listCompressedFormats({ features }: GPUDevice): CompressedFormat[] {
  return Object.entries(COMPRESSED_FORMATS).flatMap(([family, formats]) =>
    features.has(`texture-compression-${family}`) ? formats : [],
  );
}

const isCompressed = (format: string): boolean => /^(astc|bc|etc)/.test(format);

export function createTexture(device: GPUDevice, descriptor: TextureDescriptor): GpuTexture {
  const { label, width, height, format, mipLevels, samples } = descriptor;
  const native = device.createTexture({
    label,
    format,
    size: [width, height],
    mipLevelCount: mipLevels,
    sampleCount: samples,
    usage:
      (isCompressed(format) ? 0 : TEXTURE_RENDER_ATTACHMENT) |
      (samples > 1 ? 0 : TEXTURE_BINDING | TEXTURE_COPY_SOURCE | TEXTURE_COPY_DESTINATION),
  });
  return { kind: 'texture', native, binding: native.createView(), mipmapSteps: [] };
}

export function createSampler(device: GPUDevice, descriptor: SamplerDescriptor): GpuSampler {
  const { mipmapFilter } = descriptor;
  // A clamp of 0 would keep to the largest level too, but would always choose the magnification filter.
  const levels = mipmapFilter === 'none' ? ({ mipmapFilter: 'nearest', lodMaxClamp: 0.25 } as const) : { mipmapFilter };
  return { kind: 'sampler', binding: device.createSampler({ ...descriptor, ...levels }) };
}

export function createLevelView(texture: GpuTexture, level: number): GPUTextureView {
  return texture.native.createView({ baseMipLevel: level, mipLevelCount: 1 });
}

export function createRenderTarget(descriptor: RenderTargetDescriptor): GpuRenderTarget {
  const { label, color, depth, resolve } = descriptor as RenderTargetDescriptor & {
    color: GpuTexture | null;
    depth: GpuTexture | null;
    resolve: GpuTexture | null;
  };
  const sized = (color ?? depth) as GpuTexture;
  const attachment: GPURenderPassColorAttachment = {
    view: createLevelView(sized, 0),
    loadOp: 'load',
    storeOp: 'store',
  };
  return {
    kind: 'renderTarget',
    pass: {
      label,
      colorAttachments: color ? [attachment] : [],
      depthStencilAttachment: depth
        ? { view: createLevelView(depth, 0), depthClearValue: 0, depthLoadOp: 'load', depthStoreOp: 'store' }
        : undefined,
    },
    color: attachment,
    resolve: resolve ? createLevelView(resolve, 0) : undefined,
    layout: {
      colorFormats: color ? [color.native.format] : [],
      depthStencilFormat: depth?.native.format,
      sampleCount: sized.native.sampleCount,
    },
    width: sized.native.width,
    height: sized.native.height,
  };
}

export function writeTexture(queue: GPUQueue, texture: GPUTexture, data: TextureData, mipLevel: number): void {
  // A level that is smaller than its blocks is still copied as whole blocks.
  const block = isCompressed(texture.format) ? 4 : 1;
  const size = [texture.width, texture.height].map((side) => Math.ceil((side >> mipLevel || 1) / block) * block);
  if (ArrayBuffer.isView(data)) {
    const bytesPerRow = (data.byteLength * block) / size[1];
    queue.writeTexture({ texture, mipLevel }, data as GPUAllowSharedBufferSource, { bytesPerRow }, size);
  } else {
    queue.copyExternalImageToTexture({ source: data }, { texture }, size);
  }
}

export async function readTexture(device: GPUDevice, texture: GPUTexture): Promise<Uint8Array> {
  const { width, height } = texture;
  const rowBytes = width * 4;
  const bytesPerRow = Math.ceil(rowBytes / READBACK_ROW_ALIGNMENT) * READBACK_ROW_ALIGNMENT;
  const pixels = new Uint8Array(rowBytes * height);
  const size = bytesPerRow * height;
  // A texture may hold more than the largest buffer, which is a validation error.
  device.pushErrorScope('validation');
  device.pushErrorScope('out-of-memory');
  const buffer = device.createBuffer({ size, usage: BUFFER_MAP_READ | BUFFER_COPY_DESTINATION });
  const refusals = Promise.all([device.popErrorScope(), device.popErrorScope()]).catch(() => []);
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(MAP_MODE_READ);
    const mapped = buffer.getMappedRange();
    for (let row = 0; row < height; row++) {
      pixels.set(new Uint8Array(mapped, row * bytesPerRow, rowBytes), row * rowBytes);
    }
    return pixels;
  } catch (cause) {
    // To call this a loss would make the caller wait for a new device for ever. Mapping tells of it by a RangeError.
    if (cause instanceof RangeError || (await refusals).some(Boolean)) {
      throw new TickworkError('OUT_OF_MEMORY', `The GPU has no memory to read "${texture.label}".`);
    }
    throw new TickworkError('DEVICE_LOST', `The GPU was lost while "${texture.label}" was being read.`, { cause });
  } finally {
    buffer.destroy();
  }
}
