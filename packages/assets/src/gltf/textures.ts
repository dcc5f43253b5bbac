import {
  Texture,
  type TextureFilter,
  type TextureImage,
  type TextureSampling,
  type TextureWrap,
} from '@tickwork/scene';
import { AssetError } from '../asset-error.js';
import type { FileSource } from '../files/file-source.js';
import type { JsonValue } from '../files/json-value.js';
import { createImageBudget, type ImageBudget, type ImageFormat, loadImage } from '../images/load-image.js';
import { locateUri } from './buffers.js';
import type { ModelReader } from './model-reader.js';

const REPEAT = 10497;
const TRILINEAR = 9987;
const WRAPS: Record<number, TextureWrap> = { 10497: 'repeat', 33071: 'clamp-to-edge', 33648: 'mirror-repeat' };
const FILTERS: Record<number, [pixels: TextureFilter, mipmaps: TextureSampling['mipmapFilter']]> = {
  9728: ['nearest', 'none'],
  9729: ['linear', 'none'],
  9984: ['nearest', 'nearest'],
  9985: ['linear', 'nearest'],
  9986: ['nearest', 'linear'],
  9987: ['linear', 'linear'],
};

function readSampler(reference: JsonValue): Partial<TextureSampling> {
  const sampler = reference.exists ? reference.follow('samplers') : reference;
  const [minFilter, mipmapFilter] = sampler.get('minFilter').choice(FILTERS, TRILINEAR);
  return {
    wrapU: sampler.get('wrapS').choice(WRAPS, REPEAT),
    wrapV: sampler.get('wrapT').choice(WRAPS, REPEAT),
    // Exporters put mipmap filters here too.
    magFilter: sampler.get('magFilter').choice(FILTERS, TRILINEAR)[0],
    minFilter,
    mipmapFilter,
  };
}

/** Loads the textures that materials ask for, while the rest of the file is read. */
export class Textures {
  readonly #reader: ModelReader;
  readonly #mode: boolean | 'optional';
  readonly #textures = new Map<number, Promise<Texture | null>>();
  readonly #images = new Map<number, Promise<TextureImage>>();
  readonly #budget: ImageBudget;
  readonly #pending: Promise<void>[] = [];

  constructor(reader: ModelReader, mode: boolean | 'optional') {
    this.#reader = reader;
    this.#mode = mode;
    this.#budget = createImageBudget(reader.services.limits);
  }

  /** Calls `use` with a texture when it has loaded. A failure ends the load at once. */
  request(reference: JsonValue, use: (texture: Texture | null) => void): void {
    const json = reference.follow('textures');
    if (!this.#mode) return;
    const loading = this.#textures.get(json.index) ?? this.#loadTexture(json);
    this.#textures.set(json.index, loading);
    this.#pending.push(loading.then(use).catch((error) => this.#reader.task.fail(error)));
  }

  /** Resolves when every request is served. */
  async finish(): Promise<void> {
    await Promise.all(this.#pending);
    this.#reader.signal.throwIfAborted();
  }

  loadImage(reference: JsonValue, format?: ImageFormat): Promise<TextureImage> {
    const json = reference.follow('images');
    const loading = this.#images.get(json.index) ?? this.#loadImage(json, format);
    this.#images.set(json.index, loading);
    return loading;
  }

  async #loadTexture(json: JsonValue): Promise<Texture | null> {
    const reader = this.#reader;
    const sampling = readSampler(json.get('sampler'));
    const source = json.get('source');
    const loading =
      reader.extensions.first(json, (extension, data) => extension.loadTextureImage?.(data, reader)) ??
      // With no source, the image is in an extension that this reader lacks.
      (source.exists ? this.loadImage(source) : undefined);
    const image = await loading?.catch((error) => {
      if (this.#mode !== 'optional' || reader.signal.aborted) json.blame(error);
      const cause = error instanceof AssetError && error.cause instanceof AssetError ? error.cause : error;
      json.warn(`the texture is left out. ${cause.message}`);
    });
    if (!image) return null;
    reader.signal.throwIfAborted();
    const name = json.name || (source.exists && source.follow('images').name) || image.name;
    const texture = reader.own(new Texture(image, { ...sampling, name }));
    reader.attachUserData(texture, json);
    return texture;
  }

  async #loadImage(json: JsonValue, format?: ImageFormat): Promise<TextureImage> {
    const { services, task, file } = this.#reader;
    const uri = json.get('uri');
    const view = json.get('bufferView');
    if (!uri.exists && !view.exists) json.fail('it has neither a uri nor a bufferView.');
    try {
      const source = view.exists ? await this.#locateView(view) : await locateUri(this.#reader, uri);
      const image = await loadImage(services, task, source, (size) => this.#budget(source.key, size, json), format);
      task.signal.throwIfAborted();
      if (source.isEmbedded) file.outlive(image);
      return image;
    } catch (error) {
      return (view.exists ? view : uri).blame(error);
    }
  }

  async #locateView(reference: JsonValue): Promise<FileSource> {
    const { file, buffers } = this.#reader;
    const view = reference.follow('bufferViews');
    await buffers.load();
    return {
      key: file.key + view.pointer,
      url: `${view.url}#${view.pointer}`,
      isEmbedded: true,
      read: async () => ({ bytes: buffers.readView(view) }),
      resolve: file.origin.resolve,
    };
  }
}
