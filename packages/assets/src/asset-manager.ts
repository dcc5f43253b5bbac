import { type Capability, defineCapability, refuseArgument, TickworkError } from '@tickwork/core';
import type { Environment, Texture } from '@tickwork/scene';
import { Downloader } from './files/downloader.js';
import type { FileSource } from './files/file-source.js';
import { type LocalFile, LocalFiles } from './files/local-files.js';
import { folderUrl, sourceAt, toUrl } from './files/url-source.js';
import { loadModel } from './gltf/load-model.js';
import { loadEnvironment } from './images/load-environment.js';
import { loadTexture, platformDecoder } from './images/load-image.js';
import { type AssetLimits, resolveLimits } from './limits.js';
import { abortError, LoadTask, type Work } from './loading/load-task.js';
import type { AssetLoader, AssetType } from './loading/loader.js';
import { LoaderRegistry } from './loading/loader-registry.js';
import { runLoad } from './loading/run-load.js';
import type { Services } from './loading/services.js';
import { SharedResources } from './loading/shared-resources.js';
import { createWarnOnce } from './loading/warn-once.js';
import type { Model } from './model.js';
import type {
  AssetManagerOptions,
  AssetSource,
  EnvironmentLoadOptions,
  LoadOptions,
  ModelLoadOptions,
  OpenModelOptions,
  ParseModelOptions,
  TextureLoadOptions,
} from './options.js';

/** For plugins: the application's asset manager. */
export const ASSETS: Capability<AssetManager> = /* @__PURE__ */ defineCapability('assets');

/**
 * Loads textures, glTF models and your own kinds of asset, in a browser, a worker or Node. Each result is uncounted and
 * the caller's own, while the bytes behind one URL exist once for as long as anything uses them.
 */
export class AssetManager {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** What a file may ask for. */
  readonly limits: Readonly<AssetLimits>;

  readonly #services: Services;
  readonly #loaders: LoaderRegistry;
  readonly #baseUrl: URL | undefined;
  readonly #tasks = new Set<LoadTask>();
  #disposed = false;

  constructor(options: AssetManagerOptions = {}) {
    this.limits = resolveLimits(options.limits);
    this.#baseUrl = options.baseUrl === undefined ? undefined : folderUrl('new AssetManager', options.baseUrl);
    this.#services = {
      limits: this.limits,
      shared: new SharedResources(),
      downloader: new Downloader(this.limits, options.fetch),
      decodeImage: options.decodeImage === undefined ? platformDecoder() : options.decodeImage,
      allowUri: options.allowUri,
      extensions: [...(options.extensions ?? [])],
      warnOnce: createWarnOnce(),
    };
    this.#loaders = new LoaderRegistry(this.#services, this.#baseUrl);
  }

  /** How many loads are under way. */
  get pendingCount(): number {
    return this.#tasks.size;
  }

  /** Whether {@link dispose} was called. */
  get disposed(): boolean {
    return this.#disposed;
  }

  /** Loads a PNG, JPEG, WebP, AVIF, GIF, BMP, KTX2 or Radiance .hdr image. */
  fetchTexture(source: AssetSource, options: TextureLoadOptions = {}): Promise<Texture> {
    return this.#run('fetchTexture', options, (task) =>
      loadTexture(this.#services, task, this.#locate('fetchTexture', source), options),
    );
  }

  /** Loads an equirectangular panorama, from a Radiance .hdr file or any other image, for `scene.environment`. */
  fetchEnvironment(source: AssetSource, options: EnvironmentLoadOptions = {}): Promise<Environment> {
    return this.#run('fetchEnvironment', options, (task) =>
      loadEnvironment(this.#services, task, this.#locate('fetchEnvironment', source), options),
    );
  }

  /** Loads a glTF 2.0 model and the files that it refers to. Its bytes, not its name, say whether it is a GLB. */
  fetchModel(source: AssetSource, options: ModelLoadOptions = {}): Promise<Model> {
    return this.#run('fetchModel', options, (task) =>
      loadModel(this.#services, task, this.#locate('fetchModel', source), options),
    );
  }

  /** Reads a model from the bytes of a .glb or .gltf file, which it copies, or from the text of a .gltf file. */
  parseModel(data: ArrayBufferLike | ArrayBufferView | string, options: ParseModelOptions = {}): Promise<Model> {
    return this.#run('parseModel', options, (task) => {
      const { name = 'model', baseUrl, files = [] } = options;
      const folder = baseUrl && sourceAt(this.#services, folderUrl('parseModel', baseUrl, this.#baseUrl));
      const localFiles = new LocalFiles(this.#services, 'parseModel', files, folder || undefined);
      const source = localFiles.sourceOf(name, copyBytes(data));
      return loadModel(this.#services, task, source, options);
    });
  }

  /** Reads a model from files that were dropped or picked: a .glb, or a .gltf with its files or its folder. */
  openModel(files: Iterable<LocalFile>, options: OpenModelOptions = {}): Promise<Model> {
    return this.#run('openModel', options, (task) => {
      const source = new LocalFiles(this.#services, 'openModel', files).findModel(options.path);
      return loadModel(this.#services, task, source, options);
    });
  }

  /** Teaches {@link fetch} a kind of asset. Returns a function that removes the loader. */
  registerLoader<Result, Options extends object>(
    type: AssetType<Result, Options>,
    loader: AssetLoader<Result, Options>,
  ): () => void {
    return this.#loaders.add(type, loader);
  }

  /** Whether a loader is registered for `type`. */
  hasLoader<Result, Options extends object>(type: AssetType<Result, Options>): boolean {
    return this.#loaders.has(type);
  }

  /** Loads an asset with the loader that is registered for `type`, or else with its own. */
  fetch<Result, Options extends object>(
    type: AssetType<Result, Options>,
    source: AssetSource,
    options: LoadOptions & Partial<NoInfer<Options>> = {},
  ): Promise<Result> {
    return this.#run('fetch', options, (task) =>
      this.#loaders.load(task, type, this.#locate('fetch', source), options),
    );
  }

  /** Aborts the loads that are under way and refuses new ones. Results stay their callers'. */
  dispose(): void {
    this.#disposed = true;
    for (const task of this.#tasks) task.fail(abortError('The AssetManager was disposed.'));
  }

  #run<Result>(call: string, options: LoadOptions, work: Work<Result>): Promise<Result> {
    if (this.#disposed) {
      return Promise.reject(new TickworkError('DISPOSED', `${call}: the AssetManager is disposed. Make a new one.`));
    }
    return runLoad(new LoadTask(), options, (task) => {
      this.#tasks.add(task);
      task.onEnd.add(() => this.#tasks.delete(task));
      return work(task);
    });
  }

  #locate(call: string, source: AssetSource): FileSource {
    if (!(source instanceof Blob)) return sourceAt(this.#services, toUrl(call, source, this.#baseUrl));
    return new LocalFiles(this.#services, call, []).sourceOf((source as File).name ?? 'blob', source);
  }
}

function copyBytes(data: ArrayBufferLike | ArrayBufferView | string): Uint8Array {
  if (typeof data === 'string') return new TextEncoder().encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  if (typeof data?.byteLength === 'number') return new Uint8Array(data).slice();
  return refuseArgument('parseModel', 'data', data, 'an ArrayBuffer, a typed array or JSON text');
}
