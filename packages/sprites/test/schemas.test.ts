import { schemaOf, Texture } from '@tickwork/scene';
import { AnimatedSprite, FlipBook, Node2D, Sprite, SpriteFrame, SpriteLayer, Text, TileLayer } from '@tickwork/sprites';
import { expect, onTestFinished, test } from 'vitest';

function own(object) {
  onTestFinished(() => object.dispose());
  return object;
}
const createTexture = () => new Texture({ width: 8, height: 8, data: new Uint8Array(256) });
const valuesOf = (object) => schemaOf(object).read(object);

test.each([Node2D, Sprite, AnimatedSprite, SpriteLayer, Text])('a new %o has the defaults of its schema', (type) => {
  const values = valuesOf(own(new type()));
  const differing = [...type.schema.properties].filter(([name, each]) => !each.equals(values[name], each.default));
  expect(differing.map(([name]) => name)).toEqual([]);
});

test('a size that follows the frame goes on following it in what is made from its values', () => {
  const texture = createTexture();
  const sprite = own(new Sprite(texture, { height: 3 }));
  const twin = own(Sprite.schema.create(valuesOf(sprite)));
  twin.frame = new SpriteFrame(texture, { width: 2, height: 2 });
  expect([twin.width, twin.height]).toEqual([2, 3]);
});

test('a flip-book is made again from its values, frames and all, and a sprite is put back in it', () => {
  const texture = createTexture();
  const trim = { x: 1, y: 2, width: 7, height: 9 };
  const frames = [0, 4].map(
    (x) => new SpriteFrame(texture, { x, width: 4, height: 2, rotated: true, trim, borders: 1 }),
  );
  const book = new FlipBook(frames, { durations: [1, 2] });
  expect(SpriteFrame.schema.create(valuesOf(frames[1]))).toEqual(frames[1]);
  expect(FlipBook.schema.create(valuesOf(book))).toEqual(book);

  const sprite = own(new AnimatedSprite()).play(book, { loop: false }).advance(1.5);
  const midway = valuesOf(sprite);
  const finished = valuesOf(sprite.advance(9));
  AnimatedSprite.schema.write(sprite, midway);
  expect([sprite.time, sprite.playing, sprite.frame]).toEqual([1.5, true, frames[1]]);
  expect(own(AnimatedSprite.schema.create(finished)).playing).toBe(false);
});

test('what only a constructor takes is passed to it', () => {
  const layer = own(new SpriteLayer({ space: 'world', depthTest: false, renderOrder: 3, opacity: 0.5 }));
  const tiles = own(new TileLayer({ grid: { tileWidth: 4, tileHeight: 4 }, columns: 2, rows: 3, firstRow: -1 }));
  expect(valuesOf(layer)).toMatchObject({ space: 'world', depthTest: false, renderOrder: 3, opacity: 0.5 });
  for (const node of [layer, tiles])
    expect(valuesOf(own(schemaOf(node).create(valuesOf(node))))).toEqual(valuesOf(node));
});
