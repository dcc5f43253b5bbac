import { expect, test } from 'vitest';
import { HandleTable } from '../src/rapier/handle-table.js';

const handleOf = (slot, generation) => new Float64Array(Uint32Array.of(slot, generation).buffer)[0];

test("a removed collider's handle does not lead to the owner that took its slot", () => {
  const table = new HandleTable();
  table.set(handleOf(3, 0), 'removed');
  table.set(handleOf(3, 1), 'new');
  const owners = [handleOf(3, 0), handleOf(3, 1), handleOf(2, 0), handleOf(9, 0)].map((handle) => table.get(handle));
  expect(owners).toEqual([null, 'new', null, null]);
});
