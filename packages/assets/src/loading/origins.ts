import { type Origin, SceneNode, setOrigin } from '@tickwork/scene';
import type { FileSource } from '../files/file-source.js';
import type { LoadOptions } from '../options.js';

/** An asset whose pieces a scene file can name. */
export interface AssetWithParts {
  /** The pieces by kind, in an order that is the same for each load. */
  readonly parts: Readonly<Record<string, Iterable<{ readonly name: string }>>>;
}

/** A key for each of some named things: its name, and after a `~` its number among those of that name, from the second on. */
export function keysOf(items: Iterable<{ readonly name: string }>): string[] {
  const counts = new Map<string, number>();
  return Array.from(items, ({ name }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return (
      String(name).replace(/[%/~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`) +
      (count > 1 || !name ? `~${count}` : '')
    );
  });
}

/** The pieces of an asset by their paths, such as `materials/Gold`. */
export function partsOf(asset: object): Map<string, object> {
  const parts = new Map<string, object>();
  for (const [kind, listed] of Object.entries((asset as Partial<AssetWithParts>).parts ?? {})) {
    // An asset of the user's may mean something else by `parts`.
    const items = listed?.[Symbol.iterator] ? [...listed].filter((item) => typeof item?.name === 'string') : [];
    for (const [index, key] of keysOf(items).entries()) parts.set(`${kind}/${key}`, items[index]);
  }
  return parts;
}

/** Notes where a load's result and its pieces came from, unless no URL leads there, as for a dropped file. */
export function noteOrigin<Result>(
  result: Result,
  asset: { readonly name: string },
  { key, url }: FileSource,
  { signal: _signal, scope: _scope, onProgress: _onProgress, ...options }: LoadOptions,
): Result {
  if (key !== url || Object(result) !== result) return result;
  const owner: Origin = { asset, url, options };
  for (const [part, item] of partsOf(result as object)) setOrigin(item, { owner, part });
  const isNode = result instanceof SceneNode;
  setOrigin(result as object, isNode ? { owner, part: '', nodes: result.findAll(() => true) } : owner);
  return result;
}
