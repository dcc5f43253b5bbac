// A primitive's morph targets, as rows of four numbers that describe themselves:
//
//   row 0             target count, vertex count, rows a vertex, MORPH_TABLE_MARK
//   row 1             where normal, tangent, texture coordinates and colour lie among a vertex's rows, or 0
//   3 rows a target   (first row, first vertex, vertex count), the lowest and the highest offset of a position
//   the rest          each target's offsets, for the run of vertices that it moves
import { requireInstance, requireOptions, TickworkError } from '@tickwork/core';
import { DataBuffer, type Primitive } from '@tickwork/scene';

/** What one morph target adds to every vertex at weight 1. Each part is optional. */
export interface MorphTarget {
  /** Three numbers a vertex. */
  position?: ArrayLike<number>;
  /** Three numbers a vertex. */
  normal?: ArrayLike<number>;
  /** Three numbers a vertex; handedness does not morph. */
  tangent?: ArrayLike<number>;
  /** Two numbers a vertex. */
  uv?: ArrayLike<number>;
  /** Two numbers a vertex. */
  uv1?: ArrayLike<number>;
  /** Three or four numbers a vertex. As in glTF, they cannot take a channel below 0 or above 1. */
  color?: ArrayLike<number>;
}

/** For each part: which kind of row it is in, where in that row it starts, and its numbers for each vertex. */
const PARTS: Readonly<Record<keyof MorphTarget, readonly [kind: number, start: number, size: number]>> = {
  position: [0, 0, 3],
  normal: [1, 0, 3],
  tangent: [2, 0, 3],
  uv: [3, 0, 2],
  uv1: [3, 2, 2],
  color: [4, 0, 4],
};

export const ROW_LENGTH = 4;
export const TARGET_COUNT = 0;
export const ROWS_PER_VERTEX = 2;
const VERTEX_COUNT = 1;
const MARK = 3;
const MORPH_TABLE_MARK = 0x6d7068;
const PLACES = 4;

// Within a target's description.
export const FIRST_ROW = 0;
export const FIRST_VERTEX = 1;
export const MOVED_VERTICES = 2;
export const LOWEST_OFFSET = 4;
export const HIGHEST_OFFSET = 8;

/** Where a target's description starts. */
export function targetAt(target: number): number {
  return (2 + 3 * target) * ROW_LENGTH;
}

interface Part {
  readonly values: ArrayLike<number>;
  readonly kind: number;
  readonly start: number;
  readonly size: number;
}

/**
 * Packs morph targets into a primitive's `vertexTable`. There may be any number of them: a frame costs only those that
 * have a weight, and each takes memory only from the first vertex that it moves to the last.
 */
export function createMorphTable(vertexCount: number, targets: readonly MorphTarget[]): DataBuffer<Float32Array> {
  if (!Number.isInteger(vertexCount) || vertexCount < 0) {
    throw new RangeError(`createMorphTable: vertexCount is ${vertexCount}. Pass the primitive's number of vertices.`);
  }
  requireInstance('createMorphTable', 'targets', targets, Array);
  const runs = targets.map((target, index) => readTarget(target, index, vertexCount));
  const kinds = [0, 1, 2, 3, 4].filter(
    (kind) => kind === 0 || runs.some(({ parts }) => parts.some((part) => part.kind === kind)),
  );
  const stride = kinds.length * ROW_LENGTH;
  let at = targetAt(targets.length);
  const table = new Float32Array(runs.reduce((length, { count }) => length + count * stride, at));
  table.set([targets.length, vertexCount, kinds.length, MORPH_TABLE_MARK]);
  for (let place = 1; place < kinds.length; place++) table[PLACES + kinds[place] - 1] = place;

  for (const [index, { parts, first, count }] of runs.entries()) {
    table.set([at / ROW_LENGTH, first, count], targetAt(index));
    for (const { values, kind, start, size } of parts) {
      const partAt = at + kinds.indexOf(kind) * ROW_LENGTH + start;
      for (let vertex = 0; vertex < count; vertex++) {
        for (let axis = 0; axis < size; axis++) {
          table[partAt + vertex * stride + axis] = values[(first + vertex) * size + axis];
        }
      }
    }
    const lowestAt = targetAt(index) + LOWEST_OFFSET;
    const highestAt = targetAt(index) + HIGHEST_OFFSET;
    for (const end = at + count * stride; at < end; at += stride) {
      for (let axis = 0; axis < 3; axis++) {
        table[lowestAt + axis] = Math.min(table[lowestAt + axis], table[at + axis]);
        table[highestAt + axis] = Math.max(table[highestAt + axis], table[at + axis]);
      }
    }
  }
  return new DataBuffer(table, { name: 'morph targets', readOnly: true });
}

/** A primitive's table, or null if it has none that was made for its vertices. */
export function morphTableOf(primitive: Primitive): Float32Array | null {
  const table = primitive.vertexTable?.data;
  return table?.[MARK] === MORPH_TABLE_MARK && table[VERTEX_COUNT] === primitive.vertexCount ? table : null;
}

/** Checks a target, and finds the run of vertices that it moves. */
function readTarget(
  target: MorphTarget,
  index: number,
  vertexCount: number,
): { parts: Part[]; first: number; count: number } {
  const call = `createMorphTable: target ${index}`;
  const parts: Part[] = [];
  let first = vertexCount;
  let end = 0;
  for (const [name, values] of Object.entries(requireOptions(call, target, Object.keys(PARTS)))) {
    if (values === undefined) continue;
    const [kind, start, usualSize] = PARTS[name as keyof MorphTarget];
    const size = name === 'color' && values?.length === vertexCount * 3 ? 3 : usualSize;
    if (values?.length !== vertexCount * size) {
      throw new TickworkError(
        'INVALID_GEOMETRY',
        `${call}: "${name}" has ${values?.length} numbers. Give ${size} for each of the ${vertexCount} vertices.`,
      );
    }
    for (let at = 0; at < values.length; at++) {
      if (values[at] === 0) continue;
      if (!Number.isFinite(values[at]) || !Number.isFinite(Math.fround(values[at]))) {
        throw new TickworkError('INVALID_GEOMETRY', `${call}: ${name}[${at}] is ${values[at]}. Use finite numbers.`);
      }
      first = Math.min(first, Math.floor(at / size));
      end = Math.max(end, Math.floor(at / size) + 1);
    }
    parts.push({ values, kind, start, size });
  }
  return { parts, first, count: Math.max(0, end - first) };
}
