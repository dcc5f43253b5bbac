import { flushPendingDisposals } from '@tickwork/lifetime';
import { DataBuffer, isEmptyBounds, Primitive, readAttribute } from '@tickwork/scene';
import { describe, expect, test, vi } from 'vitest';
import { errorWith, settledMemory } from './support.js';

const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 2, 0];
const bufferOf = (primitive, name = 'position') => primitive.getAttribute(name).buffer;
const floats = (values, options?) => new DataBuffer(Float32Array.from(values), options);

test.each([
  ['no positions', { position: undefined }, '"position" is missing'],
  ['a partial vertex', { position: [0, 0, 0, 1] }, 'no multiple of 3'],
  ['a position that is not finite', { position: Float32Array.of(0, 0, 0, 1, Number.NaN, 0) }, 'position[4] is NaN'],
  [
    'nested arrays',
    {
      uv: [
        [0, 0],
        [1, 0],
        [0, 1],
      ],
    },
    'uv[0] is NaN',
  ],
  ['a number', { normal: 3 }, '"normal" is 3'],
  ['doubles', { position: Float64Array.from(TRIANGLE) }, 'Float64Array'],
  ['an array where a DataBuffer belongs', { uv: { buffer: new Float32Array(6) } }, '{ buffer: DataBuffer }'],
  ['integers that do not fill 4 bytes', { color: new Uint8Array(9) }, 'Uint8Array'],
  ['too few normals', { normal: [0, 0, 1] }, '"normal" has 1 vertices and "position" has 3'],
  ['a value that sticks out of its stride', { uv: { buffer: floats(TRIANGLE), offset: 2, stride: 3 } }, 'offset 2'],
  ['an index past the vertices', { indices: [0, 1, 3] }, 'indices[2] is 3'],
  ['a negative index', { indices: [0, -1, 2] }, 'indices[1] is -1'],
  ['indices that are no list', { indices: { array: [0, 1, 2] } }, '"indices" is an instance of Object'],
])('%s is refused, and nothing is counted', (_, options, message) => {
  const before = settledMemory();
  expect(() => new Primitive({ position: TRIANGLE, ...options })).toThrow(errorWith('INVALID_GEOMETRY', message));
  expect(settledMemory()).toEqual(before);
});

test('unknown parts and topologies are refused with the known ones', () => {
  expect(() => new Primitive({ positions: TRIANGLE })).toThrow(errorWith('INVALID_ARGUMENT', 'position, normal'));
  expect(() => new Primitive({ position: TRIANGLE, topology: 'fan' })).toThrow(
    errorWith('INVALID_ARGUMENT', 'line-list'),
  );
  expect(() => new DataBuffer([1, 2])).toThrow(errorWith('INVALID_ARGUMENT', 'Float32Array'));
  const resizable = new Float32Array(new ArrayBuffer(12, { maxByteLength: 24 }));
  expect(() => new DataBuffer(resizable)).toThrow(errorWith('INVALID_ARGUMENT', 'cannot be resized'));
});

test('a change that is refused leaves the primitive as it was', () => {
  const primitive = new Primitive({ position: TRIANGLE, indices: [0, 1, 2] });
  primitive.onChange.add(() => expect.fail('changed'));
  expect(() => primitive.set({ position: [0, 0, 0] })).toThrow(errorWith('INVALID_GEOMETRY', 'indices[1]'));
  expect(() => primitive.update('position', TRIANGLE, 1)).toThrow(RangeError);
  expect(() => primitive.update('position', [1, 1])).toThrow(errorWith('INVALID_GEOMETRY', '3 for each vertex'));
  expect(() => primitive.update('position', [1, 1, Infinity])).toThrow(errorWith('INVALID_GEOMETRY', 'Infinity'));
  expect(() => primitive.update('indices', [0, 9])).toThrow(errorWith('INVALID_GEOMETRY'));
  expect(() => primitive.update('uv', [0, 0])).toThrow(errorWith('INVALID_GEOMETRY', 'set()'));
  expect(() => primitive.setDrawRange(-1)).toThrow(RangeError);
  expect([[...bufferOf(primitive).data], [...primitive.indices.data]]).toEqual([TRIANGLE, [0, 1, 2]]);
});

test('indices take 16 bits until a vertex has the number that WebGL2 reads as a restart', () => {
  const primitive = new Primitive({ position: new Float32Array(65_535 * 3), indices: Uint8Array.of(0, 1, 2) });
  expect(primitive.indices.data).toBeInstanceOf(Uint16Array);
  expect(primitive.set({ position: new Float32Array(65_536 * 3) }).indices.data).toEqual(Uint32Array.of(0, 1, 2));
});

