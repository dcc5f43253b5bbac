export * from './physical-material.js';
export type * from './physical-options.js';
