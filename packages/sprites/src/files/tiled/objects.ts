import type { JsonValue } from '@tickwork/assets';
import type { TileGrid } from '../../tiles/grid.js';
import type { MapFields, MapObject, MapPoint, MapProperties, MapTextStyle, Tile } from '../../tiles/tile.js';
import { FLIP_DIAGONAL, FLIP_X, FLIP_Y } from '../../tiles/tile-layer.js';
import type { Tileset } from '../../tiles/tileset.js';
import { readFlag, readInteger, readName, readNumber, readString } from '../lenient.js';
import type { Origin } from './budget.js';
import { mergeProperties, NOTHING, readClass, readColor, readProperties } from './properties.js';

/** Finds what a global id names. There is no tile if its tileset has since lost it. */
export type TileFinder = (id: number, place: JsonValue) => { tile: Tile | null; tileset?: Tileset };

/** What an object is made from, besides its own fields. */
export interface Template {
  readonly object: JsonValue;
  readonly properties: MapProperties;
  readonly findTile: TileFinder;
  /** Its points on each grid, which all its objects share. */
  readonly points: Map<TileGrid | undefined, readonly MapPoint[]>;
}

/** Where an object is. */
export interface Surroundings extends Origin {
  readonly findTile: TileFinder;
  /** By the paths that the objects give. */
  readonly templates: ReadonlyMap<unknown, Template>;
  readonly grid?: TileGrid;
  readonly offset?: MapPoint;
}

const SHAPES = ['text', 'point', 'capsule', 'ellipse', 'polyline', 'polygon'] as const;
const NO_POINTS: readonly MapPoint[] = /* @__PURE__ */ Object.freeze([]);

export function readObject(json: JsonValue, around: Surroundings): MapObject {
  const { grid, offset } = around;
  const template = around.templates.get(json.get('template').value);
  const base = template?.object ?? json;
  const field = (name: string): JsonValue => (json.get(name).exists ? json : base).get(name);
  around.budget.spend('object', 1, json);

  const ownId = readInteger(json.get('gid'), 0);
  const id = ownId || readInteger(base.get('gid'), 0);
  const found = id === 0 ? null : (template && !ownId ? template : around).findTile(id, field('gid'));
  const tile = found?.tile ?? null;
  const ownShape = shapeOf(json);
  const shape = found ? 'tile' : (ownShape ?? (template && shapeOf(base)) ?? 'rectangle');
  const width = readNumber(json.get('width'), 0) || readNumber(base.get('width'), 0) || (tile?.frame.width ?? 0);
  const height = readNumber(json.get('height'), 0) || readNumber(base.get('height'), 0) || (tile?.frame.height ?? 0);
  const rotation = readNumber(field('rotation'), 0) * (Math.PI / 180);

  let points = NO_POINTS;
  if (shape === 'polygon' || shape === 'polyline') {
    const shared = ownShape ? undefined : template?.points;
    points = shared?.get(grid) ?? readPoints(field(shape), around);
    shared?.set(grid, points);
  }

  const position = project(json, grid);
  const [pivotX, pivotY] = found
    ? (found.tileset?.objectPivot ?? [grid?.orientation === 'isometric' ? 0.5 : 0, 1])
    : [0, 0];
  const [cosine, sine] = turn(rotation);
  const anchorY = position.y + (offset?.y ?? 0);
  const inherited = [tile?.properties ?? NOTHING, template?.properties ?? NOTHING];
  const object: MapObject = {
    id: readInteger(json.get('id'), 0),
    name: json.name || base.name,
    type: readClass(json) || readClass(base) || (tile?.type ?? ''),
    shape,
    x: position.x + (grid?.originX ?? 0) + (offset?.x ?? 0) - pivotX * width * cosine + pivotY * height * sine,
    y: anchorY - pivotX * width * sine - pivotY * height * cosine,
    width,
    height,
    rotation,
    visible: readFlag(field('visible'), true),
    opacity: readOpacity(field('opacity')),
    points,
    tile,
    flipX: (id & FLIP_X) !== 0,
    flipY: (id & FLIP_Y) !== 0,
    flipDiagonal: (id & FLIP_DIAGONAL) !== 0,
    text: shape === 'text' ? readString(field('text').get('text')) : '',
    textStyle: shape === 'text' ? readTextStyle(field('text')) : null,
    properties: mergeProperties([...inherited, readProperties(json, around)], around, json),
    fields: (json.value ?? NOTHING) as MapFields,
  };
  return tile && (pivotY !== 1 || rotation !== 0) ? { ...object, sortOffset: anchorY - object.y } : object;
}

export function readOpacity(place: JsonValue): number {
  return Math.min(Math.max(readNumber(place, 1), 0), 1);
}

function shapeOf(json: JsonValue): (typeof SHAPES)[number] | undefined {
  return SHAPES.find((name) => {
    const place = json.get(name);
    return name === 'text' || name.startsWith('poly') ? typeof place.value === 'object' : readFlag(place);
  });
}

function readPoints(list: JsonValue, { budget, grid }: Surroundings): MapPoint[] {
  budget.spend('value', list.length, list);
  return Array.from({ length: list.length }, (_, index) => project(list.at(index), grid));
}

/** Tiled measures along the grid's axes. In an isometric grid a cell has `tileHeight` units along both. */
function project(point: JsonValue, grid?: TileGrid): MapPoint {
  const x = readNumber(point.get('x'), 0);
  const y = readNumber(point.get('y'), 0);
  if (grid?.orientation === 'isometric')
    return { x: ((x - y) * grid.tileWidth) / (2 * grid.tileHeight), y: (x + y) / 2 };
  if (grid?.orientation !== 'oblique') return { x, y };
  return { x: x + (y * (grid.skewX ?? 0)) / grid.tileHeight, y: y + (x * (grid.skewY ?? 0)) / grid.tileWidth };
}

function readTextStyle(text: JsonValue): MapTextStyle {
  const size = readInteger(text.get('pixelsize'), 0);
  return {
    font: readString(text.get('fontfamily')) || 'sans-serif',
    fontSize: size > 0 ? size : 16,
    color: readColor(text.get('color')) ?? '#000000',
    bold: readFlag(text.get('bold')),
    italic: readFlag(text.get('italic')),
    underline: readFlag(text.get('underline')),
    strikeout: readFlag(text.get('strikeout')),
    kerning: readFlag(text.get('kerning'), true),
    wrap: readFlag(text.get('wrap')),
    align: readName(text.get('halign'), ['left', 'center', 'right', 'justify']),
    verticalAlign: readName(text.get('valign'), ['top', 'center', 'bottom']),
  };
}

/** Engines differ in the last bits of these, and a level must be the same everywhere to replay. */
function turn(angle: number): number[] {
  return [Math.cos(angle), Math.sin(angle)].map((value) => Math.round(value * 2 ** 30) / 2 ** 30);
}
