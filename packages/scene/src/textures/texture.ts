import { describe, requireOptions, TickworkError } from '@tickwork/core';
import { referenceCount, release, retain } from '@tickwork/lifetime';
import { requireAlive } from '../require-alive.js';
import { Resource, swapCount } from '../resource.js';
import type { Property, PropertyOptions } from '../schema/property.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { TextureImage } from './texture-image.js';
import type { TextureSource } from './texture-source.js';

/** What lies outside coordinates 0 to 1. */
export type TextureWrap = 'repeat' | 'mirror-repeat' | 'clamp-to-edge';

/** How neighbouring pixels are mixed. */
export type TextureFilter = 'nearest' | 'linear';

/** How a texture's pixels are read. */
export interface TextureSampling {
  /** Across the image. Default `repeat`. */
  wrapU: TextureWrap;
  /** Down the image. Default `repeat`. */
  wrapV: TextureWrap;
  /** When the image is enlarged. Default `linear`; `nearest` suits pixel art. */
  magFilter: TextureFilter;
  /** When the image is reduced. Default `linear`. */
  minFilter: TextureFilter;
  /** Between the image's smaller copies; `none` does not use them. Default `linear`. */
  mipmapFilter: TextureFilter | 'none';
  /** Up to 16 keeps slanted surfaces sharp, where all three filters are linear. Default 1. */
  anisotropy: number;
  /** Default `auto`: sRGB in a colour map and linear in a data map, such as a normal map. */
  colorSpace: 'auto' | 'srgb' | 'linear';
}

/** What a {@link Texture} is made with. */
export interface TextureOptions extends Partial<TextureSampling> {
  /** For messages and GPU debuggers. */
  name?: string;
  /** Whether smaller copies are made, so that the image does not shimmer at a distance. Default true. */
  mipmaps?: boolean;
}

/** Where the schema finds one part of a texture's sampling. */
const inSampling = <Value>(key: keyof TextureSampling): PropertyOptions<Value> => ({
  get: (texture: Texture) => texture.sampling[key] as Value,
  set: (texture: Texture, value) => texture.setSampling({ [key]: value }),
});
const WRAPS = ['repeat', 'mirror-repeat', 'clamp-to-edge'];
const FILTERS = ['linear', 'nearest'];
const SAMPLING: Record<keyof TextureSampling, Property> = {
  wrapU: property.choice(WRAPS, inSampling('wrapU')),
  wrapV: property.choice(WRAPS, inSampling('wrapV')),
  magFilter: property.choice(FILTERS, inSampling('magFilter')),
  minFilter: property.choice(FILTERS, inSampling('minFilter')),
  mipmapFilter: property.choice([...FILTERS, 'none'], inSampling('mipmapFilter')),
  anisotropy: property.number(1, { min: 1, ...inSampling('anisotropy') }),
  colorSpace: property.choice(['auto', 'srgb', 'linear'], inSampling('colorSpace')),
};
const SAMPLING_NAMES = Object.keys(SAMPLING) as (keyof TextureSampling)[];

/** An image, which it holds, and how to read it. Coordinates start at the image's top left. */
export class Texture extends Resource {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(
    this,
    'Texture',
    {
      name: property.string(''),
      image: property.reference(() => TextureImage, { nullable: false, readOnly: true }),
      ...SAMPLING,
    },
    { create: (type: typeof Texture, { image }: Texture) => new type(image) },
  );

  #image: TextureImage;
  #sampling: Readonly<TextureSampling>;

  constructor(source: TextureSource | TextureImage, options: TextureOptions = {}) {
    super();
    requireOptions('new Texture', options, ['name', 'mipmaps', ...SAMPLING_NAMES]);
    this.name = options.name ?? '';
    this.#sampling = mergeSampling({}, options);
    this.#image = retain(source instanceof TextureImage ? source : new TextureImage(source, options));
  }

  /** The pixels, which clones share. */
  get image(): TextureImage {
    return this.#image;
  }

  /** In pixels. */
  get width(): number {
    return this.#image.width;
  }

  /** In pixels. */
  get height(): number {
    return this.#image.height;
  }

  /** How the pixels are read. Change it with {@link setSampling}. */
  get sampling(): Readonly<TextureSampling> {
    return this.#sampling;
  }

  /** Changes the given parts of {@link sampling}. */
  setSampling(changes: Partial<TextureSampling>): this {
    requireOptions('setSampling', changes, SAMPLING_NAMES);
    const sampling = mergeSampling(this.#sampling, changes);
    if (SAMPLING_NAMES.every((key) => sampling[key] === this.#sampling[key])) return this;
    this.#sampling = sampling;
    this.notifyChange();
    return this;
  }

  /**
   * Shows a new source of any size, which affects this texture alone. With no argument, uploads the present source
   * again: call it after drawing on a canvas, or for each frame of a video.
   */
  update(source?: TextureSource): this {
    requireAlive('texture.update', this);
    const image = this.#image;
    if ('drawn' in image.source) {
      throw new TickworkError('READ_ONLY', `update: ${describe(this)} shows a FrameBuffer. Draw into that instead.`);
    }
    if (source === undefined || !(image.readOnly || referenceCount(image) > 1)) {
      image.update(source);
    } else {
      this.#image = new TextureImage(source, { name: image.name, mipmaps: image.mipmaps });
      swapCount(image, this.#image);
      this.notifyChange();
    }
    return this;
  }

  /** Makes a texture with sampling of its own that shares the image. */
  clone(): Texture {
    requireAlive('clone', this);
    const { schema } = this.constructor as typeof Texture;
    // Not this object's own class: a subclass with no schema may need other arguments.
    const copy = schema.construct(schema.read(this)) as Texture;
    schema.copy(this, copy);
    return copy;
  }

  protected override onDispose(): void {
    release(this.#image);
    super.onDispose();
  }
}

function mergeSampling(base: Partial<TextureSampling>, changes: Partial<TextureSampling>): Readonly<TextureSampling> {
  const entries = SAMPLING_NAMES.map((key) => [
    key,
    SAMPLING[key].check(changes[key] ?? base[key] ?? SAMPLING[key].default),
  ]);
  return Object.freeze(Object.fromEntries(entries));
}
