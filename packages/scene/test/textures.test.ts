import { flushPendingDisposals } from '@tickwork/lifetime';
import { FrameBuffer, Texture, TextureImage, UnlitMaterial } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { createTexture, errorWith, pixels, settledMemory } from './support.js';

/** Returns a function that gives the texture bytes taken since. */
function startCounting() {
  const before = settledMemory().texture;
  return () => settledMemory().texture - before;
}

test.each([
  ['without mipmaps', pixels(4, 2), { mipmaps: false }, 32],
  ['with them', pixels(5, 2), {}, (10 + 2 + 1) * 4],
  ['of half floats', { data: new Uint16Array(16), width: 2, height: 2 }, {}, 5 * 8],
])('a texture %s counts the bytes that a GPU holds', (_, source, options, bytes) => {
  const taken = startCounting();
  const texture = new Texture(source, options);
  expect(taken()).toBe(bytes);
  texture.dispose();
  expect(taken()).toBe(0);
});

test('clones count their image once, and each has its own sampling and new source', () => {
  const taken = startCounting();
  const original = createTexture(4);
  const copy = original.clone().setSampling({ magFilter: 'nearest' });
  expect([taken(), original.sampling.magFilter]).toEqual([64, 'linear']);
  copy.update(pixels(2));
  expect([taken(), original.width, copy.width]).toEqual([64 + 16, 4, 2]);
});

test('an image with one owner is updated in place, and tells renderers', () => {
  const texture = createTexture();
  const { image } = texture;
  const listener = vi.fn();
  image.onChange.add(listener);
  expect(texture.update().update(pixels(8)).image).toBe(image);
  expect([listener.mock.calls.length, image.byteLength]).toEqual([2, 256]);
});

test('a read-only image is never changed, and closes a source that it owns once', () => {
  const bitmap = { width: 2, height: 2, close: vi.fn() };
  const image = new TextureImage(bitmap, { readOnly: true, ownsSource: true });
  const texture = new Texture(image);
  expect(() => texture.update()).toThrow(errorWith('READ_ONLY'));
  texture.update(pixels(1));
  expect([image.width, bitmap.close.mock.calls.length]).toEqual([2, 0]);
  flushPendingDisposals();
  expect(bitmap.close).toHaveBeenCalledOnce();
});

test('bad sources and sampling are refused, and change nothing', () => {
  const texture = createTexture();
  const taken = startCounting();
  expect(() => new Texture('wall.png')).toThrow(errorWith('INVALID_TEXTURE', 'an image that has loaded'));
  expect(() => new Texture({ ...pixels(2), width: 3 })).toThrow(errorWith('INVALID_TEXTURE', 'Uint8Array of 24'));
  expect(() => new Texture(pixels(2), { wrapU: 'clamp' })).toThrow(errorWith('INVALID_ARGUMENT', 'clamp-to-edge'));
  expect(() => new Texture(pixels(2), { flipY: true })).toThrow(errorWith('INVALID_ARGUMENT', 'an option is "flipY"'));
  expect(() => texture.update(pixels(0))).toThrow(errorWith('INVALID_TEXTURE'));
  expect(() => texture.setSampling({ anisotropy: 0 })).toThrow(RangeError);
  expect(() => texture.setSampling({ wrapS: 'repeat' })).toThrow(errorWith('INVALID_ARGUMENT', 'wrapU'));
  expect([taken(), texture.width]).toEqual([0, 4]);
});

test('a frame buffer counts colour, depth and samples through a resize', () => {
  const taken = startCounting();
  const plain = new FrameBuffer({ width: 2, height: 2 });
  expect(taken()).toBe(4 * (4 + 4));
  plain.dispose();
  const rich = new FrameBuffer({ width: 2, height: 2, hdr: true, antialias: true });
  rich.resize(5, 2);
  expect([taken(), rich.texture.width]).toEqual([10 * (8 + 4 * (8 + 4)), 5]);
  expect(() => rich.resize(0, 2)).toThrow(RangeError);
  expect(() => rich.texture.update(pixels(1))).toThrow(errorWith('READ_ONLY', 'FrameBuffer'));
  rich.dispose();
  expect(taken()).toBe(0);
});

test('a material keeps the picture of a frame buffer that is gone', () => {
  const taken = startCounting();
  const target = new FrameBuffer({ width: 2, height: 2 });
  const material = new UnlitMaterial({ colorMap: target.texture });
  target.dispose();
  expect([taken(), material.colorMap.disposed]).toEqual([16, false]);
  material.dispose();
  expect(taken()).toBe(0);
});
