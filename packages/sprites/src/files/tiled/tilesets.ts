import type { JsonValue } from '@tickwork/assets';
import type { Texture } from '@tickwork/scene';
import { FlipBook } from '../../frames/flip-book.js';
import { SpriteFrame } from '../../frames/sprite-frame.js';
import type { TileGrid } from '../../tiles/grid.js';
import { type MapFields, Tile, type TileOptions } from '../../tiles/tile.js';
import { Tileset } from '../../tiles/tileset.js';
import { readInteger, readList, readName, readNumber, readRecord, readString, sizeOf } from '../lenient.js';
import type { Origin } from './budget.js';
import type { MapFiles } from './map-files.js';
import { readObject, type Surroundings } from './objects.js';
import { mergeProperties, NOTHING, readClass, readFields, readProperties, readPropertyList } from './properties.js';
import { readWangSets } from './wang-sets.js';

type FrameFinder = (id: number) => SpriteFrame | null;

// biome-ignore format: a picture of the nine places
const OBJECT_PIVOTS: Record<string, number[] | null> = {
  unspecified: null,
  topleft: [0, 0], top: [0.5, 0], topright: [1, 0],
  left: [0, 0.5], center: [0.5, 0.5], right: [1, 0.5],
  bottomleft: [0, 1], bottom: [0.5, 1], bottomright: [1, 1],
};

export async function readTileset(files: MapFiles, json: JsonValue, folderUri: string): Promise<Tileset> {
  const origin = { budget: files.budget, folderUri };
  const entries = listTiles(json, origin);
  const oldProperties = readRecord(json.get('tileproperties'));
  // Smaller copies mix neighbouring tiles, which shows as seams.
  const sampling = { ...files.sampling, mipmapFilter: files.sampling.mipmapFilter ?? 'none' };
  const owners = [json, ...entries.values()].filter((owner) => owner.get('image').value);
  const [images, templates] = await Promise.all([
    Promise.all(owners.map((owner) => files.loadImage(owner, folderUri, sampling))),
    files.loadTemplates([...entries.values()].flatMap(listShapes), folderUri, false),
  ]);
  const textures = new Map(owners.map((owner, index) => [owner, images[index]]));
  const sheet = textures.get(json);
  const cutSheet = sheet && divideSheet(json, sheet);
  const frameOf: FrameFinder = (id) => cutSheet?.(id) ?? readOwnFrame(entries.get(id), textures);
  const createTile = fitTiles(json, files.grid);

  // Described tiles are made now, so that what is wrong with one does not wait until a game asks for it.
  const around = { ...origin, templates, findTile: () => ({ tile: null }), grid: readShapeGrid(json) };
  const described = new Map<number, Tile>();
  for (const id of new Set([...entries.keys(), ...oldProperties.keys().map(Number)])) {
    const frame = Number.isInteger(id) && id >= 0 ? frameOf(id) : null;
    if (frame === null) continue;
    const entry = entries.get(id);
    const oldTypes = readRecord(json.get('tilepropertytypes')).get(`${id}`);
    const old = readPropertyList(oldProperties.get(`${id}`), oldTypes, origin);
    const description = entry ? readDescription(entry, frame, around) : { properties: NOTHING };
    const properties = mergeProperties([old, description.properties ?? NOTHING], origin, json);
    const flipBook = entry && readAnimation(entry.get('animation'), frameOf, origin);
    described.set(id, createTile(frame, flipBook ?? frame, { id, ...description, properties }));
  }

  const tileset = new Tileset({
    textures: [...new Set(images)],
    type: readString(json.get('class')),
    properties: readProperties(json, origin),
    wangSets: readWangSets(json, entries, origin),
    fields: readFields(json),
    objectPivot: OBJECT_PIVOTS[readName(json.get('objectalignment'), Object.keys(OBJECT_PIVOTS))],
    create: tileMaker(described, cutSheet, createTile),
  });
  tileset.name = json.name;
  return files.context.own(tileset);
}

/** Apart, so that a tileset does not hold all that its reading used. */
function tileMaker(
  described: Map<number, Tile>,
  cutSheet: FrameFinder | undefined,
  createTile: ReturnType<typeof fitTiles>,
) {
  return (id: number): Tile | null => {
    const frame = described.has(id) ? null : cutSheet?.(id);
    return frame ? createTile(frame, frame, { id, properties: NOTHING }) : (described.get(id) ?? null);
  };
}

/** Before version 1.2 they were a record by id. */
function listTiles(json: JsonValue, { budget }: Origin): Map<number, JsonValue> {
  const list = json.get('tiles');
  budget.spend('tile', Math.max(sizeOf(list.value), sizeOf(json.get('tileproperties').value)), list);
  return new Map(
    Array.isArray(list.value)
      ? list.items().map((entry) => [readInteger(entry.get('id'), 0), entry])
      : list.keys().map((id) => [Number(id), list.get(id)]),
  );
}

function listShapes(entry: JsonValue): JsonValue[] {
  return readList(readRecord(entry.get('objectgroup')).get('objects'));
}

