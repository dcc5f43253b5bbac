import { requireOptions } from '@tickwork/core';
import { release, retain, trackMemory } from '@tickwork/lifetime';
import { requireAlive } from '../require-alive.js';
import { Resource } from '../resource.js';
import { Texture } from './texture.js';
import { type DrawnSource, TextureImage } from './texture-image.js';

/** What a {@link FrameBuffer} is made with. */
export interface FrameBufferOptions {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** Half floats, which keep light above 1, instead of sRGB bytes. Default false. */
  hdr?: boolean;
  /** Four samples a pixel. Default false. */
  antialias?: boolean;
  /** Whether smaller copies are made after each drawing. Default false. */
  mipmaps?: boolean;
  /** For messages and GPU debuggers. */
  name?: string;
}

const DEPTH_BYTES = 4;

/** A picture to draw into, as a viewport's `target`, and then to show through {@link texture}. */
export class FrameBuffer extends Resource {
  /** What was last drawn, with premultiplied alpha. Whoever holds it keeps that picture after the frame buffer is gone. */
  readonly texture: Texture;
  /** Whether the pixels are half floats. */
  readonly hdr: boolean;
  /** Whether there are four samples a pixel. */
  readonly antialias: boolean;

  /** Depth and samples; the texture counts its own. */
  #attachmentBytes = 0;

  constructor(options: FrameBufferOptions) {
    super();
    const { width, height, name = '', mipmaps = false } = requireOptions('new FrameBuffer', options);
    this.name = name;
    this.hdr = options.hdr ?? false;
    this.antialias = options.antialias ?? false;
    const image = new TextureImage(this.#describeSource(width, height), { name, mipmaps });
    this.texture = retain(new Texture(image, { name, wrapU: 'clamp-to-edge', wrapV: 'clamp-to-edge' }));
    this.#countAttachments(width * height);
  }

  /** In pixels. */
  get width(): number {
    return this.texture.width;
  }

  /** In pixels. */
  get height(): number {
    return this.texture.height;
  }

  /** Changes the size, which empties the picture. */
  resize(width: number, height: number): void {
    requireAlive('resize', this);
    if (width === this.width && height === this.height) return;
    const source = this.#describeSource(width, height);
    requireAlive('resize', this.texture);
    this.#countAttachments(width * height);
    this.texture.image.update(source);
    this.notifyChange();
  }

  protected override onDispose(): void {
    this.#countAttachments(0);
    release(this.texture);
    super.onDispose();
  }

  #describeSource(width: number, height: number): DrawnSource {
    if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
      throw new RangeError(`FrameBuffer: the size is ${width} x ${height}. Pass whole numbers of pixels, at least 1.`);
    }
    return { drawn: true, hdr: this.hdr, width, height };
  }

  #countAttachments(pixels: number): void {
    const bytes = pixels * (this.antialias ? 4 * (DEPTH_BYTES + (this.hdr ? 8 : 4)) : DEPTH_BYTES);
    trackMemory('texture', bytes - this.#attachmentBytes);
    this.#attachmentBytes = bytes;
  }
}
