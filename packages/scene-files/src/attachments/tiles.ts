// The cells and objects of a map's layers. For a layer of a map from a URL only the edits are written.
import { property, type SceneNode } from '@tickwork/scene';
import type { MapObject, ObjectLayer, Tile, TileLayer } from '@tickwork/sprites';
import { type Fields, isFields } from '../format.js';
import { isSame } from '../values.js';
import type { Attachment } from './attachment.js';

/** A cell's text is `.`, or a place in the palette and its flips. */
type PlacedCell = [column: number, row: number, cell: string];

interface StoredTiles {
  palette?: Tile[];
  /** A row is a line of text, so that a map can be read and merged. */
  rows?: string[];
  cells?: PlacedCell[];
  /** Unlike the two above, these leave the other cells as they are. */
  changes?: PlacedCell[];
}

/** A larger layer is mostly empty, so its cells are listed with their places. */
const MOST_CELLS_IN_ROWS = 2 ** 22;
const FLIPS = [
  ['x', 'flipX'],
  ['y', 'flipY'],
  ['d', 'flipDiagonal'],
  ['t', 'turnThird'],
] as const;

const isTileLayer = (node: SceneNode): node is TileLayer => 'forEachTile' in node;
const isObjectLayer = (node: SceneNode): node is ObjectLayer => 'drawOrder' in node && 'objects' in node;

function flipsAt(layer: TileLayer, column: number, row: number): string {
  const flips = layer.getFlips(column, row);
  return FLIPS.map(([letter, name]) => (flips[name] ? letter : '')).join('');
}

/** Writes cells as text, and gathers their tiles. */
class Palette {
  readonly #places = new Map<Tile, number>();

  constructor(private readonly layer: TileLayer) {}

