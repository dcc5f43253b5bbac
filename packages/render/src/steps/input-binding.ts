import type { PassInput, PassInputs, Texture, TextureSampling } from '@tickwork/scene';
import type { BindGroupHandle, TextureHandle } from '../device/handles.js';
import { GraphImage, type ImageTextures } from '../graph/graph-image.js';
import type { GpuResources } from '../residency/gpu-resources.js';
import { samplerKey } from '../residency/samplers.js';
import { layoutOfInputs } from '../shaders/shared-shader.js';

type Sampling = Omit<TextureSampling, 'colorSpace'>;

const PASS_IMAGE_SAMPLING: Sampling = {
  wrapU: 'clamp-to-edge',
  wrapV: 'clamp-to-edge',
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
  anisotropy: 1,
};

/** The bind group of a pass's inputs. It is made again only when they are not those of the last frame. */
export class InputBinding {
  readonly #resources: GpuResources;
  #group: BindGroupHandle | null = null;
  #declared: PassInputs | null = null;
  #kinds: PassInputs[string][] = [];
  #textures: (TextureHandle | null)[] = [];
  #samplings: Sampling[] = [];
  #samplerKeys: string[] = [];

  constructor(resources: GpuResources) {
    this.#resources = resources;
  }

  /** Null if one of the inputs is a texture that cannot be used. */
  bind(declared: PassInputs, inputs: readonly (PassInput | null)[]): BindGroupHandle | null {
    if (declared !== this.#declared) {
      this.dispose();
      this.#declared = declared;
      this.#kinds = Object.values(declared);
      this.#textures = [];
      this.#samplings = [];
    }
    for (let index = 0; index < this.#kinds.length; index++) {
      const input = inputs[index];
      const isImage = input instanceof GraphImage;
      const texture = isImage
        ? (input.textures as ImageTextures).obtainPicture()
        : this.#resources.images.sampledAs(input as Texture, this.#kinds[index]);
      const sampling = isImage ? PASS_IMAGE_SAMPLING : (input as Texture).sampling;
      if (texture !== this.#textures[index] || sampling !== this.#samplings[index]) this.dispose();
      this.#textures[index] = texture;
      this.#samplings[index] = sampling;
      if (texture === null) return null;
    }
    this.#group ??= this.#createGroup(declared);
    return this.#group;
  }

  dispose(): void {
    if (this.#group === null) return;
    this.#resources.device.destroy(this.#group);
    for (const key of this.#samplerKeys) this.#resources.samplers.release(key);
    this.#group = null;
  }

  #createGroup(declared: PassInputs): BindGroupHandle {
    const { device, samplers } = this.#resources;
    this.#samplerKeys = this.#kinds.map((kind, index) =>
      samplerKey(this.#samplings[index], kind === 'depth' ? 'greater-equal' : undefined),
    );
    const resources = this.#samplerKeys.flatMap((key, index) => [
      this.#textures[index] as TextureHandle,
      samplers.acquire(key),
    ]);
    return device.createBindGroup({ label: 'pass inputs', layout: layoutOfInputs(declared), resources });
  }
}
