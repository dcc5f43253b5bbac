export * from './material-hook.js';
export * from './shader-material.js';
