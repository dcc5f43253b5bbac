import { Sprite, SpriteAtlas, SpriteFrame, sliceGrid } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { blankTexture } from './support/scene.js';

test('a grid starts after its margin, steps over its spacing, and leaves out partial cells', () => {
  const frames = sliceGrid(blankTexture(14, 9), { width: 4, height: 3, margin: 1, spacing: 2 });
  expect(frames.map(({ region }) => `${region.x},${region.y}`)).toEqual(['1,1', '7,1', '1,6', '7,6']);
});

test('a rotated frame must fit its texture as it is stored', () => {
  const texture = blankTexture(8, 4);
  expect(new SpriteFrame(texture, { width: 4, height: 8, rotated: true })).toMatchObject({ width: 4, height: 8 });
  expect(() => new SpriteFrame(texture, { width: 5, height: 2, rotated: true })).toThrow(/does not fit/);
  expect(() => new SpriteFrame(texture, { width: 2, height: 9, rotated: true })).toThrow(/does not fit/);
});

test('a part of a trimmed frame keeps the empty edges that it covers', () => {
  const trim = { x: 3, y: 2, width: 10, height: 10 };
  const frame = new SpriteFrame(blankTexture(32, 32), { x: 20, y: 10, width: 4, height: 5, trim });
  expect(frame.crop({ x: 1, y: 1, width: 5, height: 8 })).toMatchObject({
    region: { x: 20, y: 10, width: 3, height: 5 },
    offsetX: 2,
    offsetY: 1,
    width: 5,
    height: 8,
  });
});

test('a flip-book takes all the frames of its prefix, and no others', () => {
  const texture = blankTexture(1, 1);
  const names = ['walk_1', 'run_10', 'run', 'idle_1', 'run_9', 'runner_1', 'Run_1'];
  const atlas = new SpriteAtlas(names.map((name) => new SpriteFrame(texture, { name })));
  const namesOf = (prefix) => atlas.createFlipBook(prefix).frames.map(({ name }) => name);
  expect(['run_', 'Run_1', 'w'].map(namesOf)).toEqual([['run_9', 'run_10'], ['Run_1'], ['walk_1']]);
  expect(() => namesOf('z')).toThrow(/createFlipBook/);
});

test('a tint without an alpha is opaque, whatever came before', () => {
  const sprite = new Sprite(null, { tint: 'transparent' });
  sprite.tint = 'red';
  expect(sprite.tint).toEqual([1, 0, 0, 1]);
});
