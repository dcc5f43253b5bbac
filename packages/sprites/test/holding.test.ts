import { referenceCount } from '@tickwork/lifetime';
import {
  AnimatedSprite,
  FlipBook,
  FONT,
  ObjectLayer,
  Sprite,
  SpriteAtlas,
  SpriteFrame,
  Text,
  Tile,
  TileLayer,
} from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { useFiles } from './support/files.js';
import { blankTexture } from './support/scene.js';

const load = useFiles();
const twoTextures = () => [blankTexture(1, 1), blankTexture(1, 1)];
const bookOf = (...textures) => new FlipBook(textures.map((texture) => new SpriteFrame(texture)));
const areHeld = (resources) => resources.map((resource) => referenceCount(resource) > 0);

test('a sprite lets go of a texture when it shows another', () => {
  const textures = twoTextures();
  const sprite = new Sprite(textures[0]);
  sprite.frame = textures[1];
  expect(areHeld(textures)).toEqual([false, true]);
  sprite.dispose();
});

test('an animated sprite holds the textures of only its present flip-book', () => {
  const textures = [...twoTextures(), ...twoTextures()];
  const sprite = new AnimatedSprite(bookOf(textures[0], textures[1]));
  sprite.play(bookOf(textures[2], textures[3]));
  expect(areHeld(textures)).toEqual([false, false, true, true]);
  sprite.dispose();
  expect(areHeld(textures)).toEqual([false, false, false, false]);
});

test('a text lets go of a font when it is given another', async () => {
  const font = await load(FONT, { 'a.woff2': 'wOF2' });
  const text = new Text('Hi', { font });
  expect(referenceCount(font)).toBe(1);
  text.font = 'serif';
  expect(referenceCount(font)).toBe(0);
});

test('an atlas holds the textures of its frames and of its flip-books', () => {
  const textures = twoTextures();
  const atlas = new SpriteAtlas([new SpriteFrame(textures[0])], [bookOf(...textures)]);
  expect(textures.map((texture) => referenceCount(texture))).toEqual([1, 1]);
  atlas.dispose();
  expect(areHeld(textures)).toEqual([false, false]);
});

test('a layer that refuses a tile with a disposed texture holds none of its others', () => {
  const [good, gone] = twoTextures();
  const [whole, broken] = [new Tile(bookOf(good)), new Tile(bookOf(good, gone))];
  gone.dispose();
  const cells = new TileLayer({ grid: { tileWidth: 1, tileHeight: 1 }, columns: 1, rows: 1 });
  const things = new ObjectLayer();
  const objects = [whole, broken].map((tile) => ({ tile, visible: true, y: 0, height: 1 }));
  expect(() => cells.setTile(0, 0, broken)).toThrow(/setTile: .* is disposed/);
  expect(() => Object.assign(things, { objects })).toThrow(/layer.objects: .* is disposed/);
  expect([cells.getTile(0, 0), things.objects, referenceCount(good)]).toEqual([null, [], 0]);
  good.dispose();
});
