// Every shape is a few patches: grids of vertices, bent into place.
import { setOrigin } from '../../schema/origin.js';
import { Primitive } from '../primitive.js';
import type { PrimitiveShape } from '../primitive-shape.js';

/** A position, a normal, and u and v. */
export type PatchVertex = readonly [number, number, number, number, number, number, number, number];

/** A grid of cells. Seen from outside, its columns run to the right and its rows down. */
export interface Patch {
  readonly columns: number;
  readonly rows: number;
  vertexAt(column: number, row: number): PatchVertex;
}

/** Half a gigabyte of vertices: more is a mistake, better refused than run out of memory on. */
const MOST_VERTICES = 2 ** 24;

/** Joins patches into one primitive. */
export function createFromPatches(
  call: string,
  patches: readonly Patch[],
  make: (options: never) => Primitive,
  { name, ...options }: { name?: string },
  shape: PrimitiveShape | null,
): Primitive {
  const vertexCount = patches.reduce((sum, { columns, rows }) => sum + (columns + 1) * (rows + 1), 0);
  if (vertexCount > MOST_VERTICES) {
    throw new RangeError(`${call}: that is ${vertexCount} vertices. Use fewer segments, for at most ${MOST_VERTICES}.`);
  }
  const position = new Float32Array(vertexCount * 3);
  const normal = new Float32Array(vertexCount * 3);
  const uv = new Float32Array(vertexCount * 2);
  const indices: number[] = [];
  const coincide = (one: number, other: number): boolean =>
    [0, 1, 2].every((axis) => position[one * 3 + axis] === position[other * 3 + axis]);

  let vertex = 0;
  for (const patch of patches) {
    for (let row = 0; row <= patch.rows; row++) {
      for (let column = 0; column <= patch.columns; column++, vertex++) {
        const values = patch.vertexAt(column, row);
        for (let axis = 0; axis < 3; axis++) {
          // Adding 0 turns -0 into 0, so that equal places have equal bits.
          position[vertex * 3 + axis] = values[axis] + 0;
          normal[vertex * 3 + axis] = values[3 + axis] + 0;
        }
        uv[vertex * 2] = values[6];
        uv[vertex * 2 + 1] = values[7];
        if (row === 0 || column === 0) continue;

        // At a pole, one side of the cell is a point and one of its triangles has no area.
        const above = vertex - patch.columns - 1;
        if (!coincide(above - 1, above)) indices.push(above - 1, vertex - 1, above);
        if (!coincide(vertex - 1, vertex)) indices.push(vertex - 1, vertex, above);
      }
    }
  }
  return setOrigin(new Primitive({ name, position, normal, uv, indices, shape }), { maker: call, make, options });
}
