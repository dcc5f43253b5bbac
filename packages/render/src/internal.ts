// What the backends build on. Not public API: it may change in any release.

export type * from './device/culler.js';
export * from './device/descriptors.js';
export * from './device/device.js';
export type * from './device/handles.js';
export * from './wgsl/index.js';
