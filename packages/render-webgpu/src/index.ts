export { WebGPURenderer, type WebGPURendererOptions } from './webgpu-renderer.js';
