export { createPhysicsStage as createStage } from '../tickwork-physics.js';
