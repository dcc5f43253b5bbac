import { describe, TickworkError } from '@tickwork/core';
import { trackMemory } from '@tickwork/lifetime';
import { requireAlive } from '../require-alive.js';
import { Resource } from '../resource.js';
import { type CompressedImage, countLevels, measureSource, type TextureSource } from './texture-source.js';

/** What a {@link TextureImage} is made with. */
export interface TextureImageOptions {
  /** For messages and GPU debuggers. */
  name?: string;
  /** Whether smaller copies are made, so that the image does not shimmer at a distance. Default true. */
  mipmaps?: boolean;
  /** Promises that the pixels never change, so that loaded textures can share them. Default false. */
  readOnly?: boolean;
  /** Whether the image closes its source, such as an ImageBitmap, when it is done with it. Default false. */
  ownsSource?: boolean;
}

/** The pixels of a frame buffer, which exist only on the GPU. */
export interface DrawnSource {
  /** Tells it from other sources. */
  readonly drawn: true;
  /** Whether the pixels are half floats. */
  readonly hdr: boolean;
  /** In pixels. */
  readonly width: number;
  /** In pixels. */
  readonly height: number;
}

/** The pixels behind any number of textures, uploaded and counted once. It keeps its source, to outlive a lost GPU. */
export class TextureImage extends Resource {
  /** Whether smaller copies are made. */
  readonly mipmaps: boolean;
  /** Whether the pixels never change. A texture that is given a new source leaves such an image alone. */
  readonly readOnly: boolean;

  #source: TextureSource | DrawnSource;
  #ownsSource: boolean;
  #width = 0;
  #height = 0;
  #byteLength = 0;

  constructor(source: TextureSource | DrawnSource, options: TextureImageOptions = {}) {
    super();
    this.name = options.name ?? '';
    this.mipmaps = options.mipmaps ?? true;
    this.readOnly = options.readOnly ?? false;
    this.#ownsSource = options.ownsSource ?? false;
    this.#source = source;
    this.#take(source);
  }

  /** Where the pixels come from. */
  get source(): TextureSource | DrawnSource {
    return this.#source;
  }

  /** In pixels. */
  get width(): number {
    return this.#width;
  }

  /** In pixels. */
  get height(): number {
    return this.#height;
  }

  /** Whether the pixels are half floats, which are always linear. */
  get hdr(): boolean {
    const source = this.#source;
    return 'drawn' in source ? source.hdr : 'data' in source && source.data instanceof Uint16Array;
  }

  /** How many sizes of the image the GPU holds. */
  get mipLevels(): number {
    if (!this.mipmaps) return 1;
    return (this.#source as Partial<CompressedImage>).levelCount ?? countLevels(this.#width, this.#height);
  }

  /** The bytes that it takes on a GPU. */
  get byteLength(): number {
    return this.#byteLength;
  }

  /** Shows a new source, or the present one again after it was drawn on or written to. */
  update(source: TextureSource | DrawnSource = this.#source): void {
    requireAlive('update', this);
    if (this.readOnly) {
      throw new TickworkError(
        'READ_ONLY',
        `update: ${describe(this)} is shared and read-only. Use texture.update(source).`,
      );
    }
    this.#take(source);
    this.notifyChange();
  }

  protected override onDispose(): void {
    trackMemory('texture', -this.#byteLength);
    this.#closeSource();
    super.onDispose();
  }

  #take(source: TextureSource | DrawnSource): void {
    [this.#width, this.#height] = measureSource(source as TextureSource);
    if (source !== this.#source) this.#closeSource();
    this.#source = source;
    let pixels = 0;
    for (let level = 0; level < this.mipLevels; level++) {
      pixels += Math.max(1, this.#width >> level) * Math.max(1, this.#height >> level);
    }
    const byteLength = pixels * ((source as Partial<CompressedImage>).bytesPerPixel ?? (this.hdr ? 8 : 4));
    trackMemory('texture', byteLength - this.#byteLength);
    this.#byteLength = byteLength;
  }

  #closeSource(): void {
    if (this.#ownsSource && 'close' in this.#source) this.#source.close();
    this.#ownsSource = false;
  }
}
