// Which of the blocks round a convex shape only continue the surface that it is on.

import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Pose } from '../nodes/pose.js';
import { type Convex, findFarthest } from './convex.js';

/** The box of a piece of scenery. */
export interface Block {
  middle: number[];
  /** Its own three axes, and half its size along each. */
  axes: number[][];
  halves: number[];
  /** Whether the piece is that very box. */
  isExact: boolean;
}

/** In metres: how near the solver makes contacts, and how far two faces may be from level. */
export const CONTACT_RANGE = 0.02;
const UNEVENNESS = 0.003;

/** An edge or a face that slopes less than this lies flat. */
const FLAT = 0.02;

const UNIT_AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The faces that have been tried for a shape: a normal and a height along it. */
const planes: number[][] = [];
const inverse = [0, 0, 0, 1];
const [normal, direction, point, across] = [0, 1, 2, 3].map(() => [0, 0, 0]);

const extentOf = ({ axes, halves }: Block, axis: number[]): number =>
  Math.abs(vec3.dot(axes[0], axis)) * halves[0] +
  Math.abs(vec3.dot(axes[1], axis)) * halves[1] +
  Math.abs(vec3.dot(axes[2], axis)) * halves[2];

const topOf = (block: Block): number => vec3.dot(block.middle, normal) + extentOf(block, normal);

/** How far along `axis` lies the shape's lowest point, when down leans towards that axis by `lean`. */
function measureFoot(shape: Convex, pose: Pose, axis: number[], lean: number): number {
  vec3.subtract(direction, vec3.scale(direction, axis, lean), normal);
  findFarthest(point, shape, vec3.transformQuat(direction, direction, inverse));
  return vec3.dot(vec3.add(point, vec3.transformQuat(point, point, pose.rotation), pose.position), axis);
}

/** The directions in the plane along which a shape's foot may be clear of a block, with the foot's span along each. */
function listSpans(shape: Convex, pose: Pose, axes: number[][], dimensions: number): [number[], number, number][] {
  const spans: [number[], number, number][] = [];
  const ownAxes = dimensions === 2 ? [] : UNIT_AXES.map((axis) => vec3.transformQuat([], axis, pose.rotation));
  for (const edge of dimensions === 2 ? [UNIT_AXES[2]] : [...axes, ...ownAxes]) {
    if (vec3.squaredLength(vec3.cross(across, normal, edge)) < 0.1) continue;
    const axis = vec3.normalize([], across) as number[];
    if (spans.some(([other]) => Math.abs(vec3.dot(axis, other)) > 0.99999)) continue;
    spans.push([axis, measureFoot(shape, pose, axis, -FLAT), measureFoot(shape, pose, axis, FLAT)]);
  }
  return spans;
}

/** Adds the blocks that are level with a face of `floor`, if the shape is on that level, and that do not carry it. */
function addLevelWith<Piece extends Block>(
  floor: Piece,
  blocks: Piece[],
  shape: Convex,
  pose: Pose,
  { unit, dimensions }: { unit: number; dimensions: number },
  travel: number,
  out: Set<Piece>,
): void {
  const top = topOf(floor);
  const tolerance = UNEVENNESS * unit + 3e-7 * Math.abs(top);
  for (const plane of planes) if (Math.abs(plane[3] - top) <= tolerance && vec3.dot(plane, normal) > 0.99999) return;
  planes.push([normal[0], normal[1], normal[2], top]);
  const sunk = top - measureFoot(shape, pose, normal, 0) + shape.ball;
  if (sunk < -CONTACT_RANGE * unit || sunk > Math.max(shape.thickness, 2 * CONTACT_RANGE * unit)) return;
  const level = blocks.filter((block) => Math.abs(topOf(block) - top) <= tolerance);
  if (level.length < 2) return;

  const spans = listSpans(shape, pose, floor.axes, dimensions);
  const overlaps = level.map((block) => {
    let overlap = Infinity;
    for (const [axis, least, most] of spans) {
      const middle = vec3.dot(block.middle, axis);
      overlap = Math.min(overlap, extentOf(block, axis) + Math.min(most - middle, middle - least));
    }
    return overlap;
  });
  // Only the block that is most under the shape decides. The solver pushes a corner out by the shortest way.
  const own = Math.max(...overlaps);
  if (!level[overlaps.indexOf(own)].isExact && sunk > 2 * CONTACT_RANGE * unit) return;
  const needed = shape.ball + shape.disc > 0 ? 0 : Math.max(sunk, 0);
  if (own < needed - 1e-4 * unit) return;
  const firm = 2 * needed + tolerance + FLAT * (shape.thickness + shape.disc);
  const clear = travel + shape.ball + shape.disc + 2 * CONTACT_RANGE * unit;
  level.forEach((block, index) => {
    if (overlaps[index] > -clear && overlaps[index] < Math.min(firm, own - 1e-4 * unit)) out.add(block);
  });
}

/** Fills `out` with the blocks that a shape could only touch at an edge that lies in a level surface. */
export function findLevelBlocks<Piece extends Block>(
  shape: Convex,
  pose: Pose,
  blocks: Piece[],
  space: { unit: number; dimensions: number },
  reach: number,
  travel: number,
  out: Set<Piece>,
): void {
  quat.conjugate(inverse, pose.rotation);
  planes.length = 0;
  const farthest = reach + CONTACT_RANGE * space.unit;
  for (const block of blocks) {
    for (let axis = 0; axis < space.dimensions; axis++) {
      const side = vec3.dot(block.axes[axis], pose.position) - vec3.dot(block.axes[axis], block.middle);
      const height = Math.abs(side) - block.halves[axis];
      if (height < -reach || height > farthest) continue;
      vec3.scale(normal, block.axes[axis], side < 0 ? -1 : 1);
      addLevelWith(block, blocks, shape, pose, space, travel, out);
    }
  }
}

/** Turns a block's axes to a rotation. */
export function turnBlock(block: Block, rotation: Float64Array): void {
  for (let axis = 0; axis < 3; axis++) vec3.transformQuat(block.axes[axis], UNIT_AXES[axis], rotation);
}

/** Writes a block's bounds along the world's axes. */
export function boundBlock(out: Float64Array, block: Block): Float64Array {
  for (let axis = 0; axis < 3; axis++) {
    const extent = extentOf(block, UNIT_AXES[axis]);
    out[axis] = block.middle[axis] - extent;
    out[3 + axis] = block.middle[axis] + extent;
  }
  return out;
}
