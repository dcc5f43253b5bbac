export { spritesPlugin } from './clock.js';
export { SPRITE_ATLAS, type SpriteAtlasOptions } from './files/atlas/load-atlas.js';
export type { SheetSampling } from './files/reading.js';
export { TILE_MAP } from './files/tiled/load-tile-map.js';
export { FlipBook, type FlipBookOptions } from './frames/flip-book.js';
export { SpriteAtlas } from './frames/sprite-atlas.js';
export {
  type Borders,
  type Pivot,
  type SliceGridOptions,
  SpriteFrame,
  type SpriteFrameOptions,
  sliceGrid,
} from './frames/sprite-frame.js';
export {
  AnimatedSprite,
  type AnimatedSpriteOptions,
  type FlipBookClock,
  type FlipBookPlayOptions,
} from './nodes/animated-sprite.js';
export { Node2D, type Node2DOptions } from './nodes/node-2d.js';
export { Sprite, type SpriteOptions } from './nodes/sprite.js';
export { SpriteLayer, type SpriteLayerOptions } from './nodes/sprite-layer.js';
export { type PickSpriteOptions, pickSprite, type SpriteHit } from './pick-sprite.js';
export { createPixelPerfectViewport, type PixelPerfectOptions, type PixelPerfectViewport } from './pixel-perfect.js';
export { FONT, Font } from './text/font.js';
export type { FontWeight } from './text/lettering.js';
export { Text, type TextOptions } from './text/text.js';
export type { TextLine } from './text/wrap.js';
export type { TileCell, TileGrid } from './tiles/grid.js';
export { ImageLayer } from './tiles/image-layer.js';
export { MapLayer } from './tiles/map-layer.js';
export { ObjectLayer } from './tiles/object-layer.js';
export {
  type MapFields,
  type MapObject,
  type MapPoint,
  type MapProperties,
  type MapTextStyle,
  Tile,
  type TileFlips,
  type TileOptions,
} from './tiles/tile.js';
export { type TileCollider, TileLayer, type TileLayerOptions } from './tiles/tile-layer.js';
export { TileMap } from './tiles/tile-map.js';
export { Tileset, type WangColor, type WangSet } from './tiles/tileset.js';
