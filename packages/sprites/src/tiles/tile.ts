import { refuseArgument } from '@tickwork/core';
import { defineSchema, property, type Schema } from '@tickwork/scene';
import { FlipBook } from '../frames/flip-book.js';
import { SpriteFrame } from '../frames/sprite-frame.js';
import { noteTileSource } from './tile-edits.js';
import type { Tileset } from './tileset.js';

/**
 * Tiled's custom properties by name. A colour is a CSS string, a file a path from the map's folder, an object its id, a
 * list an array, and a class a record of its members as they were saved.
 */
export type MapProperties = Readonly<Record<string, unknown>>;

/** A part of a map under the names of Tiled's JSON format, for what has no property here. Lists of other parts are left out. */
export type MapFields = Readonly<Record<string, unknown>>;

/** How Tiled shows a text object. */
export interface MapTextStyle
  extends Readonly<Record<'bold' | 'italic' | 'underline' | 'strikeout' | 'kerning', boolean>> {
  /** The name of a family. */
  readonly font: string;
  /** In pixels. */
  readonly fontSize: number;
  /** As a CSS colour. */
  readonly color: string;
  /** Whether lines break at the object's width. */
  readonly wrap: boolean;
  /** Within the object's width. */
  readonly align: 'left' | 'center' | 'right' | 'justify';
  /** Within the object's height. */
  readonly verticalAlign: 'top' | 'center' | 'bottom';
}

/** A point in pixels, with Y down. */
export interface MapPoint {
  /** To the right. */
  x: number;
  /** Downwards. */
  y: number;
}

/** How a tile is turned. The diagonal flip, which swaps X and Y, comes first. */
export interface TileFlips {
  /** Left for right. */
  flipX: boolean;
  /** Top for bottom. */
  flipY: boolean;
  /** About the diagonal from the top left. */
  flipDiagonal: boolean;
  /** In a hexagonal grid, where `flipDiagonal` turns by 60 degrees, this turns by 120. */
  turnThird?: boolean;
}

/** A shape or a marker that was placed in Tiled. Its numbers are in the map's pixels, with Y down. */
export interface MapObject {
  /** Unique in its map. */
  readonly id: number;
  /** May be empty. */
  readonly name: string;
  /** Its class, or else that of its tile. */
  readonly type: string;
  /** What kind of object it is. */
  readonly shape: 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'tile' | 'text';
  /** Its top left corner, for a tile too; or what its points are measured from. Layers' offsets are included. */
  readonly x: number;
  /** See {@link x}. */
  readonly y: number;
  /** 0 for a point, polygon or polyline. */
  readonly width: number;
  /** 0 for a point, polygon or polyline. */
  readonly height: number;
  /** In radians, clockwise about `x` and `y`. */
  readonly rotation: number;
  /** Whether it is shown in Tiled. */
  readonly visible: boolean;
  /** From 0 to 1. */
  readonly opacity: number;
  /** The corners of a polygon or polyline, from `x` and `y`. */
  readonly points: readonly Readonly<MapPoint>[];
  /** What a tile object shows. */
  readonly tile: Tile | null;
  /** How far below `y` a tile object is sorted, where that is not its `height`. */
  readonly sortOffset?: number;
  /** Whether its tile is mirrored. */
  readonly flipX: boolean;
  /** Whether its tile is upside down. */
  readonly flipY: boolean;
  /** Whether its tile's rows and columns change places, before the other flips. */
  readonly flipDiagonal: boolean;
  /** What a text object says. */
  readonly text: string;
  /** Set for a text object. */
  readonly textStyle: MapTextStyle | null;
  /** Its own, over those of its template and its tile. */
  readonly properties: MapProperties;
  /** As it was saved, without what its template adds. */
  readonly fields: MapFields;
}

/** What a {@link Tile} is made with. Each is also a property. */
export type TileOptions = Partial<
  Pick<
    Tile,
    'id' | 'type' | 'properties' | 'probability' | 'fields' | 'shapes' | 'offsetX' | 'offsetY' | 'width' | 'height'
  >
