export { Level } from './level.js';
export { type LevelBuilder, Levels } from './levels.js';
