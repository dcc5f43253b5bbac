// Whether engines simulated the same thing. They share a deterministic solver, so nothing short of equality will do.
import type { Bodies } from '../engines/stage.js';

const POSE_LENGTH = 7;

export interface BodyCheck {
  /** False too if there was nothing to compare with. */
  hasSameBodies: boolean;
  problems: string[];
}

/** Checks that each engine has `count` bodies, the right share of them awake, just where the others have them. */
export function checkBodies(all: readonly (Bodies | undefined)[], count: number, awakeShare: number): BodyCheck[] {
  return all.map((bodies) => {
    if (bodies?.poses.length !== count * POSE_LENGTH)
      return { hasSameBodies: false, problems: [`It does not have ${count} bodies.`] };
    const problems = [];
    if (bodies.awake !== count * awakeShare)
      problems.push(`${bodies.awake} of its bodies are awake, and not ${count * awakeShare}.`);
    const firstDifference = bodies.poses.findIndex((value, at) => all.some((other) => other?.poses[at] !== value));
    if (firstDifference >= 0)
      problems.push(`Its body ${Math.floor(firstDifference / POSE_LENGTH)} is not where the others have it.`);
    return { hasSameBodies: all.length > 1 && firstDifference < 0, problems };
  });
}
