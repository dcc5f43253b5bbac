// What sibling packages build on. Not public API: it may change in any release.

export { surfaceSizes } from './cameras/surface-sizes.js';
export type { MotionRows, MovingScene } from './features/velocity/motion-rows.js';
export { countTriangles } from './geometry/topology.js';
export { ATTRIBUTE_NAMES } from './geometry/vertex-attribute.js';
export * from './keys.js';
export {
  LIGHT_COLOR,
  LIGHT_DIRECTION,
  LIGHT_EXTRA,
  LIGHT_KIND,
  LIGHT_LENGTH,
  LIGHT_POSITION,
  LightKind,
} from './lights/light.js';
export { layoutOf } from './materials/material-definition.js';
export { placeOf, requireHook } from './materials/shader-hooks.js';
export * from './math/matrix.js';
export { writeSineCosine } from './math/sine-cosine.js';
export { isMirroring } from './math/trs.js';
export { setPose } from './nodes/set-pose.js';
export { attemptEach } from './services/attempt-each.js';
export { findStepWatcher } from './services/step-watchers.js';
export * from './spatial/radix-sort.js';
export * from './spatial/sphere-tree.js';
export * from './spatial/world-sphere.js';
export { AnchoredRows } from './transforms/anchored-rows.js';
export { PRECISE_REACH } from './transforms/precise-placer.js';
export * from './transforms/slot-bits.js';
export { type PoseAdjuster, type TrackedPose, trackedPoseOf } from './transforms/tracked-pose.js';
export * from './transforms/transform-store.js';
export { WORLD_LENGTH } from './transforms/world-rows.js';
