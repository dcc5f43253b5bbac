export type {
  BodyType,
  Contact,
  FixedJointOptions,
  JointLimits,
  JointMotor,
  PrismaticJointOptions,
  RopeJointOptions,
  SpringJointOptions,
} from '@tickwork/physics-core';
export { Body2D, type BodyOptions2D, type BodySettings2D } from './body.js';
export { Character2D } from './character/character.js';
export type { CharacterOptions2D, CharacterSize2D } from './character/character-shape.js';
export type { ColliderFit2D } from './colliders/fit.js';
export type {
  BoxShape2D,
  CapsuleShape2D,
  ChainShape2D,
  CircleShape2D,
  ColliderShape2D,
  CompoundShape2D,
  ConvexShape2D,
  HullShape2D,
  ShapePlacement2D,
  TilesShape2D,
} from './colliders/shapes.js';
export { PhysicsDebugMesh2D } from './debug-mesh.js';
export { Joint2D } from './joints/joint.js';
export type { JointOptions2D, JointType2D, RevoluteJointOptions2D } from './joints/joint-options.js';
export { PHYSICS_2D, PhysicsWorld2D, type PhysicsWorldOptions2D } from './physics-world.js';
export {
  type OverlapOptions2D,
  type QueryFilter2D,
  QueryHit2D,
  type RayOptions2D,
  type ShapeCastOptions2D,
} from './queries.js';
