import type { IDisposable } from '@tickwork/lifetime';
import type { Environment, Resource, Texture } from '@tickwork/scene';
import type { AssetLimits } from '../limits.js';
import type { Model } from '../model.js';
import type { EnvironmentLoadOptions, LoadOptions, ModelLoadOptions, TextureLoadOptions } from '../options.js';

/** A typed token for a kind of asset. Tokens of one name are the same token. */
export interface AssetType<Result, Options extends object = object> {
  /** What the token is compared by. */
  readonly name: string;
  /** What loads it, unless a manager has another registered. */
  readonly loader?: AssetLoader<Result, Options>;
  /** Never set: it only carries the types. */
  readonly signature?: (options: Options) => Result;
}

/** Makes the token for assets that load as a `Result`, with `Options` of their own. With a `loader` it needs no registering. */
export function defineAssetType<Result, Options extends object = object>(
  name: string,
  loader?: AssetLoader<Result, Options>,
): AssetType<Result, Options> {
  return loader ? { name, loader } : { name };
}

/** Makes one caller's result. It runs for each load; what loads have in common goes through {@link LoadContext.share}. */
export type AssetLoader<Result, Options extends object = object> = (
  context: LoadContext,
  options: Partial<Options>,
) => Result | Promise<Result>;

/**
 * What a loader works with. A `uri` is relative to the file being loaded. All that goes through here counts in the
 * load's progress, obeys the manager's limits and `allowUri`, and is aborted and freed if the load fails.
 */
export interface LoadContext {
  /** The URL or path of the file. */
  readonly url: string;
  /** What the manager lets a file ask for. */
  readonly limits: Readonly<AssetLimits>;
  /** Aborts when the load ends, for whatever reason. */
  readonly signal: AbortSignal;
  /** The file, or one that it refers to. The bytes are a copy, and the loader's to change or transfer. */
  readBytes(uri?: string): Promise<Uint8Array<ArrayBuffer>>;
  /** Like {@link readBytes}, as text. */
  readText(uri?: string): Promise<string>;
  /** Like {@link readBytes}, as parsed JSON. */
  readJson(uri?: string): Promise<unknown>;
  /** Loads a texture, which becomes the loader's if the load succeeds. */
  fetchTexture(uri: string, options?: Omit<TextureLoadOptions, keyof LoadOptions>): Promise<Texture>;
  /** Loads an environment, as a part of this load. */
  fetchEnvironment(uri: string, options?: Omit<EnvironmentLoadOptions, keyof LoadOptions>): Promise<Environment>;
  /** Loads a model, which becomes the loader's if the load succeeds. */
  fetchModel(uri: string, options?: Omit<ModelLoadOptions, keyof LoadOptions>): Promise<Model>;
  /** Loads an asset of a registered type, which becomes the loader's if the load succeeds. */
  fetch<Result, Options extends object>(
    type: AssetType<Result, Options>,
    uri: string,
    options?: Partial<Options>,
  ): Promise<Result>;
  /** Has `object` disposed if the load fails, and returns it. */
  own<Owned extends IDisposable>(object: Owned): Owned;
  /**
   * Runs `produce` once for this type and URL, for as long as its resource lives. Return a result that holds the
   * resource, not the resource itself. `produce` must use the context that it is given: it outlives any one caller.
   */
  share<Shared extends Resource>(produce: (context: LoadContext) => Shared | Promise<Shared>): Promise<Shared>;
}
