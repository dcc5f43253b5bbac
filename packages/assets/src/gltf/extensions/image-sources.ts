import type { GltfExtension } from '../extension.js';

// These only name another image for a texture. The image's own bytes say how it is decoded.
const loadTextureImage: GltfExtension['loadTextureImage'] = (data, reader) =>
  data.get('source').exists ? reader.loadImage(data.get('source')) : undefined;

export const textureBasisu: GltfExtension = { name: 'KHR_texture_basisu', loadTextureImage };
export const textureWebp: GltfExtension = { name: 'EXT_texture_webp', loadTextureImage };
export const textureAvif: GltfExtension = { name: 'EXT_texture_avif', loadTextureImage };
