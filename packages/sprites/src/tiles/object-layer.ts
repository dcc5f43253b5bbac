import { running, TickworkError } from '@tickwork/core';
import { defineSchema, property, requireAlive, type SceneNode, type Schema } from '@tickwork/scene';
import type { Painter } from '../drawing/painter.js';
import {
  $adopt,
  $isTopDown,
  $offset,
  $paintQuads,
  $repaintQuads,
  $requireTextures,
  $shift,
  $shownFrameOf,
} from '../keys.js';
import { MapLayer } from './map-layer.js';
import type { MapObject, Tile } from './tile.js';
import { findTile, type SavedTile, saveTile, tilesetsAround } from './tile-edits.js';

/** Rounded, so that objects which Tiled has at one height keep their order. */
const heightOf = ({ y, height, sortOffset = height }: MapObject): number => Math.fround(y + sortOffset);

/** In a snapshot: an object's place among those that the layer was made with, or one that play added. */
type SavedObject = number | (Omit<MapObject, 'tile'> & { tile: SavedTile | null });

const isDrawn = ({ tile, visible }: MapObject): boolean => tile !== null && visible;

const PROPERTIES = { drawOrder: property.choice(['top-down', 'index']) };

/** Shapes and markers for the game to read. Of these, it draws the visible tile objects. */
export class ObjectLayer extends MapLayer {
  static override readonly schema: Schema = defineSchema(this, 'ObjectLayer', PROPERTIES);

  /** @internal Whether lower objects are drawn over higher ones, rather than later over earlier. */
  [$isTopDown] = true;

  #objects: readonly MapObject[] = [];
  #drawn: readonly MapObject[] = [];
  /** Those that it had before play. Null while the layer is still being made. */
  #originals: readonly MapObject[] | null = null;
  #saved: SavedObject[] | null = null;

  /** Whether lower objects are drawn over higher ones, as by default, or later ones over earlier. */
  get drawOrder(): 'top-down' | 'index' {
    return this[$isTopDown] ? 'top-down' : 'index';
  }
  set drawOrder(order: 'top-down' | 'index') {
    this[$isTopDown] = PROPERTIES.drawOrder.check(order) === 'top-down';
    this.#sortDrawn();
  }

  /** In the file's order. Set it to fewer to stop drawing those that the game has replaced. */
  get objects(): readonly MapObject[] {
    return this.#objects;
  }
  set objects(objects: readonly MapObject[]) {
    requireAlive('layer.objects', this);
    const tiles = new Set(objects.filter(isDrawn).map(({ tile }) => tile as Tile));
    for (const tile of tiles) this[$requireTextures]('layer.objects', tile);
    for (const tile of tiles) this[$adopt](tile);
    if (running.fixedStep) this.#originals ??= this.#objects;
    this.#objects = Object.freeze([...objects]);
    this.#saved = null;
    this.#sortDrawn();
  }

  /** For snapshots: its objects, if they were set in a fixed step or since the first snapshot. */
  saveState(): unknown {
    this.#originals ??= this.#objects;
    if (this.#objects === this.#originals) return null;
    if (this.#saved) return this.#saved;
    const places = new Map(this.#originals.map((object, index) => [object, index]));
    const saveObject = (object: MapObject): SavedObject =>
      places.get(object) ?? { ...object, tile: object.tile && saveTile(object.tile) };
    this.#saved = this.#objects.map(saveObject);
    return this.#saved;
  }

  /** For snapshots: throws if an object or a tile of what was saved is not here. */
  checkState(saved: unknown): void {
    this.#findObjects((saved ?? []) as SavedObject[]);
  }

  /** For snapshots. */
  loadState(saved: unknown): void {
    this.#originals ??= this.#objects;
    if (saved) this.objects = this.#findObjects(saved as SavedObject[]);
    else if (this.#objects !== this.#originals) {
      this.#objects = this.#originals;
      this.#sortDrawn();
    }
  }

  /** @internal */
  override [$paintQuads](painter: Painter): void {
    const { quad } = painter;
    for (const { tile, x, y, width, height, rotation, flipX, flipY, flipDiagonal, opacity = 1 } of this.#drawn) {
      if (tile === null) continue;
      const left = x + this[$shift].x - this[$offset].x;
      const top = y + this[$shift].y - this[$offset].y;
      fitPicture(quad, tile, width, height);
      quad.isTransposed = Boolean(flipDiagonal);
      if (flipDiagonal) transpose(quad);
      quad.x += left + (flipX ? quad.width : 0);
      quad.y += top + (flipY ? quad.height : 0);
      if (flipX) quad.width *= -1;
      if (flipY) quad.height *= -1;
      quad.opacity = opacity;
      quad.turnAbout(left, top, rotation);
      painter.addFrame(this[$shownFrameOf](tile));
    }
  }

  protected override finishCopy(original: SceneNode, copies: ReadonlyMap<SceneNode, SceneNode>): void {
    super.finishCopy(original, copies);
    this.objects = (original as ObjectLayer).objects;
  }

  #sortDrawn(): void {
    const drawn = this.#objects.filter(isDrawn);
    this.#drawn = this[$isTopDown] ? drawn.sort((one, other) => heightOf(one) - heightOf(other)) : drawn;
    this[$repaintQuads]();
  }

  #findObjects(saved: SavedObject[]): MapObject[] {
    const originals = this.#originals ?? this.#objects;
    const sources = { own: originals.flatMap(({ tile }) => tile ?? []), tilesets: tilesetsAround(this) };
    return saved.map((object) => {
      if (typeof object !== 'number') return { ...object, tile: object.tile && findTile(object.tile, sources) };
      if (object in originals) return originals[object];
      throw new TickworkError('SNAPSHOT_MISMATCH', `the layer "${this.name}" has no object number ${object + 1}.`);
    });
  }
}

/** As in a cell, the picture keeps its bottom left corner. */
function transpose(quad: Painter['quad']): void {
  const { width, height } = quad;
  quad.y += height - width;
  quad.width = height;
  quad.height = width;
}

/** Sets where a tile's picture lies in an object of a size, from the object's top left. */
function fitPicture(quad: Painter['quad'], tile: Tile, width: number, height: number): void {
  const offset = tile.shapeOffset;
  if (offset === null) {
    quad.x = (tile.offsetX * width) / tile.width;
    quad.y = (tile.offsetY * height) / tile.height;
    quad.width = width;
    quad.height = height;
    return;
  }
  const scale = Math.min(width / tile.frame.width, height / tile.frame.height);
  quad.width = tile.frame.width * scale;
  quad.height = tile.frame.height * scale;
  quad.x = (width - quad.width) / 2 + offset.x * scale;
  quad.y = (height - quad.height) / 2 + offset.y * scale;
}
