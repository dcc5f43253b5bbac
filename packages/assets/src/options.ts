import type { DestroyScope } from '@tickwork/core';
import type { EnvironmentOptions, TextureSampling } from '@tickwork/scene';
import type { LocalFile } from './files/local-files.js';
import type { GltfExtension } from './gltf/extension.js';
import type { ImageDecoder } from './images/load-image.js';
import type { AssetLimits } from './limits.js';
import type { LoadProgress } from './loading/progress.js';

/** A URL, which may be relative; in Node also a path; or a File or Blob. */
export type AssetSource = string | URL | Blob;

/** What an {@link AssetManager} is made with. */
export interface AssetManagerOptions {
  /** The folder that relative URLs start from. Default: the page's; in Node the working directory. */
  baseUrl?: string | URL;
  /** Replaces the platform's `fetch`, to add headers or credentials, say. */
  fetch?: (url: string, init: { signal: AbortSignal }) => Promise<Response>;
  /** Default: `createImageBitmap`. Where there is none, or with null, images stay `EncodedImage`s. */
  decodeImage?: ImageDecoder | null;
  /** Asked about each reference that would otherwise be refused, such as one that leaves a model's folder in Node. */
  allowUri?: (url: URL) => boolean;
  /** Changes to the default limits. */
  limits?: Partial<AssetLimits>;
  /** More glTF extensions. One replaces the built-in extension of its name. */
  extensions?: readonly GltfExtension[];
}

/** What every load can be given. */
export interface LoadOptions {
  /** Cancels this load, which then rejects with the signal's reason. Other loads of the same URL go on. */
  signal?: AbortSignal;
  /** When it is destroyed, the load is aborted, or the result, which it holds, is released. */
  scope?: DestroyScope;
  /** Called as bytes arrive, and with a fraction of 1 just before the load resolves. */
  onProgress?: (progress: LoadProgress) => void;
}

/** How a texture is loaded and sampled. */
export interface TextureLoadOptions extends LoadOptions, Partial<TextureSampling> {
  /** Default: the URL. */
  name?: string;
}

/** How an environment is loaded, and what it starts with. */
export interface EnvironmentLoadOptions extends LoadOptions, EnvironmentOptions {}

/** How a model is loaded. */
export interface ModelLoadOptions extends LoadOptions {
  /**
   * By default an image that cannot be decoded is left out with a warning, and one that cannot be fetched refuses the
   * model. With true both refuse it, and with `optional` neither does. False reads no image.
   */
  textures?: boolean | 'optional';
}

/** How a model is read from memory. Without `baseUrl` or `files`, it can refer to no other file. */
export interface ParseModelOptions extends ModelLoadOptions {
  /** What errors and the model call the file. */
  name?: string;
  /** The URL or path of the folder that holds the files it refers to, or of the .gltf or .glb file in it. */
  baseUrl?: string | URL;
  /** The files it refers to, which come before those at `baseUrl`. */
  files?: Iterable<LocalFile>;
}

/** How a model is read from dropped or picked files. */
export interface OpenModelOptions extends ModelLoadOptions {
  /** Which file is the model. Default: the first of {@link findModelPaths}. */
  path?: string;
}
