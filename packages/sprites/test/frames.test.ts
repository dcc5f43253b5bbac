import { SpriteFrame, sliceGrid } from '@tickwork/sprites';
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