/** Returns what makes a tile of the size and at the offset that its tileset asks for. */
function fitTiles(json: JsonValue, { tileWidth, tileHeight }: TileGrid) {
  const [x, y] = ['x', 'y'].map((key) => readNumber(readRecord(json.get('tileoffset')).get(key), 0));
  const fillsCell = json.get('tilerendersize').value === 'grid';
  const keepsShape = json.get('fillmode').value === 'preserve-aspect-fit';
  const offset = { x, y };
  return (frame: SpriteFrame, picture: SpriteFrame | FlipBook, options: TileOptions): Tile => {
    const [roomX, roomY] = fillsCell ? [tileWidth, tileHeight] : [frame.width, frame.height];
    const scale = Math.min(roomX / frame.width, roomY / frame.height);
    const [width, height] = keepsShape ? [frame.width * scale, frame.height * scale] : [roomX, roomY];
    const [spareX, spareY] = [(roomX - width) / 2, (roomY - height) / 2];
    // Tiled scales the offset with the picture.
    const offsetX = x * (width / frame.width) + spareX;
    const offsetY = y * (height / frame.height) - spareY;
    const tile = new Tile(picture, { width, height, offsetX, offsetY, ...options });
    tile.transposedOffset = spareY - spareX;
    if (keepsShape) tile.shapeOffset = offset;
    return tile;
  };
}

/** The shapes of an isometric tileset are drawn on one cell, at the bottom of each tile. */
function readShapeGrid(json: JsonValue): TileGrid | undefined {
  const grid = readRecord(json.get('grid'));
  if (grid.get('orientation').value !== 'isometric') return undefined;
  const [tileWidth, tileHeight] = ['width', 'height'].map((key) =>
    readSize(readInteger(grid.get(key), 0) > 0 ? grid.get(key) : json.get(`tile${key}`)),
  );
  return { orientation: 'isometric', tileWidth, tileHeight, originX: tileWidth / 2 };
}

function readDescription(entry: JsonValue, frame: SpriteFrame, around: Surroundings): TileOptions {
  const offset = around.grid && { x: 0, y: frame.height - around.grid.tileHeight };
  // Until version 1.1 a tile's shapes could have properties in common, which Tiled now gives to the tile.
  const ofShapes = readProperties(readRecord(entry.get('objectgroup')), around);
  return {
    type: readClass(entry),
    probability: readNumber(entry.get('probability'), 1),
    properties: mergeProperties([ofShapes, readProperties(entry, around)], around, entry),
    shapes: listShapes(entry).map((shape) => readObject(shape, { ...around, offset })),
    fields: entry.value as MapFields,
  };
}

/** By the image's own size, as in Tiled: `columns` is stale once the image has been widened. */
function divideSheet(json: JsonValue, texture: Texture): FrameFinder {
  const [width, height] = ['tilewidth', 'tileheight'].map((key) => readSize(json.get(key)));
  const [margin, spacing] = ['margin', 'spacing'].map((key) => Math.max(readInteger(json.get(key), 0), 0));
  const columns = Math.floor((texture.width - margin + spacing) / (width + spacing));
  return (id) => {
    const x = margin + (id % columns) * (width + spacing);
    const y = margin + Math.floor(id / columns) * (height + spacing);
    const fits = id >= 0 && columns > 0 && y + height <= texture.height;
    return fits ? new SpriteFrame(texture, { x, y, width, height }) : null;
  };
}

/** A tile of a collection has an image of its own, or a part of one. Any of that part beyond the image is empty. */
function readOwnFrame(entry: JsonValue | undefined, textures: ReadonlyMap<JsonValue, Texture>): SpriteFrame | null {
  const texture = entry && textures.get(entry);
  if (!entry || !texture) return null;
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((key) => Math.max(readInteger(entry.get(key), 0), 0));
  const trim = { x: 0, y: 0, width: width || texture.width, height: height || texture.height };
  const [left, top] = [Math.min(x, texture.width), Math.min(y, texture.height)];
  const size = {
    width: Math.min(trim.width, texture.width - left),
    height: Math.min(trim.height, texture.height - top),
  };
  return entry.attempt(() => new SpriteFrame(texture, { x: left, y: top, ...size, trim }));
}

/** In seconds. Tiled stays for good on a frame that has no duration. */
const FOR_GOOD = 2 ** 40;

function readAnimation(list: JsonValue, frameOf: FrameFinder, { budget }: Origin): FlipBook | null {
  budget.spend('frame', sizeOf(list.value), list);
  const frames: SpriteFrame[] = [];
  const durations: number[] = [];
  for (const step of readList(list)) {
    const frame = frameOf(readInteger(step.get('tileid'), 0));
    if (frame === null) {
      step.get('tileid').warn('this tileset has no such tile, so the animation goes without it.');
      continue;
    }
    const seconds = readInteger(step.get('duration'), 0) / 1000;
    frames.push(frame);
    durations.push(seconds > 0 ? seconds : FOR_GOOD);
    if (seconds <= 0) break;
  }
  return frames.length === 0 ? null : new FlipBook(frames, { durations });
}

export function readSize(place: JsonValue): number {
  const size = readInteger(place);
  return size > 0 ? size : place.expected('a size of at least 1');
}
