import type { JsonValue, LoadContext } from '@tickwork/assets';
import type { Texture } from '@tickwork/scene';
import type { TileGrid } from '../../tiles/grid.js';
import type { Tile } from '../../tiles/tile.js';
import { INDEX_BITS } from '../../tiles/tile-layer.js';
import type { Tileset } from '../../tiles/tileset.js';
import { readInteger, readString } from '../lenient.js';
import { blaming, fetchImage, folderOf, type SheetSampling, uriOfPath } from '../reading.js';
import { Budget } from './budget.js';
import { applyColorKey } from './color-key.js';
import type { Template, TileFinder } from './objects.js';
import { readColor, readProperties } from './properties.js';
import { readTileset } from './tilesets.js';
import { readTiledFile } from './xml.js';

/** The tilesets, templates and images of one map. Each is read once, however many name it. */
export class MapFiles {
  readonly budget: Budget = new Budget();
  /** With those that only templates name. */
  readonly tilesets: Set<Tileset> = new Set();

  readonly #external = new Map<string, Promise<Tileset>>();
  readonly #templates = new Map<string, Promise<Template>>();
  readonly #images = new Map<string, Promise<Texture>>();
  readonly #usedTiles = new Set<Tile>();
  #hasWarnedOfTiles = false;

  constructor(
    readonly context: LoadContext,
    readonly sampling: SheetSampling,
    readonly grid: TileGrid,
  ) {}

  /** Loads the embedded or external tilesets that a map or a template lists. */
  async loadTilesets(entries: JsonValue[], folderUri: string): Promise<{ tilesets: Tileset[]; findTile: TileFinder }> {
    const firstIds = entries.map((entry) => readInteger(entry.get('firstgid')));
    const tilesets = await Promise.all(entries.map((entry) => this.#loadTileset(entry, folderUri)));
    for (const tileset of tilesets) this.tilesets.add(tileset);
    const order = [...firstIds.keys()].sort((one, other) => firstIds[one] - firstIds[other]);
    const findTile: TileFinder = (flaggedId, place) => {
      const id = flaggedId & INDEX_BITS;
      let low = 0;
      for (let high = order.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (firstIds[order[middle]] <= id) low = middle + 1;
        else high = middle;
      }
      const tileset = tilesets[order[low - 1]];
      const tile = tileset?.getTile(id - firstIds[order[low - 1]]) ?? null;
      this.#noteUse(tile, id, place);
      return { tile, tileset };
    };
    return { tilesets, findTile };
  }

  /**
   * Loads the templates that some objects name, by the paths that they give.
   * @param hasTiles False for a tile's shapes, whose templates could otherwise wait for the tileset that they are in.
   */
  async loadTemplates(objects: JsonValue[], folderUri: string, hasTiles: boolean): Promise<Map<unknown, Template>> {
    const places = new Map<unknown, JsonValue>();
    for (const object of objects) {
      const place = object.get('template');
      if (!place.value) continue;
      places.set(place.value, place);
      place.requireWithin('files', places.size);
    }
    const load = async (place: JsonValue): Promise<[unknown, Template]> => {
      const uri = uriOfPath(place.string(), folderUri);
      const read = (): Promise<Template> => this.#readTemplate(place, uri, hasTiles);
      return [place.value, await once(this.#templates, `${hasTiles} ${uri}`, place, read)];
    };
    return new Map(await Promise.all([...places.values()].map(load)));
  }

  /** Loads the image of a tileset, a tile or a layer, less its transparent colour. */
  async loadImage(owner: JsonValue, folderUri: string, sampling: SheetSampling): Promise<Texture> {
    const place = owner.get('image');
    const uri = uriOfPath(place.string(), folderUri);
    const color = readColor(owner.get('transparentcolor'));
    return once(this.#images, `${color} ${sampling.mipmapFilter} ${uri}`, place, async () => {
      const texture = await fetchImage(this.context, place, uri, sampling);
      if (color === null) return texture;
      this.budget.spendBytes(texture.width * texture.height * 4, place);
      applyColorKey(texture, color);
      return texture;
    });
  }

  async #loadTileset(entry: JsonValue, folderUri: string): Promise<Tileset> {
    const place = entry.get('source');
    // What starts with a colon is built into Tiled, as the tiles of its automapping rules are.
    if (!place.value || readString(place).startsWith(':/')) return readTileset(this, entry, folderUri);
    const uri = uriOfPath(place.string(), folderUri);
    return once(this.#external, uri, place, async () => readTileset(this, await this.#read(place, uri), folderOf(uri)));
  }

  async #readTemplate(place: JsonValue, uri: string, hasTiles: boolean): Promise<Template> {
    const json = await this.#read(place, uri);
    const folderUri = folderOf(uri);
    const entries = hasTiles && json.get('tileset').exists ? [json.get('tileset')] : [];
    const { findTile } = await this.loadTilesets(entries, folderUri);
    const object = json.get('object');
    const properties = readProperties(object, { budget: this.budget, folderUri });
    return { object, properties, findTile, points: new Map() };
  }

  #read(place: JsonValue, uri: string): Promise<JsonValue> {
    return blaming(place, this.context, readTiledFile(this.context, uri));
  }

  #noteUse(tile: Tile | null, id: number, place: JsonValue): void {
    if (tile === null) {
      this.budget.spend('object', 1, place);
      if (!this.#hasWarnedOfTiles) place.warn(`no tileset has the tile ${id}, so it and any like it are left out.`);
      this.#hasWarnedOfTiles = true;
    } else if (!this.#usedTiles.has(tile)) {
      this.budget.spend('tile', 1, place);
      this.#usedTiles.add(tile);
    }
  }
}

function once<Result>(files: Map<string, Result>, key: string, place: JsonValue, read: () => Result): Result {
  if (!files.has(key)) {
    place.requireWithin('files', files.size + 1);
    files.set(key, read());
  }
  return files.get(key) as Result;
}
