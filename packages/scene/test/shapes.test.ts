import { createHash } from 'node:crypto';
import {
  computeNormals,
  createBox,
  createCapsule,
  createCylinder,
  createPlane,
  createSphere,
  Primitive,
} from '@tickwork/scene';
import { BufferAttribute, BufferGeometry, Triangle, Vector3 } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { errorWith, expectClose, settledMemory } from './support.js';

const dataOf = (primitive, name) => primitive.getAttribute(name).buffer.data;

function trianglesOf(primitive) {
  return Array.from({ length: primitive.triangleCount }, (_, triangle) => {
    const vertices = [...primitive.indices.data.subarray(triangle * 3, triangle * 3 + 3)];
    const read = (name) => vertices.map((vertex) => new Vector3().fromArray(dataOf(primitive, name), vertex * 3));
    const uvs = vertices.map((vertex) => [...dataOf(primitive, 'uv').subarray(vertex * 2, vertex * 2 + 2)]);
    return { corners: read('position'), normals: read('normal'), uvs };
  });
}

const SOLIDS = [
  ['box', () => createBox({ width: 1, height: 2, depth: 3 }), [0.5, 1, 1.5], 6],
  ['sphere', () => createSphere({ radius: 2, segments: 64 }), [2, 2, 2], (4 / 3) * Math.PI * 8],
  ['cylinder', () => createCylinder({ radius: 2, height: 3, rings: 2, segments: 64 }), [2, 1.5, 2], Math.PI * 12],
  ['cone', () => createCylinder({ radiusTop: 0, radiusBottom: 1, height: 3, segments: 64 }), [1, 1.5, 1], Math.PI],
  ['funnel', () => createCylinder({ radiusTop: 1, radiusBottom: 0, height: 3, segments: 64 }), [1, 1.5, 1], Math.PI],
  ['capsule', () => createCapsule({ radius: 1, height: 5, segments: 64 }), [1, 2.5, 1], Math.PI * (3 + 4 / 3)],
  ['round capsule', () => createCapsule({ radius: 1, height: 2, segments: 64 }), [1, 1, 1], (Math.PI * 4) / 3],
];

