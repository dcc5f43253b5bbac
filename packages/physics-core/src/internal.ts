// What the physics packages build on. Not public API: it may change in any release.

export {
  checkVector,
  pushBody,
  readVelocity,
  requireLiveBody,
  teleportBody,
  writeVelocity,
} from './bodies/body-actions.js';
export { recordOf, simulationOf } from './bodies/body-base.js';
export { ALL_GROUPS, canMeet, isLocked } from './bodies/body-settings.js';
export { BodyRecord, type BodyState, EventSignals, type HasState, JointRecord } from './bodies/records.js';
export { type BodyClass, characterOf, resizeCharacter, steer, withCharacter } from './character/character-base.js';
export { createCharacterState } from './character/character-state.js';
export { findFarthest } from './colliders/convex.js';
export { type Geometry, listOwnNodes } from './colliders/geometry.js';
export { CONTACT_RANGE } from './colliders/level-faces.js';
export { invalidCollider, readCapsule, readNumbers, readParts, readSize } from './colliders/read-shape.js';
export { clampCoordinate, clampSize, LEAST_SIZE, limitThickness, scalePart } from './colliders/scale-part.js';
export type { SceneryBlock } from './colliders/scenery-blocks.js';
export type { Cells, HasBody, Part, ShapeRules } from './colliders/shape-rules.js';
export { changeLimits, changeMotor } from './joints/joint-base.js';
export { COMMON_JOINTS, type JointDescription } from './joints/joint-description.js';
export { isSameLength } from './nodes/frame.js';
export { angleOfTurn, combinePoses, Pose, pointToLocal, pointToWorld } from './nodes/pose.js';
export type { AwakeBodies } from './rapier/awake-bodies.js';
export { createLoader } from './rapier/create-loader.js';
export { slotOf } from './rapier/handle-table.js';
export type { RapierCollider, RapierSweepHit } from './rapier/rapier-api.js';
export type { ConvexPart } from './rapier/rapier-colliders.js';
export { RapierColliders } from './rapier/rapier-colliders.js';
export { addressOf, viewMemory, wrongBuild } from './rapier/rapier-memory.js';
export { RapierQueries } from './rapier/rapier-queries.js';
export { type MeshSweeps, RapierSolver } from './rapier/rapier-solver.js';
export type { MapSweeps } from './rapier/seam-filter.js';
export { Finding, type Probe, type Sweep } from './rapier/search-types.js';
export { LARGEST, readUnitVector, readVector, requireNumber, SMALLEST } from './solver-numbers.js';
export { copyVector, type Space } from './space.js';
export { Simulation } from './world/simulation.js';
export type { Push } from './world/solver.js';
export { WorldCore } from './world/world-core.js';
