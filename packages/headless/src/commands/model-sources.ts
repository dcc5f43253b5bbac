import { stat } from 'node:fs/promises';
import type { AssetManager, Model } from '@tickwork/assets';
import { setLogSink } from '@tickwork/core';
import { flushPendingDisposals } from '@tickwork/lifetime';

/** The same for every name of a regular file, whatever its links and case. Null for anything else. */
async function identify(path: string): Promise<string | null> {
  const found = await stat(path.startsWith('file:') ? new URL(path) : path, { bigint: true }).catch(() => null);
  return found?.isFile() ? `${found.dev}:${found.ino}` : null;
}

/** The models of one run and their textures, none of which a picture may replace. */
export class ModelSources {
  readonly #identities = new Set<string | null>();
  readonly #unread: Set<string>;
  readonly #assets: AssetManager;

  /** @param assets Reads ahead. It need not decode images, and its warnings are not shown. */
  constructor(inputs: readonly string[], assets: AssetManager) {
    this.#unread = new Set(inputs);
    this.#assets = assets;
  }

  async add(input: string, model: Model): Promise<void> {
    this.#unread.delete(input);
    for (const path of [input, ...model.textures.map(({ image }) => image.name)]) {
      this.#identities.add(await identify(path));
    }
  }

  /** The first call reads the models that have not had their turn, so a run that replaces nothing reads each once. */
  async has(path: string): Promise<boolean> {
    const sink = setLogSink(() => {});
    try {
      for (const input of this.#unread) await this.#readAhead(input);
    } finally {
      setLogSink(sink);
    }
    const identity = await identify(path);
    return identity !== null && this.#identities.has(identity);
  }

  async #readAhead(input: string): Promise<void> {
    this.#unread.delete(input);
    const identity = await identify(input);
    // A model from the network uses no local file.
    if (identity === null) return;
    this.#identities.add(identity);
    // A failure is reported in the model's own turn.
    const model = await this.#assets.fetchModel(input, { textures: 'optional' }).catch(() => null);
    if (model) await this.add(input, model);
    model?.dispose();
    flushPendingDisposals();
  }
}
