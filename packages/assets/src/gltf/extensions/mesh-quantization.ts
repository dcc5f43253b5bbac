import type { GltfExtension } from '../extension.js';

/** It only permits integer attributes, which the reader takes from any file. */
export const meshQuantization: GltfExtension = { name: 'KHR_mesh_quantization' };
