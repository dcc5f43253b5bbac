export { Fog, type FogOptions } from './fog.js';
