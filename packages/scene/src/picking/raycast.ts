import type { SceneNode } from '../nodes/scene-node.js';
import { ALL_LAYERS, Caster, NO_OPTIONS } from './caster.js';
import type { Ray, RaycastOptions, RayHit } from './ray.js';

/**
 * The nearest triangle that a ray meets in a subtree, or null. Among equally near meshes, the highest `renderOrder`
 * wins, and then the last in the hierarchy.
 * @param out A record to fill and return, which may start as `{}`. A miss leaves it as it was.
 */
export function raycast(
  root: SceneNode,
  ray: Readonly<Ray>,
  options: RaycastOptions = NO_OPTIONS,
  out?: Partial<RayHit>,
): RayHit | null {
  return Caster.open('raycast', root, ray, options, ALL_LAYERS).nearest(out);
}

/**
 * Every place where a ray meets a triangle in a subtree, nearest first.
 * @param out An array to fill and return. The records that it has are reused.
 */
export function raycastAll(
  root: SceneNode,
  ray: Readonly<Ray>,
  options: RaycastOptions = NO_OPTIONS,
  out: RayHit[] = [],
): RayHit[] {
  return Caster.open('raycastAll', root, ray, options, ALL_LAYERS).all(out);
}
