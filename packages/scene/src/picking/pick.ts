import { refuseArgument } from '@tickwork/core';
import type { Viewport } from '../cameras/viewport.js';
import { $depthWriteUnder, $tintAlpha } from '../keys.js';
import { ALL_LAYERS, Caster, NO_OPTIONS } from './caster.js';
import { failsHitTest, isInHole } from './holes.js';
import { createRay, type RaycastOptions, type RayHit } from './ray.js';
import { raiseTopmost } from './topmost.js';
import { getViewportRay, measureView, type PickSurface, sceneOf, viewportContains } from './viewport-space.js';

const ray = /* @__PURE__ */ createRay();

/**
 * The triangle that a viewport shows on top at a point, or null. `x` and `y` are CSS pixels from the top left of the
 * surface, as `getPointerPosition` gives them, or pixels of the viewport's target.
 * @param out A record to fill and return, which may start as `{}`. A miss leaves it as it was.
 */
export function pick(
  view: Viewport,
  x: number,
  y: number,
  surface: PickSurface,
  options: RaycastOptions = NO_OPTIONS,
  out?: Partial<RayHit>,
): RayHit | null {
  const caster = castAt('pick', view, x, y, surface, options);
  const nearest = caster?.nearest(out) ?? null;
  if (caster === null || nearest === null) return null;
  const { material, [$tintAlpha]: tintAlpha } = nearest.node;
  if (!caster.metOverlay && material[$depthWriteUnder](tintAlpha)) return nearest;
  return Object.assign(nearest, pickAll(view, x, y, surface, options)[0]);
}

/**
 * Like {@link pick}, for every hit: the one on top, and then the others, nearest first.
 * @param out An array to fill and return. The records that it has are reused.
 */
export function pickAll(
  view: Viewport,
  x: number,
  y: number,
  surface: PickSurface,
  options: RaycastOptions = NO_OPTIONS,
  out: RayHit[] = [],
): RayHit[] {
  const caster = castAt('pickAll', view, x, y, surface, options);
  if (caster !== null) return raiseTopmost(caster.all(out), view.camera, options.poses);
  out.length = 0;
  return out;
}

function castAt(
  call: string,
  view: Viewport,
  x: number,
  y: number,
  surface: PickSurface,
  options: RaycastOptions,
): Caster | null {
  measureView(call, view, surface);
  getViewportRay(view, x, y, surface, ray);
  if (view.camera.disposed || !viewportContains(view, x, y, surface)) return null;
  const scene =
    sceneOf(view, surface) ?? refuseArgument(call, 'surface', surface, 'a surface or a viewport that has a scene');
  const caster = Caster.open(call, scene, ray, options, view.layers ?? ALL_LAYERS);
  // A simulation must not depend on whether, or how, a platform decodes images.
  caster.passes = options.poses === null ? failsHitTest : isInHole;
  return caster;
}
