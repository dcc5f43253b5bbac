import type { PassImage } from '@tickwork/scene';
import type { Device } from '../device/device.js';
import type { ColorFormat, TextureFormat } from '../device/formats.js';
import type { Handle, RenderTargetHandle, TextureHandle } from '../device/handles.js';

/** What a pipeline must know about the target it draws into. */
export interface TargetFormat {
  /** Null for a target that has only depth. */
  readonly color: ColorFormat | null;
  readonly samples: 1 | 4;
  readonly hasDepth: boolean;
  /** Whether a second colour of the same format takes the picture with tone mapping. */
  readonly hasDisplayCopy: boolean;
  /** Equal for equal formats, so that a frame can find a pipeline without building a string. */
  readonly key: number;
}

const COLOR_FORMATS = [null, 'rgba8unorm', 'rgba8unorm-srgb', 'rgba16float'];

export function createTargetFormat(
  color: ColorFormat | null,
  samples: 1 | 4,
  hasDepth: boolean,
  hasDisplayCopy = false,
): TargetFormat {
  const key = COLOR_FORMATS.indexOf(color) * 8 + (hasDisplayCopy ? 4 : 0) + (samples > 1 ? 2 : 0) + Number(hasDepth);
  return { color, samples, hasDepth, hasDisplayCopy, key };
}

export interface RenderTargetOptions {
  label: string;
  width: number;
  height: number;
  format: TargetFormat;
  mipLevels: number;
  /** A texture that someone else owns, to draw the picture into. Default: a new one. */
  picture?: TextureHandle;
  /** Called for each of its textures that got no memory. */
  leaveOut(): void;
}

/** A texture that ends up with a picture, and the depth and samples that drawing it takes. */
export class RenderTarget {
  readonly handle: RenderTargetHandle;
  readonly picture: TextureHandle;
  readonly width: number;
  readonly height: number;
  readonly format: TargetFormat;
  readonly hasMipmaps: boolean;
  readonly displayCopy?: PassImage & { readonly picture: TextureHandle };
  /** Whether a step has been planned since it was handed out. The first one clears it. */
  drawn = false;
  /** The number of the last frame that it was handed out in. */
  lastFrame = -1;

  readonly #device: Device;
  readonly #owned: Handle[] = [];

  constructor(device: Device, { label, width, height, format, mipLevels, picture, leaveOut }: RenderTargetOptions) {
    const { color, samples, hasDepth } = format;
    const create = (textureFormat: TextureFormat, sampleCount: 1 | 4, levels = 1): TextureHandle => {
      const texture = device.createTexture({
        label,
        width,
        height,
        format: textureFormat,
        mipLevels: levels,
        samples: sampleCount,
        leaveOut,
      });
      this.#owned.push(texture);
      return texture;
    };
    this.#device = device;
    this.width = width;
    this.height = height;
    this.format = format;
    this.hasMipmaps = mipLevels > 1;
    try {
      this.picture = picture ?? create(color ?? 'depth32float', 1, mipLevels);
      if (color && format.hasDisplayCopy) this.displayCopy = { width, height, drawn: true, picture: create(color, 1) };
      const colors = [this, this.displayCopy].flatMap((image) => {
        if (!color || !image) return [];
        return samples > 1 ? { texture: create(color, samples), resolve: image.picture } : { texture: image.picture };
      });
      const depth = color === null ? this.picture : hasDepth ? create('depth32float', samples) : null;
      this.handle = device.createRenderTarget({ label, colors, depth: depth && { texture: depth } });
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.#owned.unshift(this.handle);
  }

  dispose(): void {
    for (const handle of this.#owned.splice(0)) this.#device.destroy(handle);
  }
}
