import type { PassImage } from '@tickwork/scene';
import type { Device } from '../device/device.js';
import type { ColorFormat } from '../device/formats.js';
import type { TextureHandle } from '../device/handles.js';

/** Images of one shape can take turns with the same textures. */
export interface ImageShape {
  width: number;
  height: number;
  format: ColorFormat | 'depth32float';
  samples: 1 | 4;
  mipLevels: number;
}

/** An image as passes name it. It gets textures only when a pass that is not dropped uses it. */
export class GraphImage implements PassImage, ImageShape {
  name = '';
  width = 0;
  height = 0;
  format: ImageShape['format'] = 'rgba8unorm';
  samples: 1 | 4 = 1;
  mipLevels = 1;
  /** Whether it holds sRGB values that the GPU takes as they are, and so blends as CSS does. */
  isEncoded = false;
  /** Whether it takes what is drawn into the picture beside it, tone mapped as that would be on the canvas. */
  isDisplayCopy = false;
  /** Whether it is looked at after the frame. A pass that draws into such an image is never dropped. */
  isResult = false;
  /** Takes what uses it out of use, if it gets no memory. Null for a transient image, whose textures are the pool's. */
  leaveOut: (() => void) | null = null;
  /** The feature that a transient image is for. */
  feature: object | null = null;
  textures: ImageTextures | null = null;
  /** Whether a pass has been declared to draw into it. */
  drawn = false;
  /** The last frame that it was handed out in. */
  lastFrame = -1;

  // The graph's notes, as it goes back through the passes.
  isNeeded = false;
  wantsResolve = false;
  lastUse = -1;

  dispose(): void {
    this.textures?.dispose();
    this.textures = null;
    this.drawn = false;
  }
}

export function hasShape(one: ImageShape, other: ImageShape): boolean {
  return (
    one.width === other.width &&
    one.height === other.height &&
    one.format === other.format &&
    one.samples === other.samples &&
    one.mipLevels === other.mipLevels
  );
}

/** The texture that an image is drawn into and, if that is multisampled, the one that it is read from. */
export class ImageTextures {
  readonly shape: ImageShape;
  readonly attachment: TextureHandle;
  /** Null until a multisampled image is read. */
  picture: TextureHandle | null;
  // Where they are pooled: the last pass that needs what they hold, its frame, and its feature.
  busyUntil = -1;
  lastFrame = -1;
  feature: object | null = null;

  readonly #device: Device;
  readonly #label: string;
  readonly #leaveOut: () => void;
  readonly #owned: TextureHandle[] = [];

  /** @param picture A texture that someone else owns. Default: a new one. */
  constructor(device: Device, image: GraphImage, leaveOut: () => void, picture: TextureHandle | null = null) {
    const { width, height, format, samples, mipLevels } = image;
    this.shape = { width, height, format, samples, mipLevels };
    this.#device = device;
    this.#label = image.name;
    this.#leaveOut = leaveOut;
    this.picture = picture;
    this.attachment = samples > 1 ? this.#create({ mipLevels: 1 }) : this.obtainPicture();
  }

  obtainPicture(): TextureHandle {
    this.picture ??= this.#create({ samples: 1 });
    return this.picture;
  }

  dispose(): void {
    for (const texture of this.#owned.splice(0)) this.#device.destroy(texture);
  }

  #create(changes: Partial<ImageShape>): TextureHandle {
    const descriptor = { ...this.shape, ...changes, label: this.#label, leaveOut: this.#leaveOut };
    const texture = this.#device.createTexture(descriptor);
    this.#owned.push(texture);
    return texture;
  }
}
