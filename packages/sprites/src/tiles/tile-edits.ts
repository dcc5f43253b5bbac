// A layer's edits as snapshots hold them. The cells that it was made with are not saved, since every process makes those.
import { TickworkError } from '@tickwork/core';
import { keptObject, type SceneNode } from '@tickwork/scene';
import { WeakList } from '../weak-list.js';
import type { Tile } from './tile.js';
import type { TileMap } from './tile-map.js';
import type { Tileset } from './tileset.js';

/** Tiles never change, so another process finds one among its own by what it is. */
export type SavedTile = [self: WeakRef<Tile> | null, signature: string, id: number];

export interface SavedEdits {
  /** For each edited cell its column, its row, and its flags over its place among the tiles, counted from 1. */
  cells: Int32Array;
  tiles: SavedTile[];
}

/** Where to look for a tile, in this order. */
export interface TileSources {
  own: Iterable<Tile>;
  tilesets: readonly Tileset[];
}

/** Every tile and tileset. A tileset makes its tiles only when they are asked for. */
const known = /* @__PURE__ */ new WeakList<Tile | Tileset>();

export function noteTileSource(source: Tile | Tileset): void {
  known.add(source);
}

/** Those of the map that a layer is in. */
export function tilesetsAround(layer: SceneNode): readonly Tileset[] {
  let map = layer.parent;
  while (map && !('tilesets' in map)) map = map.parent;
  return (map as TileMap | null)?.tilesets ?? [];
}

function signatureOf(tile: Tile): string {
  const { id, type, frame, flipBook, tileset } = tile;
  if (tileset) return `${id} of "${tileset.name}"`;
  const { x, y, width, height } = frame.region;
  return `${id} "${type}" of ${flipBook ? `"${flipBook.name}" from ` : ''}${frame.name || [x, y, width, height]}`;
}

export const saveTile = (tile: Tile): SavedTile => [new WeakRef(tile), signatureOf(tile), tile.id];

export function findTile([self, signature, id]: SavedTile, { own, tilesets }: TileSources): Tile {
  const isLike = (tile?: Tile | null): tile is Tile =>
    !!tile?.frame && !tile.frame.texture.disposed && signatureOf(tile) === signature;
  const kept = keptObject(self);
  if (isLike(kept)) return kept;
  const tileOf = (source?: Tile | Tileset): Tile | null | undefined =>
    source && 'getTile' in source ? (source.disposed ? null : source.getTile(id)) : source;
  const near = [...own, ...tilesets.map(tileOf)].find(isLike);
  if (near) return near;
  const textures = new Set([...own].map(({ frame }) => frame.texture));
  const alike = known.toArray().map(tileOf).filter(isLike);
  const tile = alike.find(({ frame }) => textures.has(frame.texture)) ?? alike.at(-1);
  if (tile) return tile;
  throw new TickworkError('UNFINDABLE_OBJECT', `there is no tile ${signature}. Load it first.`);
}
