export {
  AnimatedSprite,
  FlipBook,
  FONT,
  Node2D,
  SPRITE_ATLAS,
  Sprite,
  SpriteFrame,
  SpriteLayer,
  Text,
  TILE_MAP,
  Tile,
  TileLayer,
} from '@tickwork/sprites';
