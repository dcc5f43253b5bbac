import { release, retain } from '@tickwork/lifetime';
import { Resource, type Texture } from '@tickwork/scene';
import type { MapProperties, Tile } from './tile.js';

/** The tiles of one of Tiled's tilesets. It holds their textures. */
export class Tileset extends Resource {
  /** Its custom properties. */
  readonly properties: MapProperties;
  /** @internal The point of a tile object that Tiled's position names, as fractions; null for the map's default. */
  readonly objectPivot: readonly number[] | null;

  readonly #textures: readonly Texture[];
  readonly #create: (id: number) => Tile | null;
  readonly #tiles = new Map<number, Tile | null>();

  /** @internal Tiles are made when they are asked for, since a map uses few of a large sheet's. */
  constructor(
    textures: readonly Texture[],
    properties: MapProperties,
    objectPivot: readonly number[] | null,
    create: (id: number) => Tile | null,
  ) {
    super();
    this.#textures = textures.map((texture) => retain(texture));
    this.properties = properties;
    this.objectPivot = objectPivot;
    this.#create = create;
  }

  /** The tile that has an id in Tiled; null if there is none. */
  getTile(id: number): Tile | null {
    if (!this.#tiles.has(id)) this.#tiles.set(id, Number.isInteger(id) && id >= 0 ? this.#create(id) : null);
    return this.#tiles.get(id) ?? null;
  }

  protected override onDispose(): void {
    for (const texture of this.#textures) release(texture);
    super.onDispose();
  }
}
