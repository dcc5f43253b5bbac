import type { ColorFormat, TextureFormat } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { Handle, RenderTargetHandle, TextureHandle } from '../device/handles.js';

/** What a pipeline must know about the target it draws into. */
export interface TargetFormat {
  readonly colorFormat: ColorFormat;
  readonly samples: 1 | 4;
}

/** Depth, and samples if asked for, around a texture that someone else owns and that ends up with the picture. */
export class RenderTarget implements TargetFormat {
  readonly handle: RenderTargetHandle;
  /** The number of the last frame that drew into it. */
  lastFrame = -1;

  readonly #device: Device;
  readonly #owned: Handle[] = [];

  constructor(
    device: Device,
    label: string,
    readonly picture: TextureHandle,
    readonly width: number,
    readonly height: number,
    readonly colorFormat: ColorFormat,
    readonly samples: 1 | 4,
  ) {
    this.#device = device;
    const attach = (format: TextureFormat): TextureHandle => {
      const texture = device.createTexture({ label, width, height, format, mipLevels: 1, samples });
      this.#owned.push(texture);
      return texture;
    };
    const isMultisampled = samples > 1;
    this.handle = device.createRenderTarget({
      label,
      color: isMultisampled ? attach(colorFormat) : picture,
      depth: attach('depth32float'),
      resolve: isMultisampled ? picture : null,
    });
    this.#owned.unshift(this.handle);
  }

  dispose(): void {
    for (const handle of this.#owned.splice(0)) this.#device.destroy(handle);
  }
}

/** Numbers the kinds of target from 0 to 3, so that a frame can find a pipeline without building a key. */
export function formatIndex(target: TargetFormat): number {
  return (target.samples > 1 ? 0 : 1) + (target.colorFormat === 'rgba16float' ? 2 : 0);
}
