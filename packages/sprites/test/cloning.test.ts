import { AnimatedSprite, FlipBook, Node2D, Sprite, sliceGrid, Text } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { blankTexture } from './support/scene.js';

test('the clone of a sprite has all its options', () => {
  const options = {
    width: 7,
    height: 9,
    pivot: [0, 1],
    flipX: true,
    flipY: true,
    borders: { left: 1, top: 0, right: 2, bottom: 0 },
    fill: 'repeat',
    opacity: 0.5,
    blendMode: 'additive',
    zIndex: 3,
    sortByY: true,
    clipRectangle: { x: 1, y: 2, width: 3, height: 4 },
  };
  expect(new Sprite(blankTexture(4, 4), options).clone()).toMatchObject(options);
});

test('a clone is tinted apart from its original', () => {
  const node = new Node2D({ tint: 'red' });
  const copy = node.clone();
  copy.tint = 'blue';
  expect([node.tint, copy.tint]).toEqual([
    [1, 0, 0, 1],
    [0, 0, 1, 1],
  ]);
});

test('a clone is lettered apart from its original', () => {
  const text = new Text('one', { fontSize: 30, pivot: [1, 1] });
  const copy = text.clone();
  text.text = 'two';
  expect(copy).toMatchObject({ text: 'one', fontSize: 30, pivot: [1, 1] });
});

test('the clone of an animated sprite is as far on, and stays ended', () => {
  const book = new FlipBook(sliceGrid(blankTexture(3, 1), { width: 1 }), { loop: false });
  const sprite = new AnimatedSprite(book, { speed: 2, clock: 'manual' }).advance(0.05);
  expect(sprite.clone()).toMatchObject({ frameIndex: 1, playing: true, speed: 2, clock: 'manual' });
  expect(sprite.advance(1).clone()).toMatchObject({ frameIndex: 2, playing: false });
});
