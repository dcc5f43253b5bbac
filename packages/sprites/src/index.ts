export type { SheetSampling } from './files/file-checks.js';
export { SPRITE_ATLAS } from './files/load-atlas.js';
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
export * from './nodes/animated-sprite.js';
export * from './nodes/node-2d.js';
export * from './nodes/sprite.js';
export * from './nodes/sprite-layer.js';
export * from './pick-sprite.js';
export * from './pixel-perfect.js';
export { FONT, Font } from './text/font.js';
export * from './text/text.js';
export type { TextLine } from './text/wrap.js';
export type { TileCell, TileGrid } from './tiles/grid.js';
export { MapLayer } from './tiles/map-layer.js';
export { ObjectLayer } from './tiles/object-layer.js';
export * from './tiles/tile.js';
export { type TileCollider, TileLayer, type TileLayerOptions } from './tiles/tile-layer.js';
export { TileMap } from './tiles/tile-map.js';
export { Tileset } from './tiles/tileset.js';
