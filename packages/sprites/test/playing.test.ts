import { AnimatedSprite, FlipBook, Node2D, sliceGrid } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { blankTexture, startApp } from './support/scene.js';

const book = () => new FlipBook(sliceGrid(blankTexture(3, 1), { width: 1 }));

test('the present flip-book starts over only with restart', () => {
  const sprite = new AnimatedSprite(book()).advance(0.1);
  expect(sprite.play(sprite.flipBook).frameIndex).toBe(1);
  expect(sprite.play(sprite.flipBook, { restart: true }).frameIndex).toBe(0);
});

test('a flip-book stands still while its sprite is out of the scene', async () => {
  const app = await startApp();
  const sprite = app.scene.add(new AnimatedSprite(book()));
  app.step(0.1);
  app.scene.keep(new Node2D()).add(sprite);
  app.step(0.1);
  expect(sprite.frameIndex).toBe(1);
  app.scene.add(sprite);
  app.step(0.1);
  expect(sprite.frameIndex).toBe(2);
});
