// Scenery as boxes, which is how its seams are found.

import * as mat4 from 'gl-matrix/esm/mat4.js';
import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyRecord } from '../bodies/records.js';
import { combinePoses, Pose } from '../nodes/pose.js';
import type { Space } from '../space.js';
import { type Convex, findFarthest, type Sizes } from './convex.js';
import { type Block, createVector } from './level-faces.js';
import { scalePart } from './scale-part.js';
import type { Cells, Part } from './shape-rules.js';

export interface SceneryBlock extends Block {
  body: BodyRecord;
  collider: number;
  /** Its place among its body's colliders, and its pose relative to that body. */
  index: number;
  local: Pose;
  isLine: boolean;
  /** For tiles and height fields, whose own box only says where to look. */
  cells: Cells | null;
}

/** A shape that covers more cells than this is not told about their seams. */
const MOST_CELLS = 256;

const inverse = /* @__PURE__ */ new Float64Array(4);
const [least, most, direction, point] = [0, 1, 2, 3].map(createVector);

export function createBlocks(space: Space, body: BodyRecord): SceneryBlock[] {
  const { geometry, scale, colliders } = body.state;
  return geometry.parts.flatMap((part, index) => {
    const box = (part.shape.type === 'chain' ? boxLine : boxPart)(space, part, scale) ?? boxCells(space, part, scale);
    if (!box) return [];
    const [middle, ...axes] = [0, 1, 2, 3].map(createVector);
    return { middle, axes, cells: null, ...box, body, collider: colliders[index], index };
  });
}

/** Adds a block for each cell of `map` that a shape comes within `range` of, on its way. */
export function addCells(
  out: SceneryBlock[],
  map: SceneryBlock,
  shape: Convex,
  pose: Pose,
  way: Float64Array,
  range: number,
): void {
  const cells = map.cells as Cells;
  quat.conjugate(inverse, pose.rotation);
  let count = 1;
  map.axes.forEach((along, axis) => {
    const start = vec3.dot(along, vec3.subtract(point, pose.position, map.middle)) + cells.middle[axis];
    const shift = vec3.dot(along, way);
    vec3.transformQuat(direction, along, inverse);
    const ahead = vec3.dot(direction, findFarthest(point, shape, direction));
    const behind = vec3.dot(vec3.negate(direction, direction), findFarthest(point, shape, direction));
    most[axis] = start + Math.max(shift, 0) + ahead + shape.ball + range;
    least[axis] = start + Math.min(shift, 0) - behind - shape.ball - range;
    count *= Math.max((most[axis] - least[axis]) / cells.size[axis], 1);
  });
  if (count > MOST_CELLS) return;
  cells.visit(least, most, (centre, halves, isExact) => {
    const middle = [...map.middle];
    for (let axis = 0; axis < 3; axis++)
      vec3.scaleAndAdd(middle, middle, map.axes[axis], centre[axis] - cells.middle[axis]);
    out.push({ ...map, middle, halves, isExact });
  });
}

type Box = Pick<SceneryBlock, 'halves' | 'isExact' | 'isLine' | 'local'> & { cells?: Cells };

/** A shape that is made of points counts as its box, which suits a model of a floor tile. */
function boxPart(space: Space, part: Part, scale: number[]): Box | null {
  const { points } = part.shape as Sizes;
  const around = points && space.shapes.boxAround(points);
  const box = around ? { shape: around.shape, matrix: mat4.translate([], part.matrix, around.middle) } : part;
  const solid = box.shape.type === 'box' ? scalePart(space, box as typeof part, scale) : null;
  if (solid?.shape.type !== 'box') return null;
  const { width = 0, height = 0, depth = 0 } = solid.shape as Sizes;
  return { halves: [width / 2, height / 2, depth / 2], isExact: !around, isLine: false, local: solid.pose };
}

/** One line of a chain is a box with no height. */
function boxLine(space: Space, part: Part, scale: number[]): Box | null {
  const { shape, pose: own } = scalePart(space, part, scale);
  const { points } = shape as Required<Sizes>;
  const [x, y] = [points[2] - points[0], points[3] - points[1]];
  const length = Math.sqrt(x * x + y * y);
  if (points.length > 4 || length === 0) return null;
  const [line, local] = [new Pose(), new Pose()];
  vec3.set(line.position, points[0] + x / 2, points[1] + y / 2, 0);
  // Halfway between +X and the line, either end of which will do.
  quat.normalize(line.rotation, [0, 0, x < 0 ? -y : y, length + Math.abs(x)]);
  combinePoses(local, own, line);
  return { halves: [length / 2, 0, 0], isExact: true, isLine: true, local };
}

function boxCells(space: Space, part: Part, scale: number[]): Box | null {
  if ((part.shape as Sizes).points) return null;
  const { shape, pose: own } = scalePart(space, part, scale);
  const cells = space.shapes.cellsOf(shape);
  if (!cells) return null;
  const [offset, local] = [new Pose(), new Pose()];
  offset.position.set(cells.middle);
  combinePoses(local, own, offset);
  return { halves: cells.halves, isExact: false, isLine: false, local, cells };
}
