import type { RapierShape } from './rapier-api.js';

/** Rapier can make no hull of points that 32 bits cannot tell apart. */
export function canBuild(hull: RapierShape): boolean {
  const built = hull.intoRaw();
  built?.free();
  return Boolean(built);
}
