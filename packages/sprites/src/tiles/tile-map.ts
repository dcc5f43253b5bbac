import type { Bounds, Rectangle, SceneNode } from '@tickwork/scene';
import { createFromOptions, defineSchema, property, type Schema } from '@tickwork/scene';
import { findNamed } from '../find-named.js';
import { boundsOf } from '../nodes/bounds.js';
import { Node2D } from '../nodes/node-2d.js';
import type { TileGrid } from './grid.js';
import { MapLayer } from './map-layer.js';
import { ObjectLayer } from './object-layer.js';
import type { MapFields, MapObject, MapProperties } from './tile.js';
import { TileLayer } from './tile-layer.js';
import { Tileset } from './tileset.js';

const PROPERTIES = {
  grid: property.data(null, { readOnly: true }),
  area: property.data(null, { readOnly: true }),
  tilesets: property.list(
    property.reference(() => Tileset, { nullable: false }),
    { readOnly: true },
  ),
  type: property.string('', { readOnly: true }),
  properties: property.data({}, { readOnly: true }),
  fields: property.data({}, { readOnly: true }),
  backgroundColor: property.color(null, { readOnly: true }),
};

/** A map from Tiled, with its top left at the node's position. Its layers are its descendants, and it holds its tilesets. */
export class TileMap extends Node2D {
  static override readonly schema: Schema = defineSchema(this, 'TileMap', PROPERTIES, { create: createFromOptions });

  /** The size of a cell, and how the cells lie. */
  readonly grid: TileGrid;
  /** What its cells cover, in pixels. Only in an infinite map does it start elsewhere than at 0. */
  readonly area: Readonly<Rectangle>;
  /** In the file's order. */
  readonly tilesets: readonly Tileset[];
  /** Its class in Tiled. */
  readonly type: string;
  /** Its custom properties. */
  readonly properties: MapProperties;
  /** As it was saved, with its `width`, `infinite` and `tiledversion`, say. */
  readonly fields: MapFields;
  /** As a CSS colour, for a viewport's `clearColor`; null if it has none. The map does not draw it. */
  readonly backgroundColor: string | null;

  /** @internal */
  constructor(
    parts: Pick<TileMap, 'grid' | 'area' | 'tilesets' | 'type' | 'properties' | 'fields' | 'backgroundColor'>,
  ) {
    super();
    this.grid = parts.grid;
    this.area = parts.area;
    this.tilesets = parts.tilesets.map((tileset) => this.keep(tileset));
    this.type = parts.type;
    this.fields = parts.fields;
    this.properties = parts.properties;
    this.backgroundColor = parts.backgroundColor;
  }

  /** The objects of all its layers, in a new array. */
  get objects(): MapObject[] {
    return this.findAll((node) => node instanceof ObjectLayer).flatMap((layer) => layer.objects);
  }

  /** Its pieces that scene files can name. */
  get parts(): { tilesets: readonly Tileset[] } {
    return { tilesets: this.tilesets };
  }

  override get localBounds(): Readonly<Bounds> {
    return boundsOf(this, this.area);
  }

  /** The first layer of any kind that has a name, in a group or not. Throws if there is none. */
  getLayer(name: string): MapLayer {
    return this.#getLayer('getLayer', MapLayer, name);
  }

  /** Like {@link getLayer}, among tile layers. */
  getTileLayer(name: string): TileLayer {
    return this.#getLayer('getTileLayer', TileLayer, name);
  }

  /** Like {@link getLayer}, among object layers. */
  getObjectLayer(name: string): ObjectLayer {
    return this.#getLayer('getObjectLayer', ObjectLayer, name);
  }

  /** For snapshots: its layers, which are state when the map is. */
  saveState(): unknown {
    const holders: SceneNode[] = [this];
    for (const holder of holders) {
      for (let child = holder.firstChild; child !== null; child = child.nextSibling)
        if (child instanceof MapLayer) holders.push(child);
    }
    return holders.slice(1);
  }

  /** For snapshots. Its layers come back by themselves. */
  loadState(): void {}

  #getLayer<Layer extends MapLayer>(call: string, kind: new (...args: never[]) => Layer, name: string): Layer {
    const layers = this.findAll((node): node is Layer => node instanceof kind);
    return findNamed(call, new Map(layers.reverse().map((layer) => [layer.name, layer])), name);
  }
}
