import type { JsonValue, LoadContext } from '@tickwork/assets';
import type { SceneNode } from '@tickwork/scene';
import { ImageLayer } from '../../tiles/image-layer.js';
import { MapLayer } from '../../tiles/map-layer.js';
import { ObjectLayer } from '../../tiles/object-layer.js';
import { INDEX_BITS, TileLayer } from '../../tiles/tile-layer.js';
import { blaming, fetchImage, uriOfPath } from '../reading.js';
import { readCellData } from './cell-data.js';
import { applyColorKey } from './color-key.js';
import { readObject, type Template, type TileFinder } from './objects.js';
import { readColor, readProperties } from './properties.js';
import { TEMPLATE } from './templates.js';
import type { TilesetOptions } from './tilesets.js';

type Placement = Pick<MapLayer, 'offset' | 'parallax'>;
type Kind = (typeof KINDS)[keyof typeof KINDS];

const KINDS = { tilelayer: 'tiles', objectgroup: 'objects', imagelayer: 'image', group: 'group' } as const;
const BYTES_PER_COPIED_VALUE = 2048;
const BLEND_MODES: Record<string, MapLayer['blendMode']> = { add: 'additive', multiply: 'multiply' };

/** Reads the layers of one map, and counts what they take against the limits. */
export class LayerReader {
  readonly #templates = new Map<string, Template>();
  #bytes = 0;
  #nodeCount = 0;

  constructor(
    readonly context: LoadContext,
    readonly map: SceneNode,
    readonly options: TilesetOptions,
    readonly findTile: TileFinder,
  ) {}

  /** Counts every layer against the limits, before any is unpacked. */
  survey(list: JsonValue, depth = 0): void {
    list.requireWithin('nesting', depth);
    this.#count(list);
    for (const json of list.items()) {
      const kind = json.get('type').choice(KINDS);
      if (kind === 'group') this.survey(json.get('layers'), depth + 1);
      if (kind === 'objects') this.#count(json.get('objects'));
      if (kind !== 'tiles') continue;
      const { parts, columns, rows } = measureLayer(json);
      this.#spend(4 * parts.reduce((sum, part) => sum + part.columns * part.rows, columns * rows), json);
    }
  }

  async readInto(parent: SceneNode, list: JsonValue, outer: Placement): Promise<void> {
    for (const json of list.items()) {
      const number = (key: string, fallback: number): number => json.get(key).number(fallback);
      const offset = { x: outer.offset.x + number('offsetx', 0), y: outer.offset.y + number('offsety', 0) };
      const parallax = {
        ...outer.parallax,
        x: outer.parallax.x * number('parallaxx', 1),
        y: outer.parallax.y * number('parallaxy', 1),
      };
      const kind = json.get('type').choice(KINDS);
      const layer = parent.add(await this.#readLayer(kind, json, offset));
      Object.assign(layer.offset, offset);
      Object.assign(layer.parallax, parallax);
      layer.name = json.name;
      layer.type = json.get('class').string('');
      layer.properties = readProperties(json);
      layer.visible = json.get('visible').value !== false;
      layer.opacity = json.get('opacity').fraction(1);
      const mode = json.get('mode').string('normal');
      if (Object.hasOwn(BLEND_MODES, mode)) layer.blendMode = BLEND_MODES[mode];
      else if (mode !== 'normal') json.get('mode').warn('this blend mode is drawn as normal.');
      const tint = readColor(json.get('tintcolor'));
      if (tint !== null) layer.tint = tint;
      if (kind === 'group') await this.readInto(layer, json.get('layers'), layer);
    }
  }

  #readLayer(kind: Kind, json: JsonValue, offset: Placement['offset']): MapLayer | Promise<MapLayer> {
    if (kind === 'tiles') return this.#readTiles(json);
    if (kind === 'objects') return this.#readObjects(json, offset);
    return kind === 'image' ? this.#readImage(json) : new MapLayer();
  }

  async #readTiles(json: JsonValue): Promise<TileLayer> {
    const { parts, ...extent } = measureLayer(json);
    const { columns, firstColumn, firstRow } = extent;

