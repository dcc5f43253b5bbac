import { RowStruct } from '@tickwork/scene';
import { expect, test } from 'vitest';

test('fields are packed in order, with no vector across two rows, and read from where they are written', () => {
  const struct = new RowStruct('Haze', { count: 'u32', size: 'vec2f', color: 'vec3f', isOn: 'bool', turn: 'mat4x4f' });
  const { count, size, color, isOn, turn } = struct.fields;
  count[0] = 1;
  size.set([2, 3]);
  color.set([4, 5, 6]);
  isOn[0] = 7;
  turn.fill(8);
  const rows = { data: new Float32Array(28), append: () => 1 };
  expect([struct.append(rows), struct.rowCount]).toEqual([1, 6]);
  expect([...rows.data.subarray(4)]).toEqual([1, 2, 3, 0, 4, 5, 6, 7, ...Array(16).fill(8)]);
  expect(struct.code).toContain(
    'u32(frameRows[row + 0u].x),vec2f(frameRows[row + 0u].yz),vec3f(frameRows[row + 1u].xyz),bool(frameRows[row + 1u].w)',
  );
});

test.each([
  ['Haze', { near: 'float' }, 'one of: f32, u32, bool, vec2f'],
  ['Haze', { 'a b': 'f32' }, '"a b"'],
  ['Haze', {}, 'at least one'],
  [undefined, { near: 'f32' }, 'name is undefined'],
])('%s of %j is refused', (name, fields, message) => {
  expect(() => new RowStruct(name, fields)).toThrow(message);
});
