export type { AxisLock, BodySettings, BodyType } from './bodies/body-settings.js';
export type { CommonCharacterOptions } from './character/character-state.js';
export type {
  CommonJointOptions,
  FixedJointOptions,
  JointLimits,
  JointMotor,
  RopeJointOptions,
  SpringJointOptions,
} from './joints/joint-options.js';
export type { OverlapOptionsFor, QueryFilterFor, RayOptionsFor } from './queries/query-types.js';
export type { Contact } from './world/solver.js';
export type { WorldState } from './world/world-state.js';
