export { GrassMaterial } from './grass-material.js';
export { MEADOW } from './load-meadow.js';
export { Meadows } from './meadows.js';
