import { defineSchema, requireAlive, type SceneNode, type Schema } from '@tickwork/scene';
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
import type { MapObject, MapPoint, Tile } from './tile.js';

/** The y at which Tiled has each tile object. It sorts by this, which is the bottom only for an upright one of the usual alignment. */
export const anchorHeights: WeakMap<MapObject, number> = /* @__PURE__ */ new WeakMap();

/** The tiles that keep their shape in an object of another, each with its offset at its picture's own size. */
export const shapeKeepers: WeakMap<Tile, MapPoint> = /* @__PURE__ */ new WeakMap();

const heightOf = (object: MapObject): number => anchorHeights.get(object) ?? object.y + object.height;

/** Shapes and markers for the game to read. Of these, it draws the visible tile objects. */
export class ObjectLayer extends MapLayer {
  static override readonly schema: Schema = defineSchema(this, 'ObjectLayer', {});

  /** @internal Whether lower objects are drawn over higher ones, rather than later over earlier. */
  [$isTopDown] = true;

  #objects: readonly MapObject[] = [];
  #drawn: readonly MapObject[] = [];

  /** In the file's order. Set it to fewer to stop drawing those that the game has replaced. */
  get objects(): readonly MapObject[] {
    return this.#objects;
  }
  set objects(objects: readonly MapObject[]) {
    requireAlive('layer.objects', this);
    const drawn = objects.filter(({ tile, visible }) => tile !== null && visible);
    const tiles = new Set(drawn.map(({ tile }) => tile as Tile));
    for (const tile of tiles) this[$requireTextures]('layer.objects', tile);
    for (const tile of tiles) this[$adopt](tile);
    this.#objects = Object.freeze([...objects]);
    this.#drawn = this[$isTopDown] ? drawn.sort((one, other) => heightOf(one) - heightOf(other)) : drawn;
    this[$repaintQuads]();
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
    this[$isTopDown] = (original as ObjectLayer)[$isTopDown];
    this.objects = (original as ObjectLayer).objects;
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
  const offset = shapeKeepers.get(tile);
  if (offset === undefined) {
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
