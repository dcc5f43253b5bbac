// A sphere that is too small culls particles that are in sight.
import { expect, test } from 'vitest';
import { createEmitter, sphereOf } from './support.js';

const POINT = { speed: 0, size: 0, lifetime: 2 };

/** The radius has a margin of a thousandth. */
const sphere = (x, y, z, radius) => [x, y, z, radius * 1.001].map((value) => expect.closeTo(value, 4));

test.each([
  ['the fall', { gravity: [0, -3, 0] }, [0, -3, 0, 3]],
  ['the wind', { wind: [2, 0, 0], drag: 1 }, [1 + Math.exp(-2), 0, 0, 1 + Math.exp(-2)]],
  ['a launch backwards', { speed: [-3, 1] }, [0, 0, 0, 6]],
  ["a box's corners", { shape: { type: 'box', width: 2, height: 4, depth: 4 } }, [0, 0, 0, 3]],
  ["a particle's corners at its largest", { size: [1, 2], sizeOverLife: [1, 2, 0], aspect: 0.75 }, [0, 0, 0, 2.5]],
  ['a streak', { speed: 1, facing: 'motion', stretch: 3 }, [0, 0, 0, 3.5]],
])('the sphere takes in %s', (_, options, expected) => {
  expect(sphereOf(createEmitter({ ...POINT, ...options }).burst(1))).toEqual(sphere(...expected));
});

test.each(['world', 'local'])("in %s space the sphere has the node's place and scale", (space) => {
  const emitter = createEmitter({ ...POINT, space, speed: 1, gravity: [0, -1, 0] });
  emitter.setPosition(5, 0, 0).setScale(3).burst(1);
  expect(sphereOf(emitter)).toEqual(sphere(5, -3, 0, 9));
});

test('the sphere takes in the way that an inherited velocity makes', () => {
  const emitter = createEmitter({ ...POINT, inheritVelocity: 0.5 }).advance(0);
  emitter.setPosition(4, 0, 0).advance(0.5).burst(1);
  expect(sphereOf(emitter)).toEqual(sphere(4, 0, 0, 8));
});

test("a burst at an x and a y is at the emitter's z, and the sphere forgets cleared particles", () => {
  const emitter = createEmitter(POINT).setPosition(0, 0, 7).burst(1, [50, 50, 50]).clear();
  expect(sphereOf(emitter.burst(1, [1, 2]))).toEqual(sphere(1, 2, 7, 0));
});

test('a trail is spaced evenly along the way', () => {
  const trail = createEmitter({ ...POINT, ratePerDistance: 1 }).advance(0);
  trail.setPosition(3.5, 0, 0).advance(1);
  expect(sphereOf(trail)).toEqual(sphere(2, 0, 0, 1));
});
