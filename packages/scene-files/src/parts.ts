// The pieces of assets and prefabs, by the paths that a file's `part` gives.
import { keysOf, type Model, partsOf } from '@tickwork/assets';
import { type Origin, originOf, type PartOrigin } from '@tickwork/scene';
import type { Tile, Tileset } from '@tickwork/sprites';
import { SceneFile } from './scene-file.js';

export class Parts {
  readonly #byOwner = new Map<object, ReadonlyMap<string, object>>();

  of(owner: object): ReadonlyMap<string, object> {
    if (!this.#byOwner.has(owner))
      this.#byOwner.set(owner, owner instanceof SceneFile ? owner.resources : partsOf(owner));
    return this.#byOwner.get(owner) as ReadonlyMap<string, object>;
  }

  /** A tileset makes its tiles on demand, so `tilesets/Ground/5` is in no list. */
  find(owner: object, path: string): object | undefined {
    const [, tileset, id] = /^(tilesets\/[^/]*)\/(\d+)$/.exec(path) ?? [];
    const parts = this.of(owner);
    return parts.get(path) ?? (parts.get(tileset) as Tileset | undefined)?.getTile?.(Number(id)) ?? undefined;
  }
}

/** Like `originOf`, and for the tiles of maps too. */
export function sourceOf(object: object): Origin | null {
  const { tileset, id } = object as Partial<Tile>;
  const origin = tileset && (originOf(tileset) as PartOrigin | null);
  return origin && tileset.getTile(id as number) === object
    ? { owner: origin.owner, part: `${origin.part}/${id}` }
    : originOf(object);
}

/** A model's scenes are called by their names, which outlast a new order. */
export const listScenePaths = ({ scenes }: Model): string[] =>
  keysOf(scenes).map((key, index) => `scenes/${/^(~|\d+$)/.test(key) ? index : key}`);
