export * from './shader-material.js';
