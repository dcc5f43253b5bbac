import { $trackMotion } from '../../keys.js';
import type { MeshOutput } from '../view-planner.js';
import { MotionRows } from './motion-rows.js';
import code from './velocity.wgsl';

/**
 * For `planner.obtainOutput`: how many pixels each opaque surface has moved since the last frame, to the right and down
 * and without jitter, in `xy`. `z` is the length of the part that is not due to the camera. `w` is the surface's
 * brightness, `(r + 2g + b) / 4` but never 0: where the picture's differs, something without a velocity lies over it.
 * All are 0 where no mesh is.
 */
export const VELOCITY: MeshOutput = /* @__PURE__ */ defineVelocity();

/** A bundler would keep an object with a computed key. */
function defineVelocity(): MeshOutput {
  return {
    name: 'velocity',
    format: 'hdr',
    // It replaces the source that declares `placeAtNode`.
    shader: [{ name: 'place.wgsl', code }],
    hasVarying: true,
    [$trackMotion]: (scene) => new MotionRows(scene),
  };
}
