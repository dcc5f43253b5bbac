export { type ShadowOptions, Shadows } from './shadows.js';