test('colours have three or four components, and integers read as fractions', () => {
  const componentsOf = (color) => new Primitive({ position: TRIANGLE, color }).getAttribute('color').components;
  expect([componentsOf(Array(9).fill(1)), componentsOf(Array(12).fill(1))]).toEqual([3, 4]);
  const point = new Primitive({
    position: [0, 0, 0],
    color: Uint8Array.of(255, 51, 0, 0),
    uv: Int16Array.of(-32_768, 32_767),
  });
  const read = (name) => [0, 1].map((component) => readAttribute(point.getAttribute(name), 0, component));
  expect([...read('color'), ...read('uv')]).toEqual([1, 0.2, -1, 1]);
});

test('an update writes only its own attribute of interleaved data, and reports only its range', () => {
  const buffer = floats(Array(15).fill(0));
  const primitive = new Primitive({ position: { buffer, stride: 5 }, uv: { buffer, offset: 3, stride: 5 } });
  const [onWrite, onChange] = [vi.fn(), vi.fn()];
  buffer.onWrite.add(onWrite);
  primitive.onChange.add(onChange);
  primitive.update('uv', [7, 8], 1);
  expect([...buffer.data.subarray(5, 11)]).toEqual([0, 0, 0, 7, 8, 0]);
  expect([onWrite.mock.calls, onChange.mock.calls.length]).toEqual([[[5, 5]], 1]);
});

test('bounds follow every way of changing positions, in each primitive that shares them', () => {
  const buffer = floats(TRIANGLE);
  const [first, second] = [0, 1].map(() => new Primitive({ position: buffer }));
  expect(second.bounds).toEqual({ min: [0, 0, 0], max: [1, 2, 0] });
  first.update('position', [0, 0, 5]);
  expect(second.bounds.max).toEqual([1, 2, 5]);
  buffer.data.set([-3, Infinity]);
  buffer.markChanged(0, 2);
  expect(first.bounds).toEqual({ min: [-3, 0, 0], max: [1, 2, 5] });
  expect(isEmptyBounds(first.set({ position: [] }).bounds)).toBe(true);
});

test('a draw range is cut to the data', () => {
  const primitive = new Primitive({ position: new Float32Array(30) });
  const countsFor = (...range) => [primitive.setDrawRange(...range).drawCount, primitive.triangleCount];
  expect([countsFor(0), countsFor(3, 3), countsFor(6, 99), countsFor(99)].flat()).toEqual([10, 3, 3, 1, 4, 1, 0, 0]);
});

test('memory counts each buffer once, and replaced parts are freed', () => {
  const before = settledMemory().buffer;
  const buffer = floats(TRIANGLE);
  const primitive = new Primitive({ position: buffer, normal: buffer, indices: [0, 1, 2] });
  expect(settledMemory().buffer - before).toBe(36 + 6);
  primitive.set({ position: [0, 0, 0], normal: null, indices: null });
  expect(settledMemory().buffer - before).toBe(12);
  primitive.dispose();
  expect(settledMemory().buffer).toBe(before);
  expect(() => primitive.set({ position: TRIANGLE })).toThrow(errorWith('DISPOSED'));
});

describe('a clone', () => {
  test('copies writable data at once, with the draw range', () => {
    const original = new Primitive({ position: TRIANGLE, indices: [0, 1, 2] }).setDrawRange(1, 2);
    const copy = original.clone();
    original.update('position', [9, 9, 9]).update('indices', [2]);
    expect([bufferOf(copy).data[0], copy.indices.data[0], copy.drawFirst, copy.drawCount]).toEqual([0, 0, 1, 2]);
  });

  test('shares read-only data until it is updated, and then copies only that buffer', () => {
    const [position, normal] = [0, 1].map(() => floats(TRIANGLE, { readOnly: true }));
    const original = new Primitive({ position, normal });
    const before = settledMemory().buffer;
    const copy = original.clone();
    expect(settledMemory().buffer).toBe(before);
    const seen = [];
    copy.onChange.add(() => seen.push(copy.bounds.max[0]));
    copy.update('position', [9, 9, 9]);
    expect([seen, original.bounds.max[0], settledMemory().buffer - before]).toEqual([[9], 1, 36]);
    expect(() => position.write([1])).toThrow(errorWith('READ_ONLY', 'primitive.update()'));
    original.dispose();
    flushPendingDisposals();
    expect([position.disposed, normal.disposed]).toEqual([true, false]);
  });

  test('of a Node Buffer has bytes of its own', () => {
    const original = new DataBuffer(Buffer.from([1, 2, 3, 4]));
    original.clone().write([9]);
    expect(original.data[0]).toBe(1);
  });
});

test('bounds that are set are copied, and last until positions change', () => {
  const triangle = new Primitive({ position: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const bounds = { min: [-1, -2, -3], max: [4, 5, 6] };
  triangle.setBounds(bounds);
  bounds.max[0] = 9;
  expect([...triangle.bounds.min, ...triangle.bounds.max]).toEqual([-1, -2, -3, 4, 5, 6]);
  triangle.update('position', [0, 0, 2]);
  expect([...triangle.bounds.min, ...triangle.bounds.max]).toEqual([0, 0, 0, 1, 1, 2]);
  triangle.dispose();
});
