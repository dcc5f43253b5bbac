import type { JsonValue } from '@tickwork/assets';
import type { SceneNode } from '@tickwork/scene';
import { $cells, $isTopDown, $offset, $paletteIndexOf, $parallax } from '../../keys.js';
import { ImageLayer } from '../../tiles/image-layer.js';
import { MapLayer } from '../../tiles/map-layer.js';
import { ObjectLayer } from '../../tiles/object-layer.js';
import type { MapPoint, Tile } from '../../tiles/tile.js';
import { INDEX_BITS, TileLayer } from '../../tiles/tile-layer.js';
import { readFlag, readList, readNumber, readString, sizeOf } from '../lenient.js';
import type { Origin } from './budget.js';
import { readCellData } from './cell-data.js';
import type { MapFiles } from './map-files.js';
import { readObject, readOpacity, type TileFinder } from './objects.js';
import { readColor, readFields, readProperties } from './properties.js';
import { LAYER_KINDS, measureLayer } from './survey.js';

type Placement = Pick<MapLayer, typeof $offset | typeof $parallax>;
type Kind = (typeof LAYER_KINDS)[keyof typeof LAYER_KINDS];

const BLEND_MODES: Record<string, MapLayer['blendMode']> = {
  add: 'additive',
  multiply: 'multiply',
  screen: 'screen',
  darken: 'darken',
  lighten: 'lighten',
  exclusion: 'exclusion',
};

/** Reads the layers of one map. */
export class LayerReader {
  readonly #origin: Origin;

  constructor(
    readonly files: MapFiles,
    readonly findTile: TileFinder,
  ) {
    this.#origin = { budget: files.budget, folderUri: '' };
  }

  async readInto(parent: SceneNode, list: JsonValue, outer: Placement): Promise<void> {
    this.files.budget.spend('layer', sizeOf(list.value), list);
    for (const json of readList(list)) {
      const kind = json.get('type').choice(LAYER_KINDS);
      const number = (key: string, fallback: number): number => readNumber(json.get(key), fallback);
      // Before layers had offsets, an image's was its x and y.
      const shift = (axis: string): number => number(`offset${axis}`, kind === 'image' ? number(axis, 0) : 0);
      const offset = { x: outer[$offset].x + shift('x'), y: outer[$offset].y + shift('y') };
      const layer = parent.add(await this.#readLayer(kind, json, offset));
      Object.assign(layer[$offset], offset);
      Object.assign(layer[$parallax], outer[$parallax]);
      layer[$parallax].x *= number('parallaxx', 1);
      layer[$parallax].y *= number('parallaxy', 1);
      layer.name = json.name;
      layer.type = readString(json.get('class'));
      layer.properties = readProperties(json, this.#origin);
      layer.fields = readFields(json);
      layer.visible = readFlag(json.get('visible'), true);
      layer.opacity = readOpacity(json.get('opacity'));
      const mode = readString(json.get('mode')) || 'normal';
      if (Object.hasOwn(BLEND_MODES, mode)) layer.blendMode = BLEND_MODES[mode];
      else if (mode !== 'normal') json.get('mode').warn('this blend mode is drawn as normal.');
      const tint = readColor(json.get('tintcolor'));
      if (tint !== null) layer.tint = tint;
      if (kind === 'group') await this.readInto(layer, json.get('layers'), layer);
    }
  }

  #readLayer(kind: Kind, json: JsonValue, offset: MapPoint): MapLayer | Promise<MapLayer> {
    if (kind === 'tiles') return this.#readTiles(json);
    if (kind === 'objects') return this.#readObjects(json, offset);
    return kind === 'image' && json.get('image').value ? this.#readImage(json) : new MapLayer();
  }

  async #readTiles(json: JsonValue): Promise<TileLayer> {
    const { context, grid, budget } = this.files;
    const { parts, isSparse, cellBytes: _, ...extent } = measureLayer(json);
    budget.spend('chunk', sizeOf(json.get('chunks').value), json);
    const layer = context.own(new TileLayer({ grid, ...extent, isSparse }));
    const { [$cells]: cells } = layer;
    const indices = new Map<number, number>();
    const indexOf = (id: number, place: JsonValue): number => {
      const { tile } = this.findTile(id, place);
      this.#spendOn(tile, place);
      const index = tile === null ? 0 : layer[$paletteIndexOf](tile);
      indices.set(id, index);
      return index;
    };
    for (const part of parts) {
      if (!part.data.exists) continue;
      const ids = await readCellData(json, part.data, part.columns * part.rows);
      context.signal.throwIfAborted();
      const [left, top] = [part.firstColumn - extent.firstColumn, part.firstRow - extent.firstRow];
      for (let row = 0, at = 0; at < ids.length; row++) {
        for (let column = 0; column < part.columns; column++, at++) {
          const id = ids[at] & INDEX_BITS;
          const index = id === 0 ? 0 : (indices.get(id) ?? indexOf(id, part.data));
          if (index !== 0) cells.set(left + column, top + row, index | (ids[at] & ~INDEX_BITS));
        }
      }
    }
    return layer;
  }

  async #readObjects(json: JsonValue, offset: MapPoint): Promise<ObjectLayer> {
    const { files, findTile } = this;
    const list = readList(json.get('objects'));
    const templates = await files.loadTemplates(list, '', true);
    const around = { ...this.#origin, findTile, templates, grid: files.grid, offset };
    const objects = list.map((object) => readObject(object, around));
    for (const tile of new Set(objects.map((object) => object.tile))) this.#spendOn(tile, json);
    const layer = files.context.own(new ObjectLayer());
    layer[$isTopDown] = json.get('draworder').value !== 'index';
    layer.objects = objects;
    return layer;
  }

  async #readImage(json: JsonValue): Promise<MapLayer> {
    const { files } = this;
    const texture = await files.loadImage(json, '', files.sampling);
    return files.context.own(new ImageLayer(texture, [readFlag(json.get('repeatx')), readFlag(json.get('repeaty'))]));
  }

  /** Each layer lists the tiles that it shows, and goes through their frames for textures to hold. */
  #spendOn(tile: Tile | null, place: JsonValue): void {
    if (tile !== null) this.files.budget.spend('value', tile.flipBook?.frames.length ?? 1, place);
  }
}
