// A layer's edits as snapshots hold them. The cells that it was made with are not saved, since every process makes those.
import { TickworkError } from '@tickwork/core';
import { keptObject } from '@tickwork/scene';
import { WeakList } from '../weak-list.js';
import type { Tile } from './tile.js';
import type { Tileset } from './tileset.js';

/** Tiles never change, so another process finds one among its own by what it is. */
type SavedTile = [self: WeakRef<Tile> | null, signature: string, id: number];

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
const tilesetNames = /* @__PURE__ */ new WeakMap<Tile, string>();

export function noteTileSource(source: Tile | Tileset): void {
  known.add(source);
}

export function noteTileset(tile: Tile, { name }: Tileset): void {
  tilesetNames.set(tile, name);
}

function signatureOf(tile: Tile): string {
  const { id, type, frame, flipBook } = tile;
  if (tilesetNames.has(tile)) return `${id} of "${tilesetNames.get(tile)}"`;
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
