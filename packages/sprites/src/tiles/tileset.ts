import { release, retain } from '@tickwork/lifetime';
import { Resource, type Texture } from '@tickwork/scene';
import type { MapFields, MapProperties, Tile } from './tile.js';
import { noteTileSource } from './tile-edits.js';

/** One terrain of a {@link WangSet}. */
export interface WangColor {
  /** May be empty. */
  readonly name: string;
  /** Its class in Tiled. */
  readonly type: string;
  /** As a CSS colour; null for a terrain from before Tiled 1.5. */
  readonly color: string | null;
  /** The tile that stands for it in Tiled, or -1. */
  readonly tileId: number;
  /** How often Tiled picks it at random, against the others. */
  readonly probability: number;
  /** Its custom properties. */
  readonly properties: MapProperties;
}

/** Which terrain lies at each edge and corner of some tiles. */
export interface WangSet extends Pick<WangColor, 'name' | 'type' | 'tileId' | 'properties'> {
  /** What its tiles are matched by. */
  readonly kind: 'corner' | 'edge' | 'mixed';
  /** Its terrains. */
  readonly colors: readonly WangColor[];
  /** By tile id, eight edges and corners clockwise from the top edge. 1 is the first of `colors`, and 0 is none. */
  readonly tiles: ReadonlyMap<number, readonly number[]>;
}

/** @internal */
export interface TilesetParts extends Pick<Tileset, 'type' | 'properties' | 'wangSets' | 'fields' | 'objectPivot'> {
  textures: readonly Texture[];
  create(id: number): Tile | null;
}

/** The tiles of one of Tiled's tilesets. It holds their textures. */
export class Tileset extends Resource {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Its class in Tiled. */
  readonly type: string;
  /** Its custom properties. */
  readonly properties: MapProperties;
  /** Its terrain sets. */
  readonly wangSets: readonly WangSet[];
  /** As it was saved, with its `tilecount`, `grid` and `transformations`, say. */
  readonly fields: MapFields;
  /** @internal The point of a tile object that Tiled's position names, as fractions; null for the map's default. */
  readonly objectPivot: readonly number[] | null;

  readonly #textures: readonly Texture[];
  readonly #create: (id: number) => Tile | null;
  readonly #tiles = new Map<number, Tile | null>();

  /** @internal Tiles are made when they are asked for, since a map uses few of a large sheet's. */
  constructor(parts: TilesetParts) {
    super();
    this.#textures = parts.textures.map((texture) => retain(texture));
    this.type = parts.type;
    this.properties = parts.properties;
    this.wangSets = parts.wangSets;
    this.fields = parts.fields;
    this.objectPivot = parts.objectPivot;
    this.#create = parts.create;
    noteTileSource(this);
  }

  /** The tile that has an id in Tiled; null if there is none. */
  getTile(id: number): Tile | null {
    if (!this.#tiles.has(id)) this.#tiles.set(id, Number.isInteger(id) && id >= 0 ? this.#create(id) : null);
    const tile = this.#tiles.get(id) ?? null;
    if (tile) Object.assign(tile, { tileset: this });
    return tile;
  }

  protected override onDispose(): void {
    for (const texture of this.#textures) release(texture);
    super.onDispose();
  }
}
