import type { TextureSampling } from '@tickwork/scene';
import type { SamplerDescriptor } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { SamplerHandle } from '../device/handles.js';
import { SharedCache } from './shared-cache.js';

/** Samplers under their descriptor as JSON, which is all it takes to make one. */
export class Samplers extends SharedCache<SamplerHandle> {
  readonly #device: Device;

  constructor(device: Device) {
    super((sampler) => device.destroy(sampler));
    this.#device = device;
  }

  override acquire(key: string): SamplerHandle {
    return super.acquire(key, () => this.#device.createSampler(JSON.parse(key)));
  }
}

export function samplerKey(
  sampling: Omit<TextureSampling, 'colorSpace'>,
  compare?: SamplerDescriptor['compare'],
): string {
  const { magFilter, minFilter, mipmapFilter, wrapU, wrapV, anisotropy } = sampling;
  const isAllLinear = magFilter === 'linear' && minFilter === 'linear' && mipmapFilter === 'linear';
  const maxAnisotropy = isAllLinear ? Math.min(16, Math.round(anisotropy)) : 1;
  const descriptor = {
    magFilter,
    minFilter,
    mipmapFilter,
    addressModeU: wrapU,
    addressModeV: wrapV,
    maxAnisotropy,
    compare,
  };
  return JSON.stringify(descriptor satisfies SamplerDescriptor);
}
