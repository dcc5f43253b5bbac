import { type Convex, type Sizes, toConvex } from '../colliders/convex.js';
import { BOX_LENGTH, BoxTree, type Path } from './box-tree.js';

/** What shapes have between them, of those that are made of triangles or lines. */
export interface Surface extends Sizes {
  indices?: Uint32Array;
  closed?: boolean;
  heights?: Float32Array;
  columns?: number;
}

/** Visits those convex pieces of a shape that may be near a path. Each is valid only during its visit. */
export type Pieces = (path: Path, visit: (piece: Convex) => void) => void;

/** The triangles of a mesh or the lines of a chain. `read` writes the corners of one, with three numbers each. */
function listFacets({ points = new Float32Array(), indices, closed }: Surface): {
  count: number;
  read(index: number, out: number[]): number[];
} {
  const [corners, stride] = indices ? [3, 3] : [2, 2];
  return {
    count: indices ? indices.length / 3 : points.length / 2 - (closed ? 0 : 1),
    read(index, out): number[] {
      for (let corner = 0; corner < corners; corner++) {
        const at = indices ? 3 * indices[3 * index + corner] : (2 * (index + corner)) % points.length;
        for (let axis = 0; axis < 3; axis++) out[3 * corner + axis] = axis < stride ? points[at + axis] : 0;
      }
      return out;
    },
  };
}

function boundFacets(shape: Surface): Float32Array {
  const { count, read } = listFacets(shape);
  const boxes = new Float32Array(count * BOX_LENGTH);
  const points: number[] = [];
  for (let index = 0; index < count; index++) {
    read(index, points);
    for (let axis = 0; axis < 3; axis++) {
      const last = points[points.length - 3 + axis];
      boxes[index * BOX_LENGTH + axis] = Math.min(points[axis], points[3 + axis], last);
      boxes[index * BOX_LENGTH + 3 + axis] = Math.max(points[axis], points[3 + axis], last);
    }
  }
  return boxes;
}

/** The size of the largest triangle or line of a shape that is made of them, along any axis. */
export function measureFacets(shape: Surface): number {
  const { heights, columns = 0, width = 0, depth = 0 } = shape;
  if (heights) return Math.max(width / (columns - 1), depth / (heights.length / columns - 1));
  const boxes = boundFacets(shape);
  return boxes.reduce((most, value, at) => (at % BOX_LENGTH < 3 ? most : Math.max(most, value - boxes[at - 3])), 0);
}

function splitHeightField({ heights, columns, width, depth }: Required<Surface>, piece: Convex): Pieces {
  const rows = heights.length / columns;
  const [cellWidth, cellDepth] = [width / (columns - 1), depth / (rows - 1)];
  const setCorner = (at: number, column: number, row: number): void => {
    piece.points[at] = column * cellWidth - width / 2;
    piece.points[at + 1] = heights[row * columns + column];
    piece.points[at + 2] = row * cellDepth - depth / 2;
  };
  return ({ origin, direction, length, radius }, visit) => {
    const [x, z] = [origin[0] + width / 2, origin[2] + depth / 2];
    const endZ = z + direction[2] * length;
    const xAt = (edge: number, otherwise: number): number =>
      x + direction[0] * (direction[2] ? Math.min(Math.max((edge - z) / direction[2], 0), length) : otherwise);
    const lastRow = Math.min(Math.floor((Math.max(z, endZ) + radius) / cellDepth), rows - 2);
    for (let row = Math.max(Math.floor((Math.min(z, endZ) - radius) / cellDepth), 0); row <= lastRow; row++) {
      const ends = [xAt(row * cellDepth - radius, 0), xAt((row + 1) * cellDepth + radius, length)];
      const first = Math.max(Math.floor((Math.min(...ends) - radius) / cellWidth), 0);
      const last = Math.min(Math.floor((Math.max(...ends) + radius) / cellWidth), columns - 2);
      for (let column = first; column <= last; column++) {
        setCorner(0, column, row);
        setCorner(3, column, row + 1);
        setCorner(6, column + 1, row);
        visit(piece);
        setCorner(0, column + 1, row + 1);
        visit(piece);
      }
    }
  };
}

export function splitSurface(shape: Surface): Pieces {
  const piece: Convex = { points: [], ball: 0, disc: 0, thickness: 0 };
  if (shape.heights) return splitHeightField(shape as Required<Surface>, piece);
  const { read } = listFacets(shape);
  const tree = new BoxTree(boundFacets(shape));
  return (path, visit) =>
    tree.search(path, (index) => {
      read(index, piece.points);
      visit(piece);
    });
}

export function keepWhole(shape: Sizes, dimensions: number): Pieces {
  const convex = toConvex(shape, dimensions);
  return (_path, visit) => visit(convex);
}
