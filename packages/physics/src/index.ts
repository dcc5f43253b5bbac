export type {
  AxisLock,
  BodySettings,
  BodyType,
  Contact,
  FixedJointOptions,
  JointLimits,
  JointMotor,
  PrismaticJointOptions,
  RopeJointOptions,
  SpringJointOptions,
} from '@tickwork/physics-core';
export { Body, type BodyOptions } from './body.js';
export { Character } from './character/character.js';
export type { CharacterOptions, CharacterSize } from './character/character-shape.js';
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
export type { JointOptions, JointType, RevoluteJointOptions, SphericalJointOptions } from './joints/joint-options.js';
export { PHYSICS, PhysicsWorld, type PhysicsWorldOptions } from './physics-world.js';
export {
  type OverlapOptions,
  type QueryFilter,
  QueryHit,
  type RayOptions,
  type ShapeCastOptions,
} from './queries.js';
export type { SolverBuild } from './rapier/load-rapier.js';
