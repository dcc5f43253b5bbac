import { refuseArgument, Signal, TickworkError } from '@tickwork/core';
import { retain } from '@tickwork/lifetime';
import { originOf, Resource } from '@tickwork/scene';
import { quote } from '../asset-error.js';
import { type FileContent, type FileSource, readFile } from '../files/file-source.js';
import { decodeText, parseJson, refuseByFormat } from '../files/text.js';
import { loadModel } from '../gltf/load-model.js';
import { loadEnvironment } from '../images/load-environment.js';
import { createImageBudget, type ImageBudget, loadTexture } from '../images/load-image.js';
import { type LoadTask, letGo } from './load-task.js';
import type { AssetLoader, AssetType, LoadContext } from './loader.js';
import { noteOrigin } from './origins.js';
import type { Services } from './services.js';

/** How the pointer starts that Git LFS leaves in place of a file which it has not fetched. */
const LFS_START = 'version https://git-lfs';

/** Users' loaders, and the contexts that they run in. */
export class LoaderRegistry {
  readonly #services: Services;
  readonly #loaders = new Map<string, AssetLoader<unknown>>();
  readonly #baseUrl: URL | undefined;

  constructor(services: Services, baseUrl?: URL) {
    this.#services = services;
    this.#baseUrl = baseUrl;
  }

  has(type: { name: string }): boolean {
    return this.#loaders.has(type.name);
  }

  add<Result, Options extends object>(
    type: AssetType<Result, Options>,
    loader: AssetLoader<Result, Options>,
  ): () => void {
    if (typeof type?.name !== 'string') refuseArgument('registerLoader', 'type', type, 'a token from defineAssetType');
    if (typeof loader !== 'function') refuseArgument('registerLoader', 'loader', loader, 'a function that loads');
    if (this.has(type)) {
      throw new TickworkError(
        'DUPLICATE_LOADER',
        `registerLoader: "${type.name}" has a loader. Remove that one first.`,
      );
    }
    // A wrapper of its own, so that a stale remover leaves a later registration of the same function alone.
    const registration: AssetLoader<unknown> = (context, options) => loader(context, options);
    this.#loaders.set(type.name, registration);
    return () => {
      if (this.#loaders.get(type.name) === registration) this.#loaders.delete(type.name);
    };
  }

  async load<Result, Options extends object>(
    task: LoadTask,
    type: AssetType<Result, Options>,
    source: FileSource,
    options: object,
    budget: ImageBudget = createImageBudget(this.#services.limits),
  ): Promise<Result> {
    const loader = this.#loaders.get(type?.name) ?? type?.loader;
    if (!loader) {
      throw new TickworkError(
        'UNKNOWN_LOADER',
        `fetch: ${quote(type?.name ?? type)} has no loader. Call registerLoader on this manager, or await the install of the plugin that does.`,
      );
    }
    const files = new Set<FileContent>();
    const result = await loader(this.#createContext(task, type.name, source, files, budget), options);
    // A result that tells of its end keeps its files from being downloaded again until then.
    const onDisposed = (result as Partial<Resource> | null | undefined)?.onDisposed;
    if (onDisposed instanceof Signal && !task.signal.aborted) {
      for (const file of files) {
        retain(file);
        onDisposed.once(() => letGo(file));
      }
    }
    // A loader may hand on what another load made.
    return (originOf(result as object) ? result : noteOrigin(result, type, source, options)) as Result;
  }

  #createContext(
    task: LoadTask,
    typeName: string,
    source: FileSource,
    files: Set<FileContent>,
    budget: ImageBudget,
  ): LoadContext {
    const services = this.#services;
    let origin = source;
    // A project keeps its maps in one folder and their images in another.
    const resolve = (uri: string): Promise<FileSource> => origin.resolve(uri, this.#baseUrl);
    const read = async (uri: string | undefined): Promise<FileContent> => {
      const file = await readFile(services, task, uri === undefined ? source : await resolve(uri));
      if (uri === undefined) origin = file.origin;
      files.add(file);
      if (String.fromCharCode(...file.bytes.subarray(0, LFS_START.length)) === LFS_START) {
        await refuseByFormat(null, 'INVALID_FILE', { bytes: file.bytes, url: file.origin.url });
      }
      return file;
    };
    return {
      url: source.url,
      limits: services.limits,
      signal: task.signal,
      readBytes: async (uri) => (await read(uri)).bytes.slice(),
      readText: async (uri) => decodeText((await read(uri)).bytes),
      readJson: async (uri) => {
        const { bytes, origin } = await read(uri);
        try {
          return parseJson(bytes, origin.url, 'INVALID_FILE', services.limits);
        } catch (error) {
          return refuseByFormat(error, 'INVALID_FILE', { bytes, url: origin.url });
        }
      },
      fetchTexture: (uri, options = {}) =>
        task.spawn(async (part) => loadTexture(services, part, await resolve(uri), options, budget)),
      fetchEnvironment: (uri, options = {}) =>
        task.spawn(async (part) => loadEnvironment(services, part, await resolve(uri), options)),
      fetchModel: (uri, options = {}) =>
        task.spawn(async (part) => loadModel(services, part, await resolve(uri), options)),
      fetch: (type, uri, options = {}) =>
        task.spawn(async (part) => this.load(part, type, await resolve(uri), options, budget)),
      own: (object) => task.own(object),
      share: (produce) =>
        services.shared.obtain(task, `type ${typeName} ${source.key}`, async (production) => {
          const resource = await produce(this.#createContext(production, typeName, source, new Set(), budget));
          return resource instanceof Resource
            ? resource
            : refuseArgument('share', 'the result', resource, 'back a Resource');
        }),
    };
  }
}
