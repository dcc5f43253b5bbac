export { Environment, type EnvironmentOptions } from './environment.js';
export { createStudioEnvironment } from './studio.js';
