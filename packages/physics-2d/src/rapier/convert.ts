import type { Shape, Vector } from '@dimforge/rapier2d-deterministic-compat';
import { angleOfTurn } from '@tickwork/physics-core/internal';
import type { NumberArray } from '@tickwork/scene';
import { writeSineCosine } from '@tickwork/scene/internal';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Grid, listSolidCells } from '../colliders/grid.js';
import type { SimpleShape } from '../colliders/shapes.js';
import type { Rapier } from './load-rapier.js';

const sineCosine = /* @__PURE__ */ new Float64Array(2);

/** Writes the quaternion of a turn about Z, from `at` on. */
export function writeTurn(out: NumberArray, at: number, angle: number): void {
  sineCosine[0] = angle / 2;
  writeSineCosine(sineCosine, 0);
  out[at] = out[at + 1] = 0;
  out[at + 2] = sineCosine[0];
  out[at + 3] = sineCosine[1];
}

export const toAngle = (quaternion: ArrayLike<number>): number => angleOfTurn(quaternion[2], quaternion[3]);

export const toVector = (values: ArrayLike<number>): Vector => ({ x: values[0], y: values[1] });

export function fromVector<Out extends NumberArray>(out: Out, { x, y }: Vector): Out {
  return vec3.set(out, x, y, 0) as Out;
}

/**
 * Rapier's bounds of a map cannot grow without waking all that is on it, so they span the whole grid from the start. They
 * cover each chunk that counts a cell, and a cell that is given twice still counts once after it has been emptied.
 */
export const listEndCells = ({ cells }: Grid): number[] => [0, cells.length - 1];

export function toShape(rapier: Rapier, shape: SimpleShape): Shape {
  switch (shape.type) {
    case 'box':
      return new rapier.Cuboid(shape.width / 2, shape.height / 2);
    case 'circle':
    case 'capsule': {
      const straight = shape.type === 'capsule' ? shape.height / 2 - shape.radius : 0;
      return straight > shape.radius * 1e-6
        ? new rapier.Capsule(straight, shape.radius)
        : new rapier.Ball(shape.radius);
    }
    case 'hull':
      return new rapier.ConvexPolygon(shape.points, false);
    case 'chain': {
      const { points } = shape;
      const count = points.length / 2;
      const ends = { length: 2 * (shape.closed ? count : count - 1) };
      return new rapier.Polyline(
        points,
        Uint32Array.from(ends, (_, at) => ((at + 1) >> 1) % count),
      );
    }
    case 'tiles': {
      const ends = listEndCells(shape);
      // Unlike a box for each tile, voxels have no seams for a sliding body to catch on.
      return new rapier.Voxels(listSolidCells(shape, [...ends, ...ends]), { x: shape.tileWidth, y: shape.tileHeight });
    }
  }
}
