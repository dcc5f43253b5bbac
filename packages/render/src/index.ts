export type { RenderCanvas } from './device/device.js';
export * from './renderer.js';
