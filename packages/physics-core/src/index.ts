// What both physics packages have in their public API: shared types, and the classes that theirs inherit from.

export { BodyBase } from './bodies/body-base.js';
export type { AxisLock, BodySettings, BodyType } from './bodies/body-settings.js';
export type { CharacterBase } from './character/character-base.js';
export type { CommonCharacterOptions } from './character/character-state.js';
export { JointBase } from './joints/joint-base.js';
export type * from './joints/joint-options.js';
export * from './queries/query-types.js';
export { QueryingWorld } from './queries/querying-world.js';
export { DebugMeshBase } from './world/debug-mesh-base.js';
export type { RestoreContext } from './world/restore-world.js';
export type { Contact } from './world/solver.js';
export { WorldBase } from './world/world-base.js';
export type { WorldChecksum } from './world/world-hash.js';
export type { WorldCapture, WorldState } from './world/world-state.js';
