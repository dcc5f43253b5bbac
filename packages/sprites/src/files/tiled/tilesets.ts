import { type AssetType, defineAssetType, type JsonValue, type LoadContext } from '@tickwork/assets';
import type { Texture } from '@tickwork/scene';
import { FlipBook } from '../../frames/flip-book.js';
import { SpriteFrame } from '../../frames/sprite-frame.js';
import type { TileGrid } from '../../tiles/grid.js';
import { shapeKeepers } from '../../tiles/object-layer.js';
import { Tile, type TileOptions } from '../../tiles/tile.js';
import { INDEX_BITS } from '../../tiles/tile-layer.js';
import { Tileset } from '../../tiles/tileset.js';
import { blaming, fetchImage, type SheetSampling, uriOfPath } from '../reading.js';
import { applyColorKey } from './color-key.js';
import { readObject, type TileFinder } from './objects.js';
import { readClass, readProperties } from './properties.js';
import { readTiledFile } from './xml.js';

export interface TilesetOptions extends SheetSampling {
  grid: TileGrid;
}

/** A file of its own is a load of its own, so that its images are found beside it. */
const TILESET: AssetType<Tileset, TilesetOptions> = /* @__PURE__ */ defineAssetType(
  'tiled-tileset',
  async (context, options) => readTileset(context, await readTiledFile(context), options as TilesetOptions),
);

// biome-ignore format: a picture of the nine places
const OBJECT_PIVOTS = {
  topleft: [0, 0], top: [0.5, 0], topright: [1, 0],
  left: [0, 0.5], center: [0.5, 0.5], right: [1, 0.5],
  bottomleft: [0, 1], bottom: [0.5, 1], bottomright: [1, 1],
  unspecified: null,
};

/** Loads the embedded or external tilesets that a map or a template lists. */
export async function loadTilesets(
  context: LoadContext,
  entries: JsonValue[],
  options: TilesetOptions,
): Promise<{ tilesets: Tileset[]; findTile: TileFinder }> {
  const firstIds = entries.map((entry) => entry.get('firstgid').integer());
  const load = async (entry: JsonValue): Promise<Tileset> => {
    const source = entry.get('source');
    if (!source.exists) return readTileset(context, entry, options);
    return blaming(source, context, context.fetch(TILESET, uriOfPath(source.string()), options));
  };
  const tilesets = await Promise.all(entries.map(load));
  const highestFirst = [...firstIds.keys()].sort((one, other) => firstIds[other] - firstIds[one]);
  const findTile: TileFinder = (flaggedId, place) => {
    const id = flaggedId & INDEX_BITS;
    const index = highestFirst.find((candidate) => firstIds[candidate] <= id) ?? -1;
    const tile = tilesets[index]?.getTile(id - firstIds[index]);
    return tile ? { tile, tileset: tilesets[index] } : place.fail(`no tileset has the tile ${id}.`);
  };
  return { tilesets, findTile };
}

