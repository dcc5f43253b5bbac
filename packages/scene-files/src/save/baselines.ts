// A file holds only how an asset differs from a fresh load of it, so saving loads each asset again. Its bytes are still
// in the asset manager, as long as anything uses them.
import type { AssetManager, AssetType } from '@tickwork/assets';
import { DestroyScope } from '@tickwork/core';
import { type IDisposable, referenceCount } from '@tickwork/lifetime';
import type { AssetOrigin } from '@tickwork/scene';
import { SCENE_FILE } from '../load/load-scene.js';
import { Parts } from '../parts.js';

export class Baselines {
  /** Those that were asked for, and are not loaded yet. */
  readonly missing: Set<AssetOrigin> = new Set();
  readonly parts: Parts = new Parts();
  readonly #loaded = new Map<AssetOrigin, object>();
  readonly #scope = new DestroyScope();

  /** Undefined until {@link fetchMissing} has run. */
  of(origin: AssetOrigin): object | undefined {
    if (!this.#loaded.has(origin)) this.missing.add(origin);
    return this.#loaded.get(origin);
  }

  async fetchMissing(assets: AssetManager): Promise<void> {
    const origins = [...this.missing];
    this.missing.clear();
    await Promise.all(origins.map(async (origin) => this.#loaded.set(origin, await this.#fetch(assets, origin))));
  }

  dispose(): void {
    this.#scope.destroy();
    for (const asset of this.#loaded.values() as Iterable<IDisposable>) {
      if ('dispose' in asset && referenceCount(asset) === 0) asset.dispose();
    }
  }

  async #fetch(assets: AssetManager, { asset, url, options: given }: AssetOrigin): Promise<object> {
    const options = { ...given, scope: this.#scope };
    if (asset.name === 'model') return assets.fetchModel(url, options);
    if (asset.name === 'texture') return assets.fetchTexture(url, options);
    if (asset.name === 'environment') return assets.fetchEnvironment(url, options);
    return assets.fetch((asset.name === SCENE_FILE.name ? SCENE_FILE : asset) as AssetType<object>, url, options);
  }
}
