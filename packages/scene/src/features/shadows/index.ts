export { Shadows, type ShadowsOptions } from './shadows.js';
