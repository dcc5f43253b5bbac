export { createStage } from '../playcanvas.js';