  get tiles(): Tile[] {
    return [...this.#places.keys()];
  }

  cell(column: number, row: number): string {
    const tile = this.layer.getTile(column, row);
    if (!tile) return '.';
    if (!this.#places.has(tile)) this.#places.set(tile, this.#places.size);
    return this.#places.get(tile) + flipsAt(this.layer, column, row);
  }

  list(places: [column: number, row: number][]): PlacedCell[] {
    places.sort((one, other) => one[1] - other[1] || one[0] - other[0]);
    return places.map((place) => [...place, this.cell(...place)]);
  }
}

export const TILES: Attachment = {
  field: 'tiles',
  read(layer): StoredTiles | undefined {
    if (!isTileLayer(layer)) return undefined;
    const palette = new Palette(layer);
    const content: StoredTiles = {};
    if (layer.rows * layer.columns > MOST_CELLS_IN_ROWS) {
      const places: [number, number][] = [];
      layer.forEachTile((_tile, column, row) => places.push([column, row]));
      content.cells = palette.list(places);
    } else {
      content.rows = Array.from({ length: layer.rows }, (_row, row) =>
        Array.from({ length: layer.columns }, (_column, column) =>
          palette.cell(layer.firstColumn + column, layer.firstRow + row),
        ).join(' '),
      );
    }
    return palette.tiles.length > 0 ? { palette: palette.tiles, ...content } : undefined;
  },
  readChanges(layer, { node: fresh }, reading): StoredTiles | undefined {
    if (!isTileLayer(layer) || !isTileLayer(fresh)) return undefined;
    const places: [number, number][] = [];
    const twins = new Map<Tile, Tile | null>();
    layer.forEachTile((tile, column, row) => {
      const other = fresh.getTile(column, row);
      const isSameTile = twins.get(tile) === other || reading.isSame(tile, other);
      if (isSameTile) twins.set(tile, other);
      if (!isSameTile || flipsAt(layer, column, row) !== flipsAt(fresh, column, row)) places.push([column, row]);
    });
    fresh.forEachTile((_tile, column, row) => layer.getTile(column, row) || places.push([column, row]));
    const palette = new Palette(layer);
    const changes = palette.list(places);
    return changes.length > 0 ? { ...(palette.tiles.length > 0 && { palette: palette.tiles }), changes } : undefined;
  },
  write(layer, value: StoredTiles | null): void {
    if (!isTileLayer(layer)) throw new TypeError('this node is no TileLayer.');
    const { palette = [], rows = [], cells = [], changes } = value ?? {};
    if (!changes) layer.forEachTile((_tile, column, row) => layer.setTile(column, row, null));
    const place = (column: number, row: number, cell: string): void => {
      const tile = cell === '.' ? null : /^\d+x?y?d?t?$/.test(cell) ? palette[Number.parseInt(cell, 10)] : undefined;
      if (tile === undefined)
        throw new RangeError(`the cell in row ${row}, column ${column} is neither "." nor a place in the palette.`);
      const flips = Object.fromEntries(FLIPS.map(([letter, name]) => [name, String(cell).includes(letter)]));
      layer.setTile(column, row, tile, flips);
    };
    for (const [row, line] of rows.entries()) {
      for (const [column, cell] of (line.match(/\S+/g) ?? []).entries())
        place(layer.firstColumn + column, layer.firstRow + row, cell);
    }
    for (const [column, row, cell] of [...cells, ...(changes ?? [])]) place(column, row, cell);
  },
};

const OBJECT = /* @__PURE__ */ (() =>
  property.record({
    id: property.number(0, { integer: true }),
    name: property.string(''),
    type: property.string(''),
    shape: property.choice(['rectangle', 'ellipse', 'capsule', 'point', 'polygon', 'polyline', 'tile', 'text']),
    ...Object.fromEntries(['x', 'y', 'width', 'height', 'rotation'].map((name) => [name, property.number(0)])),
    sortOffset: property.number(null),
    visible: property.boolean(true),
    opacity: property.fraction(1),
    points: property.list(property.record({ x: property.number(0), y: property.number(0) })),
    tile: property.data(null),
    ...Object.fromEntries(['flipX', 'flipY', 'flipDiagonal'].map((name) => [name, property.boolean(false)])),
    text: property.string(''),
    textStyle: property.data(null),
    properties: property.data({}),
    fields: property.data({}),
  }))();

function withoutDefaults(object: MapObject): Fields {
  const isNews = ([name, value]: [string, unknown]): boolean =>
    !isSame(value, OBJECT.fields[name]?.default, () => false);
  return Object.fromEntries(Object.entries(object).filter(isNews));
}

/** Fields that the program gave an object of its own pass unchecked. */
function withDefaults(stored: unknown): MapObject {
  if (!isFields(stored)) throw new TypeError('each object is a record, such as { "x": 8, "y": 16 }.');
  const known = Object.entries(OBJECT.fields).filter(([name]) => name !== 'sortOffset' || name in stored);
  const checked = known.map(([name, each]) => [name, each.check(name in stored ? stored[name] : each.default, name)]);
  return { ...stored, ...Object.fromEntries(checked) };
}

const hasUniqueIds = (objects: readonly MapObject[]): boolean =>
  new Set(objects.map(({ id }) => id)).size === objects.length;

export const OBJECTS: Attachment = {
  field: 'objects',
  read: (layer) => (isObjectLayer(layer) && layer.objects.length > 0 ? layer.objects.map(withoutDefaults) : undefined),
  readChanges(layer, { node: fresh }, reading): unknown {
    if (!isObjectLayer(layer) || !isObjectLayer(fresh) || reading.isSame(layer.objects, fresh.objects))
      return undefined;
    if (!hasUniqueIds(fresh.objects)) return layer.objects.map(withoutDefaults);
    // Those that stay are the longest start of its list that the fresh one has in the same order.
    const removed: number[] = [];
    let count = 0;
    for (const object of fresh.objects) {
      if (reading.isSame(layer.objects[count], object)) count++;
      else removed.push(object.id);
    }
    const added = layer.objects.slice(count).map(withoutDefaults);
    return { ...(removed.length > 0 && { removed }), ...(added.length > 0 && { added }) };
  },
  write(layer, value: unknown[] | { removed?: number[]; added?: unknown[] } | null): void {
    if (!isObjectLayer(layer)) throw new TypeError('this node is no ObjectLayer.');
    if (value === null || Array.isArray(value)) layer.objects = (value ?? []).map(withDefaults);
    else {
      const removed = new Set(value.removed);
      layer.objects = [...layer.objects.filter(({ id }) => !removed.has(id)), ...(value.added ?? []).map(withDefaults)];
    }
  },
};
