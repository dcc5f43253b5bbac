import { SpriteFrame, Tile, TileLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { blankTexture } from './support/scene.js';

const frame = () => new SpriteFrame(blankTexture(1, 1));
const layerOf = (grid) => new TileLayer({ grid: { tileWidth: 8, tileHeight: 8, ...grid }, columns: 1, rows: 1 });

test.each(['flipX', 'flipY', 'flipDiagonal'])('a cell keeps %s apart from the other flips', (flip) => {
  const tile = new Tile(frame());
  const layer = layerOf().setTile(0, 0, tile, { [flip]: true });
  expect(layer.getFlips(0, 0)).toEqual({ flipX: false, flipY: false, flipDiagonal: false, [flip]: true });
  expect(layer.getTile(0, 0)).toBe(tile);
});

test.each([
  ['width', Number.NaN],
  ['height', -1],
  ['offsetX', Infinity],
  ['offsetY', '2'],
])('a tile whose %s is %s is refused by name', (name, value) => {
  expect(() => new Tile(frame(), { [name]: value })).toThrow(new RegExp(`new Tile.*${name}`));
});

test.each([
  ['orientation', 'hex'],
  ['drawOrder', 'down-right'],
  ['staggerAxis', 'X'],
  ['staggerIndex', 0],
  ['originX', Number.NaN],
  ['hexSideLength', -1],
])('a grid whose %s is %s is refused by name', (name, value) => {
  expect(() => layerOf({ [name]: value })).toThrow(new RegExp(`new TileLayer.*grid.${name}`));
});
