import type { GltfExtension, GltfMapPlacement } from '../extension.js';

export const textureTransform: GltfExtension = {
  name: 'KHR_texture_transform',
  placeMap(json): GltfMapPlacement {
    const data = json.lenient;
    const texCoord = data.get('texCoord');
    return {
      offset: data.get('offset').numbers([0, 0]),
      rotation: data.get('rotation').number(0),
      scale: data.get('scale').numbers([1, 1]),
      ...(texCoord.exists && { texCoord: texCoord.integer(0) }),
    };
  },
};
