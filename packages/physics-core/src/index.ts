// The types that both physics packages have in their public API. Their classes inherit the members of the base classes.

export type { BodyBase } from './bodies/body-base.js';
export type { AxisLock, BodySettings, BodyType } from './bodies/body-settings.js';
export type { CharacterBase } from './character/character-base.js';
export type { CommonCharacterOptions } from './character/character-state.js';
export type { JointBase } from './joints/joint-base.js';
export type * from './joints/joint-options.js';
export type * from './queries/query-types.js';
export type { QueryingWorld } from './queries/querying-world.js';
export type { DebugMeshBase } from './world/debug-mesh-base.js';
export type { Contact } from './world/solver.js';
export type { WorldBase } from './world/world-base.js';
export type { WorldState } from './world/world-state.js';
