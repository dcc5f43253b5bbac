import {
  createBounds,
  createViewport,
  frameBounds,
  OrthographicCamera,
  PerspectiveCamera,
  SceneNode,
  ScreenCamera,
  worldToViewport,
} from '@tickwork/scene';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { between, errorWith, expectClose, place, placements, SEEDED, vectors } from './support.js';

const UNIT = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };

/** Whether all corners are seen, and how far the farthest is from the middle of the view towards its edge. */
function inspect(camera, { min, max }) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    min.map((low, axis) => (bits & (1 << axis) ? max[axis] : low)),
  );
  const points = corners.map((corner) => worldToViewport(createViewport(camera), corner, { width: 2, height: 2 }));
  const fill = Math.max(...points.flatMap(({ x, y }) => [Math.abs(x - 1), Math.abs(y - 1)]));
  return { allSeen: points.every((point) => point.inView), fill };
}

describe.each([
  ['a perspective camera', (aspect) => new PerspectiveCamera({ aspect })],
  ['a very wide one', (aspect) => new PerspectiveCamera({ aspect, fov: 1.8, far: Infinity })],
  [
    'an off-centre orthographic one',
    (aspect) => new OrthographicCamera({ left: 0, right: aspect, bottom: 0, zoom: 3 }),
  ],
])('%s', (_, create) => {
  test('is filled by tiny, huge and flat bounds from any side, under any parent', () => {
    const sizes = fc.tuple(between(0.5, 1), between(0.5, 1), fc.constantFrom(0, 0.5, 1));
    const units = fc.constantFrom(1e-6, 1e-2, 1, 1e4, 1e12);
    const cases = fc.tuple(between(0.4, 2.5), placements, vectors(3), sizes, units, vectors(1));
    const property = fc.property(cases, ([aspect, placement, corner, size, unit, direction]) => {
      const camera = place(new SceneNode(), placement).add(create(aspect));
      const bounds = {
        min: corner.map((low) => low * unit),
        max: corner.map((low, axis) => (low + size[axis]) * unit),
      };
      const { target, distance } = frameBounds(camera, bounds, { direction, margin: 1.25 });
      const { allSeen, fill } = inspect(camera, bounds);
      expect(allSeen).toBe(true);
      expect(fill).toBeCloseTo(0.8, 5);
      const length = Math.hypot(...direction);
      expectClose(
        camera.getWorldPosition().map((value, axis) => (target[axis] - value) / distance),
        direction.map((value) => value / length),
        1e-6,
      );
    });
    fc.assert(property, SEEDED);
  });

  test('sees a needle end-on, a point and nothing at all with a usable projection', () => {
    for (const bounds of [
      { min: [0, 0, -9], max: [0, 0, 9] },
      { min: [3, 4, 5], max: [3, 4, 5] },
    ]) {
      const camera = create(1);
      frameBounds(camera, bounds);
      expect(inspect(camera, bounds).allSeen).toBe(true);
    }
    expect(frameBounds(create(1), createBounds())).toEqual(frameBounds(create(1), UNIT));
  });
});

test('the sphere fit is the same from every side, and touches the sphere', () => {
  const camera = new PerspectiveCamera({ fov: 1 });
  for (const direction of [
    [0, -1, 0],
    [1, 2, 3],
  ]) {
    const { distance } = frameBounds(camera, UNIT, { fit: 'sphere', margin: 1, direction });
    expect(distance).toBeCloseTo(Math.sqrt(0.75) / Math.sin(0.5), 9);
  }
});

test('without a direction the camera keeps its rotation', () => {
  const camera = new PerspectiveCamera().setEuler(0.1, 0.2, 0.3);
  const rotation = camera.getRotation();
  frameBounds(camera, UNIT);
  expect(camera.getRotation()).toEqual(rotation);
});

test.each(['zero-to-one', 'negative-one-to-one'])('a screen camera is centred on the bounds, with %s', (depthRange) => {
  const camera = new ScreenCamera({ width: 200, height: 100, near: 10, far: 30 });
  camera.updateProjectionMatrix(depthRange);
  frameBounds(camera, { min: [990, 490, 5000], max: [1010, 510, 5000] });
  expectClose(camera.getPosition(), [900, 450, 5020]);
});

test('bad input is refused, and leaves the camera where it was', () => {
  const camera = new PerspectiveCamera();
  expect(() => frameBounds(camera, { min: [0, 0, 0], max: [Infinity, 1, 1] })).toThrow(/finite box/);
  expect(() => frameBounds(camera, UNIT, { direction: [0, 0, 0] })).toThrow(/direction is \[0,0,0\]/);
  expect(() => frameBounds(camera, UNIT, { margin: 0 })).toThrow(RangeError);
  expect(() => frameBounds(camera, new SceneNode())).toThrow(errorWith('INVALID_ARGUMENT', 'getWorldBounds'));
  expect(camera.getPosition()).toEqual([0, 0, 0]);
});