describe.each(SOLIDS)('a %s', (_, create, reach, volume) => {
  const primitive = create();
  const triangles = trianglesOf(primitive);

  test('is centred, with exact bounds', () => {
    expect(primitive.bounds).toEqual({ min: reach.map((length) => -length), max: reach });
  });

  test('is closed and faces outward', () => {
    const edges = triangles.flatMap(({ corners }) =>
      corners.map((corner, index) => [corner.toArray().join(), corners[(index + 1) % 3].toArray().join()]),
    );
    expect(edges.map(([from, to]) => `${to}>${from}`).sort()).toEqual(edges.map((edge) => edge.join('>')).sort());
    const enclosed = triangles.reduce((sum, { corners: [a, b, c] }) => sum + a.dot(b.clone().cross(c)) / 6, 0);
    expect(enclosed / volume).toBeCloseTo(1, 2);
  });

  test('has unit normals that agree with its faces, none of which is empty', () => {
    for (const { corners, normals } of triangles) {
      const face = new Triangle(...corners).getNormal(new Vector3());
      expectClose(
        normals.map((normal) => normal.length()),
        [1, 1, 1],
        1e-6,
      );
      expect(Math.min(...normals.map((normal) => normal.dot(face)))).toBeGreaterThan(0.99);
    }
  });

  test('never mirrors its image, and stays within it', () => {
    // With v pointing down, counter-clockwise is a negative area.
    const areas = triangles.map(({ uvs: [a, b, c] }) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    expect(Math.max(...areas)).toBeLessThan(0);
    expect(dataOf(primitive, 'uv').every((value) => value >= 0 && value <= 1)).toBe(true);
  });
});

test('a plane stands facing +Z or lies facing +Y, with the top left of its image first', () => {
  const standing = createPlane({ width: 2, height: 4 });
  expect([...dataOf(standing, 'position')]).toEqual([-1, 2, 0, 1, 2, 0, -1, -2, 0, 1, -2, 0]);
  expect([...dataOf(standing, 'uv')]).toEqual([0, 0, 1, 0, 0, 1, 1, 1]);
  const lying = createPlane({ width: 2, height: 4, facing: '+y', widthSegments: 3, heightSegments: 2 });
  expect([...dataOf(lying, 'position').subarray(0, 3)]).toEqual([-1, 0, -2]);
  expect(lying.triangleCount).toBe(12);
  for (const [plane, normal] of [
    [standing, [0, 0, 1]],
    [lying, [0, 1, 0]],
  ]) {
    for (const { corners, normals } of trianglesOf(plane)) {
      expectClose(new Triangle(...corners).getNormal(new Vector3()), normal);
      expectClose(normals[0], normal);
    }
  }
});

test('a round shape has the top of its image at the top, and the middle towards +Z', () => {
  const sphere = createSphere({ segments: 4, rings: 2 });
  expect([dataOf(sphere, 'position')[1], dataOf(sphere, 'uv')[1]]).toEqual([0.5, 0]);
  expect([...dataOf(sphere, 'position').subarray(21, 24)]).toEqual([0, 0, 0.5]);
  expect([...dataOf(sphere, 'uv').subarray(14, 16)]).toEqual([0.5, 0.5]);
});

test('positions use no function that differs between engines, and their bits are pinned', () => {
  const spies = ['sin', 'cos', 'tan', 'hypot', 'pow', 'atan2'].map((name) => vi.spyOn(Math, name));
  onTestFinished(() => void vi.restoreAllMocks());
  const hash = createHash('sha256');
  for (const [, create] of SOLIDS) hash.update(dataOf(create(), 'position'));
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  expect(hash.digest('hex').slice(0, 16)).toMatchInlineSnapshot(`"2a31ec1904178fc8"`);
});

test('sizes out of range, unknown options and arguments in a row are refused, and nothing leaks', () => {
  const before = settledMemory();
  expect(() => createBox({ height: 0 })).toThrow(/createBox: height is 0/);
  expect(() => createPlane({ widthSegments: 1.5 })).toThrow(RangeError);
  expect(() => createPlane({ widthSegments: 1e5 })).toThrow(/fewer segments/);
  expect(() => createSphere({ radius: Number.NaN })).toThrow(RangeError);
  expect(() => createSphere({ segments: 2 })).toThrow(RangeError);
  expect(() => createSphere({ rings: 1 })).toThrow(RangeError);
  expect(() => createCylinder({ radiusTop: 0, radiusBottom: 0 })).toThrow(RangeError);
  expect(() => createCapsule({ radius: 2 })).toThrow(/height.* is 2.*at least 4/);
  expect(() => createBox(2, 3, 4)).toThrow(errorWith('INVALID_ARGUMENT', 'an object of options'));
  expect(() => createSphere({ widthSegments: 8 })).toThrow(errorWith('INVALID_ARGUMENT', 'segments, rings'));
  expect(() => createPlane({ facing: 'up' })).toThrow(errorWith('INVALID_ARGUMENT', '+z, +y'));
  expect(settledMemory()).toEqual(before);
});

describe('shape', () => {
  test('describes the exact solid, defaults included', () => {
    expect(createBox({ width: 2 }).shape).toEqual({ type: 'box', width: 2, height: 2, depth: 2 });
    expect(createSphere().shape).toEqual({ type: 'sphere', radius: 0.5 });
    expect(createCylinder().shape).toEqual({ type: 'cylinder', radius: 0.5, height: 1 });
    expect(createCylinder({ radiusTop: 2, radiusBottom: 2 }).shape.radius).toBe(2);
    expect(createCapsule().shape).toEqual({ type: 'capsule', radius: 0.5, height: 2 });
  });

  test('is null for what is no such solid', () => {
    const others = [createPlane(), createCylinder({ radiusTop: 0 }), createCylinder({ caps: false })];
    expect(others.map((primitive) => primitive.shape)).toEqual([null, null, null]);
  });

  test('survives a clone and changes to other attributes', () => {
    const copy = createBox().clone().update('uv', [1, 1]).set({ normal: null });
    expect(copy.shape).toEqual(createBox().shape);
  });

  test.each([
    ['update', (box) => box.update('position', [1, 1, 1])],
    ['set', (box) => box.set({ position: dataOf(box, 'position').slice() })],
    ['a write to the buffer', (box) => box.getAttribute('position').buffer.write([1])],
  ])('is cleared by %s, in that primitive alone', (_, change) => {
    const box = createBox();
    const copy = box.clone();
    change(box);
    expect([box.shape, copy.shape.type]).toEqual([null, 'box']);
  });
});

describe('computeNormals', () => {
  test('agrees with three.js on rough terrain, again after it is reshaped', () => {
    const terrain = createPlane({ widthSegments: 6, facing: '+y' }).set({ normal: null });
    for (const frequency of [1, 7]) {
      const position = dataOf(terrain, 'position').map((value, at) =>
        at % 3 === 1 ? Math.sin(at * frequency) : value,
      );
      computeNormals(terrain.update('position', position));
      const twin = new BufferGeometry().setAttribute('position', new BufferAttribute(position, 3));
      twin.setIndex([...terrain.indices.data]).computeVertexNormals();
      expectClose(dataOf(terrain, 'normal'), twin.attributes.normal.array, 1e-6);
    }
  });

  test('keeps split edges hard unless told to weld', () => {
    expect(dataOf(computeNormals(createBox()), 'normal')).toEqual(dataOf(createBox(), 'normal'));
    const welded = computeNormals(createBox(), { weld: true });
    expect(dataOf(welded, 'normal').map(Math.sign)).toEqual(dataOf(welded, 'position').map(Math.sign));
  });

  test('joins triangles without indices where they touch', () => {
    const fold = new Primitive({ position: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 0] });
    expectClose(dataOf(computeNormals(fold), 'normal').subarray(0, 3), [0, Math.SQRT1_2, Math.SQRT1_2], 1e-6);
  });

  test('follows the turns of a strip, and gives a vertex of no face a unit normal', () => {
    const position = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 9, 9, 9];
    const strip = computeNormals(new Primitive({ position, indices: [0, 1, 2, 3], topology: 'triangle-strip' }));
    expectClose(dataOf(strip, 'normal'), [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0]);
  });

  test('refuses lines', () => {
    const line = new Primitive({ position: [0, 0, 0, 1, 0, 0], topology: 'line-list' });
    expect(() => computeNormals(line)).toThrow(errorWith('INVALID_GEOMETRY', 'line-list'));
  });
});