async function readTileset(context: LoadContext, json: JsonValue, options: TilesetOptions): Promise<Tileset> {
  const list = json.get('tiles');
  const entries = new Map(
    Array.isArray(list.value)
      ? list.items().map((entry) => [entry.get('id').integer(), entry])
      : list.keys().map((id) => [Number(id), list.get(id)]),
  );
  const images = [json, ...entries.values()].map((owner) => owner.get('image')).filter((image) => image.value);
  const places = new Map(images.map((image) => [image.string(), image]));
  json.requireWithin('files', places.size);
  // Smaller copies mix neighbouring tiles, which shows as seams.
  const sampling = { ...options, mipmapFilter: options.mipmapFilter ?? 'none' };
  const textures = new Map(
    await Promise.all(
      [...places].map(async ([path, place]) => [path, await fetchImage(context, place, sampling)] as const),
    ),
  );

  const sheet = textures.get(json.get('image').string(''));
  if (sheet) applyColorKey(sheet, json.get('transparentcolor'));
  const frameOf = sheet ? divideSheet(json, sheet) : (id: number) => readOwnFrame(entries.get(id), textures);
  const offsetX = json.get('tileoffset').get('x').number(0);
  const offsetY = json.get('tileoffset').get('y').number(0);
  const fillsCell = json.get('tilerendersize').value === 'grid';
  const keepsShape = json.get('fillmode').value === 'preserve-aspect-fit';
  const createTile = (id: number): Tile | null => {
    const frame = frameOf(id);
    if (frame === null) return null;
    const entry = entries.get(id);
    const { tileWidth, tileHeight } = options.grid;
    const [roomX, roomY] = fillsCell ? [tileWidth, tileHeight] : [frame.width, frame.height];
    const fit = Math.min(roomX / frame.width, roomY / frame.height);
    const [width, height] = keepsShape ? [frame.width * fit, frame.height * fit] : [roomX, roomY];
    // Tiled scales the offset with the picture.
    const size = {
      width,
      height,
      offsetX: offsetX * (width / frame.width) + (roomX - width) / 2,
      offsetY: offsetY * (height / frame.height) - (roomY - height) / 2,
    };
    const description = entry && readDescription(entry);
    const flipBook = entry && readAnimation(entry.get('animation'), frameOf);
    const tile = new Tile(flipBook ?? frame, { id, ...size, ...description });
    if (keepsShape) shapeKeepers.set(tile, { x: offsetX, y: offsetY });
    return tile;
  };

  const objectPivot = json.get('objectalignment').choice(OBJECT_PIVOTS, 'unspecified');
  const tileset = context.own(new Tileset([...textures.values()], readProperties(json), objectPivot, createTile));
  tileset.name = json.name;
  // What is wrong with a described tile shows now, not when a game first asks for it.
  for (const id of entries.keys()) tileset.getTile(id);
  return tileset;
}

function readDescription(entry: JsonValue): TileOptions {
  const findTile: TileFinder = (_, place) => place.fail("a tile's shape cannot be a tile.");
  const shapes = entry
    .get('objectgroup')
    .get('objects')
    .items()
    .map((shape) => readObject(shape, { findTile }));
  return { type: readClass(entry), properties: readProperties(entry), shapes };
}

function divideSheet(json: JsonValue, texture: Texture): (id: number) => SpriteFrame | null {
  const [width, height] = ['tilewidth', 'tileheight'].map((key) => readSize(json.get(key)));
  const [margin, spacing] = ['margin', 'spacing'].map((key) => json.get(key).integer(0));
  const columns = json.get('columns').integer(0) || Math.floor((texture.width - margin + spacing) / (width + spacing));
  return (id) => {
    const x = margin + (id % columns) * (width + spacing);
    const y = margin + Math.floor(id / columns) * (height + spacing);
    const fits = columns > 0 && x + width <= texture.width && y + height <= texture.height;
    return fits ? new SpriteFrame(texture, { x, y, width, height }) : null;
  };
}

/** A tile of a collection has an image of its own, or a part of one. */
function readOwnFrame(entry: JsonValue | undefined, textures: ReadonlyMap<string, Texture>): SpriteFrame | null {
  const texture = entry && textures.get(entry.get('image').string(''));
  if (!entry || !texture) return null;
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((key) => entry.get(key).integer(0) || undefined);
  return entry.attempt(() => new SpriteFrame(texture, { x, y, width, height }));
}

function readAnimation(list: JsonValue, frameOf: (id: number) => SpriteFrame | null): FlipBook | null {
  const steps = list.items().filter((step) => step.get('duration').number() > 0);
  if (steps.length === 0) return null;
  const frames = steps.map(
    (step) => frameOf(step.get('tileid').integer()) ?? step.get('tileid').expected('a tile of this tileset'),
  );
  return new FlipBook(frames, { durations: steps.map((step) => step.get('duration').number() / 1000) });
}

export function readSize(place: JsonValue): number {
  return place.integer() || place.expected('a size of at least 1');
}
