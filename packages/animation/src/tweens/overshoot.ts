// Keeps an easing that overshoots within limits that no schema states, such as a fog's `far` beyond its `near`, or those
// of a class without a schema. A setter, or the target's own check, refuses a value with a RangeError, and the furthest
// one that it takes is found by halving.

import { SceneNode } from '@tickwork/scene';
import { $checkRanges } from '@tickwork/scene/internal';
import type { TweenedProperty } from './tweened-property.js';

/** Throws a RangeError if a target's fields are such that it would be refused when it is next used. */
export type RangeCheck = () => void;

const HALVINGS = 10;

/** Null for a target that leaves all checks to its setters. */
export function rangeCheckOf(target: object): RangeCheck | null {
  const fields = target as { [$checkRanges]?: RangeCheck; camera?: unknown; normalized?: unknown; exposure?: number };
  if (typeof fields[$checkRanges] === 'function') return () => fields[$checkRanges]?.();
  // A viewport is a plain record, which can have no method.
  if (!(fields.camera instanceof SceneNode) || typeof fields.normalized !== 'boolean') return null;
  return () => {
    if ((fields.exposure as number) < 0) throw new RangeError('The exposure is below 0.');
  };
}

/** Sets properties to their values at `progress[0]`, which is below 0 or above 1, or as near to those as is accepted. */
export function applyOvershoot(
  properties: readonly TweenedProperty[],
  progress: Float64Array,
  check: RangeCheck | null,
): void {
  try {
    for (let index = 0; index < properties.length; index++) properties[index].apply(progress);
    check?.();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    findLimits(properties, progress[0], check);
  }
}

function findLimits(properties: readonly TweenedProperty[], wanted: number, check: RangeCheck | null): void {
  const end = wanted < 0 ? 0 : 1;
  // An end that is refused is the caller's mistake: a setter throws here, and whatever uses a field reports that.
  for (const property of properties) property.apply(Float64Array.of(end));
  if (check !== null && !isAccepted(check)) return;
  for (const property of properties) {
    const accepts = (progress: number): boolean =>
      isAccepted(() => {
        property.apply(Float64Array.of(progress));
        check?.();
      });
    if (accepts(wanted)) continue;
    let [good, bad] = [end, wanted];
    // Most often the end is itself the limit, as in a fade to nothing.
    const hasRoom = accepts(end + (wanted - end) / 2 ** HALVINGS);
    for (let count = 0; hasRoom && count < HALVINGS; count++) {
      const middle = (good + bad) / 2;
      if (accepts(middle)) good = middle;
      else bad = middle;
    }
    if (end === 0) property.leastProgress = good;
    else property.mostProgress = good;
    property.apply(Float64Array.of(good));
  }
}

function isAccepted(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}