    let layer: TileLayer | undefined;
    const create = (): TileLayer => this.context.own(new TileLayer({ grid: this.options.grid, ...extent }));
    const indices = new Map([[0, 0]]);
    for (const part of parts) {
      const ids = await readCellData(json, part.data, part.columns * part.rows);
      layer ??= create();
      for (let at = 0; at < ids.length; at++) {
        const id = ids[at] & INDEX_BITS;
        if (!indices.has(id)) indices.set(id, layer.paletteIndexOf(this.findTile(id, part.data).tile));
        const down = part.row - firstRow + Math.floor(at / part.columns);
        layer.cells[down * columns + part.column - firstColumn + (at % part.columns)] =
          (indices.get(id) as number) | (ids[at] & ~INDEX_BITS);
      }
    }
    return layer ?? create();
  }

  async #readObjects(json: JsonValue, offset: Placement['offset']): Promise<ObjectLayer> {
    const list = json.get('objects');
    const objects = [];
    for (const object of list.items()) {
      const template = object.get('template').exists ? await this.#readTemplate(object.get('template')) : undefined;
      const read = readObject(object, { findTile: this.findTile, template, grid: this.options.grid, offset });
      // A template's or a tile's values are copied for each object, so a small file could fill the heap.
      if (template || read.tile)
        this.#spend((read.points.length + Object.keys(read.properties).length) * BYTES_PER_COPIED_VALUE, object);
      objects.push(read);
    }
    const layer = this.context.own(new ObjectLayer());
    layer.isTopDown = json.get('draworder').value !== 'index';
    layer.objects = objects;
    return layer;
  }

  async #readTemplate(place: JsonValue): Promise<Template | undefined> {
    const { context } = this;
    const path = place.string();
    if (!this.#templates.has(path)) {
      place.requireWithin('files', this.#templates.size + 1);
      const file = await blaming(place, context, context.fetch(TEMPLATE, uriOfPath(path), this.options));
      this.#templates.set(path, this.map.keep(file).template);
    }
    return this.#templates.get(path);
  }

  async #readImage(json: JsonValue): Promise<MapLayer> {
    if (!json.get('image').value) return new MapLayer();
    const repeats = [json.get('repeatx').boolean(), json.get('repeaty').boolean()] as const;
    const texture = await fetchImage(this.context, json.get('image'), this.options);
    applyColorKey(texture, json.get('transparentcolor'));
    return this.context.own(new ImageLayer(texture, repeats));
  }

  #spend(bytes: number, place: JsonValue): void {
    this.#bytes += bytes;
    place.requireWithin('decodedBytes', this.#bytes);
  }

  #count(list: JsonValue): void {
    this.#nodeCount += list.length;
    list.requireWithin('nodes', this.#nodeCount);
  }
}

/** A block of cells: a whole layer, or a chunk of an infinite one. */
interface Part {
  data: JsonValue;
  column: number;
  row: number;
  columns: number;
  rows: number;
}

function measureLayer(
  json: JsonValue,
): { parts: Part[] } & Pick<TileLayer, 'firstColumn' | 'firstRow' | 'columns' | 'rows'> {
  const isInfinite = json.get('chunks').exists;
  const parts = (isInfinite ? json.get('chunks').items() : [json]).map((part) => ({
    data: part.get('data'),
    column: isInfinite ? readCoordinate(part.get('x')) : 0,
    row: isInfinite ? readCoordinate(part.get('y')) : 0,
    columns: readCoordinate(part.get('width'), 0),
    rows: readCoordinate(part.get('height'), 0),
  }));
  const { column = 0, row = 0 } = parts[0] ?? {};
  const firstColumn = parts.reduce((least, part) => Math.min(least, part.column), column);
  const firstRow = parts.reduce((least, part) => Math.min(least, part.row), row);
  const columns = parts.reduce((most, part) => Math.max(most, part.column + part.columns - firstColumn), 0);
  const rows = parts.reduce((most, part) => Math.max(most, part.row + part.rows - firstRow), 0);
  return { parts, firstColumn, firstRow, columns, rows };
}

const LARGEST_COORDINATE = 2 ** 29;

export function readCoordinate(place: JsonValue, least = -LARGEST_COORDINATE): number {
  const value = place.number();
  const fits = Number.isInteger(value) && value >= least && value <= LARGEST_COORDINATE;
  return fits ? value : place.expected(`a whole number from ${least} to ${LARGEST_COORDINATE}`);
}
