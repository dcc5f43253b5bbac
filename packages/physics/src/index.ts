export { Body, type BodyOptions } from './body.js';
export { Character } from './character/character.js';
export type { CharacterOptions, CharacterSize } from './character/character-state.js';
export type { ColliderFit } from './colliders/fit.js';
export type {
  ColliderShape,
  CompoundShape,
  ConvexShape,
  HeightFieldShape,
  HullShape,
  MeshShape,
  ShapePlacement,
} from './colliders/shapes.js';
export { PhysicsDebugMesh } from './debug-mesh.js';
export { Joint, type JointAxis } from './joints/joint.js';
export type {
  AxisJointOptions,
  CommonJointOptions,
  FixedJointOptions,
  JointLimits,
  JointMotor,
  JointOptions,
  JointType,
  RopeJointOptions,
  SphericalJointOptions,
  SpringJointOptions,
} from './joints/joint-description.js';
export { PHYSICS, PhysicsWorld, type PhysicsWorldOptions } from './physics-world.js';
export {
  type Hit,
  type OverlapOptions,
  type QueryFilter,
  QueryHit,
  type RayOptions,
  type ShapeCastOptions,
} from './queries.js';
export type { SolverBuild } from './rapier/load-rapier.js';
export type { AxisLock, BodySettings, BodyType } from './shared/body-settings.js';
export type { Contact } from './shared/solver.js';
export type { WorldState } from './shared/world-state.js';
