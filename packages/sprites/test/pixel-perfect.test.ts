import { ScreenCamera } from '@tickwork/scene';
import { createPixelPerfectViewport } from '@tickwork/sprites';
import { expect, test } from 'vitest';

function measure(surface, options) {
  const view = createPixelPerfectViewport(new ScreenCamera(), surface, { width: 100, height: 50, ...options });
  const { x, y, width, height, scale } = view;
  return { x, y, width, height, scale };
}

test('the picture is enlarged by whole device pixels, and centred on one', () => {
  const surface = { width: 175.5, height: 100, resolution: 2 };
  expect(measure(surface)).toEqual({ x: 12.5, y: 12.5, width: 150, height: 75, scale: 3 });
});

test('scaling to fit takes all the room along one axis', () => {
  const surface = { width: 250, height: 225, resolution: 1 };
  expect(measure(surface, { scaling: 'fit' })).toEqual({ x: 0, y: 50, width: 250, height: 125, scale: 2.5 });
});

test('a surface that is smaller than the picture still shows all of it', () => {
  const surface = { width: 50, height: 45, resolution: 1 };
  expect(measure(surface)).toEqual({ x: 0, y: 10, width: 50, height: 25, scale: 0.5 });
});
