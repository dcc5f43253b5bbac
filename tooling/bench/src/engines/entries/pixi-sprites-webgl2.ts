export { createStage } from '../pixi/sprites.js';
