import { TickworkError } from '@tickwork/core';
import type { FrameBuffer } from '@tickwork/scene';
import type { Device } from '../device/device.js';
import { ImageTextures } from '../graph/graph-image.js';
import { RenderTarget } from '../graph/render-target.js';
import { formatOf, type ImageResidency } from './image-residency.js';
import { Residency } from './residency.js';

interface ResidentFrameBuffer {
  target: RenderTarget | null;
  stopListening: (() => void) | null;
  /** Whether it got no memory as it is now. */
  isMissing: boolean;
}

export class FrameBufferResidency extends Residency<FrameBuffer, ResidentFrameBuffer> {
  readonly #device: Device;
  readonly #images: ImageResidency;

  constructor(device: Device, images: ImageResidency) {
    super();
    this.#device = device;
    this.#images = images;
  }

  /** Null if the frame buffer is larger than the GPU allows or has memory for. */
  targetOf(frameBuffer: FrameBuffer): RenderTarget | null {
    const entry = this.get(frameBuffer);
    return entry.isMissing ? null : (entry.target ?? this.#attach(frameBuffer, entry));
  }

  /** Outside a frame: the picture as it is now. */
  async read(frameBuffer: FrameBuffer): Promise<Uint8Array | Float32Array> {
    const call = 'renderer.readFrameBuffer';
    const image = frameBuffer?.texture?.image;
    if (!image) throw new TypeError(`${call}: ${frameBuffer} is not a FrameBuffer. Pass a viewport's target.`);
    if (frameBuffer.disposed || image.disposed)
      throw new TickworkError('DISPOSED', `${call}: the frame buffer is disposed. Read it before.`);
    // It may have been resized since the last frame.
    this.#images.flush();
    const picture = this.#images.textureOf(this.#images.get(image), true);
    if (picture === null)
      throw new TickworkError('GPU_LIMIT', `${call}: it is too large for this GPU. Make it smaller.`);
    const texels = await this.#device.readTexture(picture);
    if (image.hdr) return texels as Float32Array;
    return (await import('./straight-alpha.js')).toStraightAlpha(texels as Uint8Array);
  }

  protected override create(): ResidentFrameBuffer {
    return { target: null, stopListening: null, isMissing: false };
  }

  /** A new size retires the image's texture, and the target with it. */
  protected override refresh(_frameBuffer: FrameBuffer, entry: ResidentFrameBuffer): void {
    entry.isMissing = false;
  }

  protected override free(entry: ResidentFrameBuffer): void {
    entry.stopListening?.();
    entry.target?.dispose();
    entry.target = null;
  }

  #attach(frameBuffer: FrameBuffer, entry: ResidentFrameBuffer): RenderTarget | null {
    const { image } = frameBuffer.texture;
    const resident = this.#images.get(image);
    const picture = this.#images.textureOf(resident, true);
    if (picture === null) return null;
    const { name, width, height, antialias } = frameBuffer;
    const canMultisample = !image.hdr || this.#device.limits.halfFloatTargets;
    const samples = antialias && canMultisample ? 4 : 1;
    const leaveOut = (): void => {
      this.free(entry);
      entry.isMissing = true;
    };
    const shape = { width, height, format: formatOf(image, true), samples, mipLevels: image.mipLevels } as const;
    const target = new RenderTarget(name, shape, false, leaveOut);
    target.linear.textures = new ImageTextures(this.#device, target.linear, leaveOut, picture);
    entry.target = target;
    entry.stopListening = resident.onRetired.once(() => this.free(entry));
    return entry.target;
  }
}
