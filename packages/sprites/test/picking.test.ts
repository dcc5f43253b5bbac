import { createFullscreenViewport, ScreenCamera } from '@tickwork/scene';
import { pickSprite, Sprite, SpriteLayer } from '@tickwork/sprites';
import { beforeEach, expect, test } from 'vitest';
import { startApp } from './support/scene.js';

let scene;
beforeEach(async () => {
  ({ scene } = await startApp());
});

const box = (name, options) => new Sprite(null, { name, width: 8, height: 8, ...options });

function nameAt(x, y, viewOptions) {
  const view = createFullscreenViewport(new ScreenCamera({ width: 16, height: 16 }), viewOptions);
  return pickSprite(view, x, y, { width: 16, height: 16, scene })?.node.name ?? null;
}

test('a sprite has its left and top edges, and not its right and bottom ones', () => {
  scene.add(box('box', { x: 8, y: 8 }));
  expect([nameAt(4, 8), nameAt(8, 4), nameAt(12, 8), nameAt(8, 12)]).toEqual(['box', 'box', null, null]);
});

test('a flipped sprite is found on the other side of its pivot', () => {
  const sprite = scene.add(box('box', { x: 8, y: 8, pivot: [0, 0], flipY: true }));
  expect([nameAt(10, 2), nameAt(10, 10)]).toEqual(['box', null]);
  sprite.flipX = true;
  expect([nameAt(2, 2), nameAt(10, 2)]).toEqual(['box', null]);
});

test('of layers of one renderOrder the nearer is on top, and then the later', () => {
  const [first] = ['first', 'second'].map((name) => scene.add(new SpriteLayer()).add(box(name)).parent);
  expect(nameAt(1, 1)).toBe('second');
  first.z = 5;
  expect(nameAt(1, 1)).toBe('first');
});

test("a view finds only what it sees, by the mask of a sprite's layer", () => {
  scene.add(new SpriteLayer({ layers: 2 })).add(box('hud', { layers: 1 }));
  expect([1, 2].map((layers) => nameAt(1, 1, { layers }))).toEqual([null, 'hud']);
});

test.each([
  ['screen', 'greater y'],
  ['world', 'lesser y'],
])('in %s space, sortByY puts the child with the %s on top, unless zIndex differs', (space, name) => {
  const layer = scene.add(new SpriteLayer({ space, sortByY: true }));
  layer.add(box('greater y', { y: 2 }));
  layer.add(box('lesser y', { y: 0 }));
  const between = layer.add(box('between', { y: 1 }));
  expect(nameAt(1, 1)).toBe(name);
  between.zIndex = 1;
  expect(nameAt(1, 1)).toBe('between');
});

test('of solid sprites the nearest is picked, and a blended layer in front of them', () => {
  const solid = scene.add(new SpriteLayer({ alphaCutoff: 0.5, depthTest: true, renderOrder: 1 }));
  solid.add(box('near', { x: 8, y: 8 })).z = 0.2;
  solid.add(box('far', { x: 8, y: 8 }));
  expect(nameAt(8, 8)).toBe('near');
  scene.add(box('label', { x: 8, y: 8 }));
  expect(nameAt(8, 8)).toBe('label');
});
