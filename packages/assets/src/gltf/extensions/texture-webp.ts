import type { GltfExtension } from '../extension.js';

export const textureWebp: GltfExtension = {
  name: 'EXT_texture_webp',
  loadTextureImage: (data, reader) => (data.get('source').exists ? reader.loadImage(data.get('source')) : undefined),
};
