import type { JsonValue } from '@tickwork/assets';
import type { TileGrid } from '../../tiles/grid.js';
import { anchorHeights } from '../../tiles/object-layer.js';
import type { MapObject, MapPoint, Tile } from '../../tiles/tile.js';
import { FLIP_X, FLIP_Y } from '../../tiles/tile-layer.js';
import type { Tileset } from '../../tiles/tileset.js';
import { readClass, readProperties } from './properties.js';

/** Finds the tile that a global id names, or refuses the file at `place`. */
export type TileFinder = (id: number, place: JsonValue) => { tile: Tile; tileset: Tileset };

/** What an object is made from, besides its own fields. */
export interface Template {
  object: JsonValue;
  findTile: TileFinder;
}

/** Where an object is. */
export interface Surroundings {
  findTile: TileFinder;
  template?: Template;
  grid?: TileGrid;
  offset?: MapPoint;
}

const SHAPES = ['polygon', 'polyline', 'ellipse', 'capsule', 'point', 'text'] as const;

export function readObject(json: JsonValue, { findTile, template, grid, offset }: Surroundings): MapObject {
  const field = (name: string): JsonValue => (json.get(name).exists || !template ? json : template.object).get(name);
  const id = field('gid').integer(0);
  const found =
    id === 0 ? null : (json.get('gid').exists || !template ? findTile : template.findTile)(id, field('gid'));
  const tile = found?.tile ?? null;
  const shape = tile ? 'tile' : (SHAPES.find((name) => field(name).value) ?? 'rectangle');
  const width = field('width').number(0) || (tile?.width ?? 0);
  const height = field('height').number(0) || (tile?.height ?? 0);
  const rotation = field('rotation').number(0) * (Math.PI / 180);

  // In an isometric map Tiled measures along the grid's axes, in units of which a cell has `tileHeight`.
  const isIsometric = grid?.orientation === 'isometric';
  const project = (point: JsonValue): MapPoint => {
    const [x, y] = [point.get('x').number(0), point.get('y').number(0)];
    return isIsometric ? { x: ((x - y) * grid.tileWidth) / (2 * grid.tileHeight), y: (x + y) / 2 } : { x, y };
  };
  const position = project(json);
  const [pivotX, pivotY] = found ? (found.tileset.objectPivot ?? [isIsometric ? 0.5 : 0, 1]) : [0, 0];
  const [cosine, sine] = turn(rotation);
  const anchorY = position.y + (offset?.y ?? 0);
  const object: MapObject = {
    id: json.get('id').integer(0),
    name: field('name').string(''),
    type: readClass(json) || (template && readClass(template.object)) || (tile?.type ?? ''),
    shape,
    x: position.x + (grid?.originX ?? 0) + (offset?.x ?? 0) - pivotX * width * cosine + pivotY * height * sine,
    y: anchorY - pivotX * width * sine - pivotY * height * cosine,
    width,
    height,
    rotation,
    visible: field('visible').value !== false,
    points: shape === 'polygon' || shape === 'polyline' ? field(shape).items().map(project) : [],
    tile,
    flipX: (id & FLIP_X) !== 0,
    flipY: (id & FLIP_Y) !== 0,
    text: field('text').get('text').string(''),
    properties: { ...tile?.properties, ...(template && readProperties(template.object)), ...readProperties(json) },
  };
  if (tile) anchorHeights.set(object, anchorY);
  return object;
}

/** Engines differ in the last bits of these, and a level must be the same everywhere to replay. */
function turn(angle: number): number[] {
  return [Math.cos(angle), Math.sin(angle)].map((value) => Math.round(value * 2 ** 30) / 2 ** 30);
}