>;

const FIXED = { readOnly: true };

const PROPERTIES = {
  frame: property.reference(() => SpriteFrame, {
    readOnly: true,
    get: (tile: Tile): SpriteFrame | null => (tile.flipBook ? null : tile.frame),
  }),
  flipBook: property.reference(() => FlipBook, FIXED),
  id: property.number(0, FIXED),
  type: property.string('', FIXED),
  properties: property.data({}, FIXED),
  probability: property.number(1, FIXED),
  fields: property.data({}, FIXED),
  shapes: property.data([], FIXED),
  // Null while they are the frame's.
  width: property.number(null, {
    ...FIXED,
    min: 0,
    get: ({ width, frame }: Tile): number | null => (width === frame.width ? null : width),
  }),
  height: property.number(null, {
    ...FIXED,
    min: 0,
    get: ({ height, frame }: Tile): number | null => (height === frame.height ? null : height),
  }),
  offsetX: property.number(0, FIXED),
  offsetY: property.number(0, FIXED),
  transposedOffset: property.number(0),
  shapeOffset: property.record({ x: property.number(), y: property.number() }, { nullable: true }),
};

/** What a cell of a map can show. It never changes, and holds nothing. */
export class Tile {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Tile', PROPERTIES, {
    create: (type: typeof Tile, { frame, flipBook, ...options }: Tile) => new type(flipBook ?? frame, options),
  });

  /** Its number in its tileset. */
  readonly id: number;
  /** Its class in Tiled. */
  readonly type: string;
  /** Its custom properties. */
  readonly properties: MapProperties;
  /** How often Tiled picks it at random, against the others. Default 1. */
  readonly probability: number;
  /** As it was saved. */
  readonly fields: MapFields;
  /** Its collision shapes, from its own top left. */
  readonly shapes: readonly MapObject[];
  /** Its picture, or the first of its animation. */
  readonly frame: SpriteFrame;
  /** Set if it is animated. */
  readonly flipBook: FlipBook | null;
  /** The size at which it is drawn, from the bottom left of its cell. Default: the frame's. */
  readonly width: number;
  /** See {@link width}. */
  readonly height: number;
  /** How far right of its cell it is drawn. */
  readonly offsetX: number;
  /** How far below its cell it is drawn. */
  readonly offsetY: number;
  /** @internal Added to both offsets under a diagonal flip, so that a tile fitted to its cell stays in the middle. */
  transposedOffset = 0;
  /** @internal For a tile that keeps its shape in an object of another: its offset at its picture's own size. */
  shapeOffset: MapPoint | null = null;
  /** The tileset that gave it; null for one that the program made. */
  readonly tileset: Tileset | null = null;

  constructor(picture: SpriteFrame | FlipBook, options: TileOptions = {}) {
    this.flipBook = picture instanceof FlipBook ? picture : null;
    this.frame = picture instanceof FlipBook ? picture.frames[0] : picture;
    if (!(this.frame instanceof SpriteFrame))
      refuseArgument('new Tile', 'picture', picture, 'a SpriteFrame or a FlipBook');
    this.id = options.id ?? 0;
    this.type = options.type ?? '';
    this.properties = options.properties ?? {};
    this.probability = options.probability ?? 1;
    this.fields = options.fields ?? {};
    this.shapes = options.shapes ?? [];
    this.width = PROPERTIES.width.check(options.width ?? this.frame.width, 'new Tile: width');
    this.height = PROPERTIES.height.check(options.height ?? this.frame.height, 'new Tile: height');
    this.offsetX = PROPERTIES.offsetX.check(options.offsetX ?? 0, 'new Tile: offsetX');
    this.offsetY = PROPERTIES.offsetY.check(options.offsetY ?? 0, 'new Tile: offsetY');
    noteTileSource(this);
  }
}
