import type { Rotation, Shape, Vector } from '@dimforge/rapier3d-deterministic-compat';
import type { NumberArray } from '@tickwork/scene';
import type { SimpleShape } from '../colliders/shapes.js';
import type { Rapier } from './load-rapier.js';

export function toVector(values: ArrayLike<number>): Vector {
  return { x: values[0], y: values[1], z: values[2] };
}

export function toRotation(values: ArrayLike<number>): Rotation {
  return { x: values[0], y: values[1], z: values[2], w: values[3] };
}

export function fromVector<Out extends NumberArray>(out: Out, { x, y, z }: Vector): Out {
  out[0] = x;
  out[1] = y;
  out[2] = z;
  return out;
}

export function toShape(rapier: Rapier, shape: SimpleShape): Shape {
  switch (shape.type) {
    case 'box':
      return new rapier.Cuboid(shape.width / 2, shape.height / 2, shape.depth / 2);
    case 'sphere':
      return new rapier.Ball(shape.radius);
    case 'capsule': {
      const straight = shape.height / 2 - shape.radius;
      return straight > shape.radius * 1e-6
        ? new rapier.Capsule(straight, shape.radius)
        : new rapier.Ball(shape.radius);
    }
    case 'cylinder':
      return new rapier.Cylinder(shape.height / 2, shape.radius);
    case 'hull':
      return new rapier.ConvexPolyhedron(shape.points, null);
    case 'mesh':
      // Without this flag, bodies catch on the seams between triangles.
      return new rapier.TriMesh(shape.points, shape.indices, rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED);
    case 'heightField': {
      const { heights, columns, width, depth } = shape;
      const rows = heights.length / columns;
      const byColumn = heights.map((_, at) => heights[(at % rows) * columns + Math.floor(at / rows)]);
      const size = { x: width, y: 1, z: depth };
      return new rapier.Heightfield(rows - 1, columns - 1, byColumn, size, rapier.HeightFieldFlags.FIX_INTERNAL_EDGES);
    }
  }
}
