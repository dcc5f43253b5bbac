export type { ScenePhysics } from './attachments/attachment.js';
export { Behaviour } from './behaviour.js';
export { createJsonSchema } from './json-schema.js';
export { SCENE_FILE, type SceneFileOptions } from './load/load-scene.js';
export { type SaveSceneOptions, saveScene } from './save/save-scene.js';
export { type InstantiateOptions, SceneFile } from './scene-file.js';
export { ENGINE_TYPES } from './types/engine-types.js';
export { SHAPE_TYPES } from './types/shapes.js';
export { type Maker, type OnDemandTypes, onDemand, type SceneType } from './types.js';
