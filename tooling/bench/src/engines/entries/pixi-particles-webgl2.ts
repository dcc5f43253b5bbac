export { createStage } from '../pixi/particles.js';
