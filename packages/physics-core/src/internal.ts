// What the physics packages build on. Not public API: it may change in any release.

export { checkVector, pushBody, readVelocity, teleportBody, writeVelocity } from './bodies/body-actions.js';
export { BodyBase, recordOf, simulationOf } from './bodies/body-base.js';
export { ALL_GROUPS, isLocked } from './bodies/body-settings.js';
export { BodyRecord, type BodyState, EventSignals, JointRecord } from './bodies/records.js';
export {
  type BodyClass,
  type CharacterBase,
  characterOf,
  resizeCharacter,
  steer,
  withCharacter,
} from './character/character-base.js';
export { createCharacterState } from './character/character-state.js';
export {
  describe,
  LARGEST,
  readUnitVector,
  readVector,
  refuse,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOneOf,
  requireOptions,
  SMALLEST,
} from './checks.js';
export { clampSize, type Geometry, LEAST_SIZE, listOwnNodes, type Solid, scaleMatrix } from './colliders/geometry.js';
export {
  type HasBody,
  invalidCollider,
  type Part,
  readCapsule,
  readNumbers,
  readParts,
  readSize,
  type ShapeRules,
} from './colliders/read-shape.js';
export { changeLimits, changeMotor, JointBase } from './joints/joint-base.js';
export { COMMON_JOINTS, type JointDescription } from './joints/joint-description.js';
export { decompose, flattenMatrix, isSameLength, isSquare } from './nodes/frame.js';
export { angleOfTurn, Pose, pointToLocal, pointToWorld } from './nodes/pose.js';
export { HitBase } from './queries/query-types.js';
export { QueryingWorld } from './queries/querying-world.js';
export { createLoader } from './rapier/create-loader.js';
export type { RapierCollider, RapierSweepHit } from './rapier/rapier-api.js';
export { RapierColliders } from './rapier/rapier-colliders.js';
export { Finding, type Probe, RapierQueries, type Sweep } from './rapier/rapier-queries.js';
export { RapierSolver } from './rapier/rapier-solver.js';
export { copyVector, type Space } from './space.js';
export { DebugMeshBase } from './world/debug-mesh-base.js';
export { Simulation } from './world/simulation.js';
export type { Push } from './world/solver.js';
export { WorldCore } from './world/world-core.js';
