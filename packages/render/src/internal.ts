// What the backends build on. Not public API: it may change in any release.

export * from './device/commands.js';
export * from './device/compressed-formats.js';
export * from './device/descriptors.js';
export type * from './device/device.js';
export * from './device/formats.js';
export type * from './device/handles.js';
export type * from './guest.js';
export * from './wgsl/index.js';
