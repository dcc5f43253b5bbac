export type { RenderCanvas } from './device/device.js';
export { DeviceRenderer } from './device-renderer.js';
export * from './renderer.js';
