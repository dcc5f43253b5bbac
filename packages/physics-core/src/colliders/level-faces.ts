// Which of the blocks round a convex shape only continue the surface that it is on.

import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Pose } from '../nodes/pose.js';
import type { Convex } from './convex.js';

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
export const UNEVENNESS = 0.003;

/** An edge or a face that slopes less than this lies flat. */
const FLAT = 0.02;

const UNIT_AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

// This runs for every body on a tiled floor in every step, so it allocates nothing.

/** Not zeros, or the array would hold small integers at first, and code that meets both kinds is slow. */
export const createVector = (): number[] => [0.5, 0.5, 0.5];

/** The shape in hand, turned as in the world: its origin, its axes and its points. */
const origin = createVector();
const ownAxes = UNIT_AXES.map(createVector);
const turned: number[] = [];
/** The faces that have been tried for it: a normal and a height along it, in a row. */
const planes: number[] = [];
let planesEnd = 0;
/** The face in hand, the directions in it that have been tried, and its blocks with how far each is under the shape. */
const [normal, ...spans] = Array.from({ length: 7 }, createVector);
const level: number[] = [];
const overlaps: number[] = [];

const dot = (a: number[], b: number[]): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

const extentOf = ({ axes, halves }: Block, axis: number[]): number =>
  Math.abs(dot(axes[0], axis)) * halves[0] +
  Math.abs(dot(axes[1], axis)) * halves[1] +
  Math.abs(dot(axes[2], axis)) * halves[2];

const topOf = (block: Block): number => dot(block.middle, normal) + extentOf(block, normal);

function placeShape({ points }: Convex, { position, rotation }: Pose): void {
  for (let axis = 0; axis < 3; axis++) {
    origin[axis] = position[axis];
    vec3.transformQuat(ownAxes[axis], UNIT_AXES[axis], rotation);
  }
  for (let at = 0; at < points.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      turned[at + axis] =
        points[at] * ownAxes[0][axis] + points[at + 1] * ownAxes[1][axis] + points[at + 2] * ownAxes[2][axis];
    }
  }
}

/** How far along `axis` lies the shape's lowest point, when down leans towards that axis by `lean`. */
function measureFoot({ points, disc }: Convex, axis: number[], lean: number): number {
  const x = axis[0] * lean - normal[0];
  const y = axis[1] * lean - normal[1];
  const z = axis[2] * lean - normal[2];
  let most = -Infinity;
  let lowest = 0;
  for (let at = 0; at < points.length; at += 3) {
    const along = turned[at] * x + turned[at + 1] * y + turned[at + 2] * z;
    if (along <= most) continue;
    most = along;
    lowest = at;
  }
  const foot =
    dot(origin, axis) + turned[lowest] * axis[0] + turned[lowest + 1] * axis[1] + turned[lowest + 2] * axis[2];
  if (disc === 0) return foot;
  const alongX = dot(ownAxes[0], axis);
  const alongZ = dot(ownAxes[2], axis);
  const downX = alongX * lean - dot(ownAxes[0], normal);
  const downZ = alongZ * lean - dot(ownAxes[2], normal);
  const across = Math.sqrt(downX * downX + downZ * downZ);
  return across > 0 ? foot + (disc * (downX * alongX + downZ * alongZ)) / across : foot;
}

/** Writes the direction in the face that is across an edge to `spans[count]`. Returns false if it is not a new one. */
function addSpan(edge: number[], count: number): boolean {
  const span = spans[count];
  span[0] = normal[1] * edge[2] - normal[2] * edge[1];
  span[1] = normal[2] * edge[0] - normal[0] * edge[2];
  span[2] = normal[0] * edge[1] - normal[1] * edge[0];
  const squared = dot(span, span);
  if (squared < 0.1) return false;
  const scale = 1 / Math.sqrt(squared);
  for (let axis = 0; axis < 3; axis++) span[axis] *= scale;
  for (let other = 0; other < count; other++) if (Math.abs(dot(span, spans[other])) > 0.99999) return false;
  return true;
}

/** Notes the face in hand. Returns false if it has been tried. */
function addPlane(top: number, tolerance: number): boolean {
  for (let at = 0; at < planesEnd; at += 4) {
    const facing = planes[at] * normal[0] + planes[at + 1] * normal[1] + planes[at + 2] * normal[2];
    if (facing > 0.99999 && Math.abs(planes[at + 3] - top) <= tolerance) return false;
  }
  for (let axis = 0; axis < 3; axis++) planes[planesEnd++] = normal[axis];
  planes[planesEnd++] = top;
  return true;
}

/** Adds the blocks that are level with a face of `floor`, if the shape is on that level, and that do not carry it. */
function addLevelWith<Piece extends Block>(
  floor: Piece,
  top: number,
  blocks: Piece[],
  shape: Convex,
  { unit, dimensions }: { unit: number; dimensions: number },
  travel: number,
  out: Set<Piece>,
): void {
  const tolerance = UNEVENNESS * unit + 3e-7 * Math.abs(top);
  if (!addPlane(top, tolerance)) return;
  const sunk = top - measureFoot(shape, normal, 0) + shape.ball;
  if (sunk < -CONTACT_RANGE * unit || sunk > Math.max(shape.thickness, 2 * CONTACT_RANGE * unit)) return;
  let count = 0;
  for (let index = 0; index < blocks.length; index++) {
    if (Math.abs(topOf(blocks[index]) - top) > tolerance) continue;
    level[count] = index;
    overlaps[count++] = Infinity;
  }
  if (count < 2) return;

  // The solver pushes a corner out by the shortest way. Only the block that is most under the shape decides.
  const needed = shape.ball + shape.disc > 0 ? 0 : Math.max(sunk, 0);
  let own = 0;
  for (let edge = dimensions === 2 ? 5 : 0, spanCount = 0; edge < 6; edge++) {
    if (!addSpan(edge < 3 ? floor.axes[edge] : ownAxes[edge - 3], spanCount)) continue;
    const span = spans[spanCount++];
    const least = measureFoot(shape, span, -FLAT);
    const most = measureFoot(shape, span, FLAT);
    for (let at = 0; at < count; at++) {
      const block = blocks[level[at]];
      const middle = dot(block.middle, span);
      overlaps[at] = Math.min(overlaps[at], extentOf(block, span) + Math.min(most - middle, middle - least));
    }
    own = 0;
    for (let at = 1; at < count; at++) if (overlaps[at] > overlaps[own]) own = at;
    if (overlaps[own] < needed - 1e-4 * unit) return;
  }
  if (!blocks[level[own]].isExact && sunk > 2 * CONTACT_RANGE * unit) return;
  const firm = Math.min(2 * needed + tolerance + FLAT * (shape.thickness + shape.disc), overlaps[own] - 1e-4 * unit);
  const clear = travel + shape.ball + shape.disc + 2 * CONTACT_RANGE * unit;
  for (let at = 0; at < count; at++) if (overlaps[at] > -clear && overlaps[at] < firm) out.add(blocks[level[at]]);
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
  placeShape(shape, pose);
  planesEnd = 0;
  const farthest = reach + CONTACT_RANGE * space.unit;
  for (const block of blocks) {
    for (let axis = 0; axis < space.dimensions; axis++) {
      const along = block.axes[axis];
      const side = dot(along, origin) - dot(along, block.middle);
      const height = Math.abs(side) - block.halves[axis];
      if (height < -reach || height > farthest) continue;
      for (let part = 0; part < 3; part++) normal[part] = side < 0 ? -along[part] : along[part];
      addLevelWith(block, dot(block.middle, normal) + block.halves[axis], blocks, shape, space, travel, out);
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
