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
import type { ModelLoadOptions } from '../options.js';
import { locateUri } from './buffers.js';
import type { ModelReader } from './model-reader.js';
import { followPart, isGiven, isSlip } from './slips.js';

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
  const sampler = followPart(reference, 'samplers', 'The default sampler is used.') ?? reference.blank;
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
  readonly #mode: ModelLoadOptions['textures'];
  readonly #textures = new Map<number, Promise<Texture | null>>();
  readonly #images = new Map<number, Promise<TextureImage>>();
  readonly #budget: ImageBudget;
  readonly #pending: Promise<void>[] = [];

  constructor(reader: ModelReader, mode: ModelLoadOptions['textures']) {
    this.#reader = reader;
    this.#mode = mode;
    this.#budget = createImageBudget(reader.services.limits);
  }

  /** Calls `use` with a texture when it has loaded. A failure that is not spared ends the load at once. */
  request(reference: JsonValue, use: (texture: Texture | null) => void): void {
    const json = followPart(reference, 'textures', 'The map is left out.');
    if (!json || this.#mode === false) return;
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
    const ofExtension = await this.#spare(json, () =>
      reader.extensions.first(json, (extension, data) => extension.loadTextureImage?.(data, reader)),
    );
    // With no source, the image is in an extension that this reader lacks.
    const image = ofExtension ?? (isGiven(source) && (await this.#spare(json, () => this.loadImage(source))));
    if (!image) return null;
    reader.signal.throwIfAborted();
    const name = json.name || followPart(source, 'images', 'It is ignored.')?.name || image.name;
    const texture = reader.own(new Texture(image, { ...sampling, name }));
    reader.attachUserData(texture, json);
    return texture;
  }

  /** A file that cannot be fetched may be there on a retry, so only `optional` does without it. */
  async #spare(json: JsonValue, load: () => Promise<TextureImage> | undefined): Promise<TextureImage | undefined> {
    const { signal } = this.#reader;
    try {
      signal.throwIfAborted();
      return await load();
    } catch (error) {
      const isSpared = this.#mode === 'optional' || (this.#mode === undefined && isSlip(error));
      if (!isSpared || signal.aborted) json.blame(error);
      const cause = error instanceof AssetError && error.cause instanceof AssetError ? error.cause : error;
      json.warn(`the image is left out. ${(cause as Error).message}`);
      return undefined;
    }
  }

  async #loadImage(json: JsonValue, format?: ImageFormat): Promise<TextureImage> {
    const { services, task, file } = this.#reader;
    const uri = json.get('uri');
    const view = json.get('bufferView');
    if (!uri.exists && !isGiven(view)) json.fail('it has neither a uri nor a bufferView.');
    try {
      const source = isGiven(view) ? await this.#locateView(view) : await locateUri(this.#reader, uri);
      const image = await loadImage(services, task, source, (size) => this.#budget(source.key, size, json), format);
      task.signal.throwIfAborted();
      if (source.isEmbedded) file.outlive(image);
      return image;
    } catch (error) {
      return (isGiven(view) ? view : uri).blame(error);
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
