export { createRapierStage as createStage } from '../rapier.js';
