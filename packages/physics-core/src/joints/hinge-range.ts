// The solver knows an angle only up to whole turns. Where two limits are close behind a hinge's back it cannot tell
// which one was passed, so it is given only the part of the range that the hinge is in.

import type { JointDescription } from './joint-description.js';
import type { JointLimits } from './joint-options.js';

const TURN = 2 * Math.PI;

/** What the solver's range leaves out at least. */
const LEAST_GAP = 1.5;

export const isWide = ([least, most]: JointLimits): boolean => most - least > TURN - LEAST_GAP;

const nearestTo = (middle: number, angle: number): number => angle - TURN * Math.round((angle - middle) / TURN);

/** The limits that the solver holds for an axis that has some. */
export function windowOf({ type, limits, steering }: JointDescription, axis: number): JointLimits {
  const range = limits[axis] as JointLimits;
  const side = steering?.[axis].side;
  if (type === 'prismatic' || !side || !isWide(range)) return range;
  return side < 0 ? [range[0], range[0] + TURN - LEAST_GAP] : [range[1] - TURN + LEAST_GAP, range[1]];
}

/** A measured angle as the limits count it, so that one just past π is not taken for -π. */
export function angleWithin(description: JointDescription, axis: number, angle: number): number {
  if (!description.limits[axis]) return angle;
  const [least, most] = windowOf(description, axis);
  return nearestTo((least + most) / 2, angle);
}

/** A motor's position, moved by whole turns if only that brings it within the limits. */
export function findGoal([least, most]: JointLimits, position: number): number {
  const turned = Math.abs(position) <= Math.PI + 1e-3 ? position : nearestTo((least + most) / 2, position);
  return turned >= least && turned <= most ? turned : position;
}
