// A corner that lies exactly on a point of a height field gets a contact that faces sideways, and trips its body.

import * as quat from 'gl-matrix/esm/quat.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Pose, pointToWorld } from '../nodes/pose.js';
import type { Convex } from './convex.js';
import { CONTACT_RANGE, createVector } from './level-faces.js';
import type { SceneryBlock } from './scenery-blocks.js';
import type { Cells } from './shape-rules.js';

/** What the solver's numbers cannot tell apart, as a share of their size. */
const ROUNDING = 5e-7;
/** Hulls with more corners are too round to slide on one. */
const MOST_CORNERS = 16;

const corner = /* @__PURE__ */ new Float64Array(3);
const inverse = /* @__PURE__ */ new Float64Array(4);
const [least, most, across, offset] = [0, 1, 2, 3].map(createVector);

const isOnLine = (along: number, spacing: number, blur: number): boolean =>
  Math.abs(along - Math.floor(along / spacing + 0.5) * spacing) < blur;

/** How far a shape must move along a field's first axis to have no corner on one of its points. Nearly always 0. */
export function measureSidestep(field: SceneryBlock, { points, ball, disc }: Convex, pose: Pose): number {
  if (ball + disc > 0 || points.length > 3 * MOST_CORNERS) return 0;
  const cells = field.cells as Cells;
  const { halves, axes, middle } = field;
  const blur = ROUNDING * (halves[0] + halves[2] + Math.abs(middle[0]) + Math.abs(middle[2]));
  // The first axis is brought to the corners, and rules most of them out.
  vec3.transformQuat(across, axes[0], quat.conjugate(inverse, pose.rotation));
  const start = vec3.dot(vec3.subtract(offset, pose.position, middle), axes[0]) + halves[0];
  for (let at = 0; at < points.length; at += 3) {
    const along = start + points[at] * across[0] + points[at + 1] * across[1] + points[at + 2] * across[2];
    if (!isOnLine(along, cells.size[0], blur)) continue;
    pointToWorld(corner, pose, vec3.set(corner, points[at], points[at + 1], points[at + 2]) as Float64Array);
    vec3.subtract(corner, corner, middle);
    if (!isOnLine(vec3.dot(corner, axes[2]) + halves[2], cells.size[2], blur)) continue;
    for (let axis = 0; axis < 3; axis++) {
      least[axis] = vec3.dot(corner, axes[axis]) + cells.middle[axis] - CONTACT_RANGE;
      most[axis] = least[axis] + 2 * CONTACT_RANGE;
    }
    let sidestep = 0;
    cells.visit(least, most, () => {
      sidestep = 3 * blur;
    });
    if (sidestep > 0) return sidestep;
  }
  return 0;
}
